#include "host/system/png.h"

#include <png.h>

static bool encode(png_uint_32 format, const uint8_t *pixels, size_t width, size_t height,
                   wb_png_effort effort, wb_buffer *bytes, wb_error *error) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)width,
                       .height = (png_uint_32)height,
                       .format = format,
                       .flags = effort == WB_PNG_QUICK ? PNG_IMAGE_FLAG_FAST : 0};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    WB_RESERVE(bytes, bytes->count + size);
    bool encoded = png_image_write_to_memory(&image, bytes->items + bytes->count, &size, 0, pixels, 0, NULL);
    if (!encoded)
        return wb_fail_as(error, WB_ERROR_SYSTEM, "cannot encode a PNG: %s", image.message);
    bytes->count += size;
    return true;
}

bool wb_encode_png(const uint8_t *pixels, size_t width, size_t height, wb_png_effort effort, wb_buffer *bytes,
                   wb_error *error) {
    return encode(PNG_FORMAT_RGB, pixels, width, height, effort, bytes, error);
}

bool wb_encode_png_with_alpha(const uint8_t *pixels, size_t width, size_t height, wb_png_effort effort,
                              wb_buffer *bytes, wb_error *error) {
    return encode(PNG_FORMAT_RGBA, pixels, width, height, effort, bytes, error);
}
