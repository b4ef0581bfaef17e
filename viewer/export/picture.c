#include "viewer/export/picture.h"

#include <assert.h>
#include <epoxy/gl.h>

#include "base/numbers.h"
#include "host/system/file.h"
#include "host/system/png.h"

enum { COLOUR_BYTES = 3, ALPHA_OFFSET = 3, BYTES_WITH_ALPHA = 4 };

static size_t row_bytes(const wb_picture *picture) {
    return (size_t)picture->width * (picture->has_alpha ? BYTES_WITH_ALPHA : COLOUR_BYTES);
}

size_t wb_picture_bytes(const wb_picture *picture) {
    return row_bytes(picture) * (size_t)picture->height;
}

wb_picture wb_picture_create(int width, int height, bool has_alpha) {
    assert(width > 0 && height > 0);
    wb_picture picture = {.width = width, .height = height, .has_alpha = has_alpha};
    picture.pixels = WB_NEW(uint8_t, wb_picture_bytes(&picture));
    return picture;
}

static void turn_upside_down(wb_picture *picture) {
    size_t size = row_bytes(picture);
    size_t rows = (size_t)picture->height;
    uint8_t *spare = WB_NEW(uint8_t, size);
    for (size_t row = 0; row < rows / 2; row++) {
        uint8_t *upper = picture->pixels + row * size;
        uint8_t *lower = picture->pixels + (rows - 1 - row) * size;
        memcpy(spare, upper, size);
        memcpy(upper, lower, size);
        memcpy(lower, spare, size);
    }
    free(spare);
}

void wb_picture_capture(wb_picture *picture) {
    GLenum format = picture->has_alpha ? GL_RGBA : GL_RGB;
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, picture->width, picture->height, format, GL_UNSIGNED_BYTE, picture->pixels);
    turn_upside_down(picture); /* OpenGL's rows run up */
}

void wb_picture_mix(wb_picture *picture, const wb_picture *other, double share) {
    size_t size = wb_picture_bytes(picture);
    assert(size == wb_picture_bytes(other) && share >= 0 && share <= 1);
    unsigned weight = (unsigned)lround(share * UINT8_MAX);
    for (size_t i = 0; i < size; i++) {
        unsigned sum = picture->pixels[i] * (UINT8_MAX - weight) + other->pixels[i] * weight;
        picture->pixels[i] = (uint8_t)((sum + UINT8_MAX / 2) / UINT8_MAX);
    }
}

/* A glow adds light and hides nothing, so its colour is over its alpha, which straight alpha cannot say. Its
 * alpha is raised to its colour: over black, the picture is then just as it was drawn. */
static void unpremultiply_pixel(uint8_t *pixel) {
    unsigned alpha = pixel[ALPHA_OFFSET];
    for (int channel = 0; channel < COLOUR_BYTES; channel++)
        alpha = WB_MAX(alpha, pixel[channel]);
    pixel[ALPHA_OFFSET] = (uint8_t)alpha;
    if (alpha == 0 || alpha == UINT8_MAX)
        return;
    for (int channel = 0; channel < COLOUR_BYTES; channel++)
        pixel[channel] = (uint8_t)((pixel[channel] * UINT8_MAX + alpha / 2) / alpha);
}

void wb_picture_unpremultiply(wb_picture *picture) {
    if (!picture->has_alpha)
        return;
    size_t size = wb_picture_bytes(picture);
    for (size_t offset = 0; offset < size; offset += BYTES_WITH_ALPHA)
        unpremultiply_pixel(picture->pixels + offset);
}

bool wb_picture_write_png(const wb_picture *picture, const char *path, wb_error *error) {
    size_t width = (size_t)picture->width;
    size_t height = (size_t)picture->height;
    wb_buffer png = {0};
    bool ok = picture->has_alpha
                  ? wb_encode_png_with_alpha(picture->pixels, width, height, WB_PNG_SMALL, &png, error)
                  : wb_encode_png(picture->pixels, width, height, WB_PNG_SMALL, &png, error);
    if (ok)
        ok = wb_write_file(path, png.items, png.count, error);
    WB_CLEAR(&png);
    return ok;
}

void wb_add_coverage(wb_coverage *coverage, const wb_picture *picture) {
    size_t size = picture->has_alpha ? wb_picture_bytes(picture) : 0;
    for (size_t offset = ALPHA_OFFSET; offset < size; offset += BYTES_WITH_ALPHA) {
        coverage->shows_itself = coverage->shows_itself || picture->pixels[offset] > 0;
        coverage->shows_beneath = coverage->shows_beneath || picture->pixels[offset] < UINT8_MAX;
    }
}
