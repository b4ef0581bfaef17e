#include "viewer/inspect/pictures.h"

#include <nettle/base64.h>

#include "base/json_write.h"
#include "base/numbers.h"
#include "host/system/png.h"

#define DISPLAY_GAMMA 2.2F
#define FARTHEST_GREY 0.15F /* so that the farthest surface differs from nothing at all, which is black */

/* The depths at which something was drawn. */
static wb_interval depth_range(const wb_capture *capture) {
    wb_interval range = {1, 0};
    for (size_t i = 0; i < (size_t)capture->width * (size_t)capture->height; i++) {
        float depth = capture->values[i * WB_CAPTURE_CHANNELS];
        if (depth < 1)
            range = (wb_interval){fmin(range.low, depth), fmax(range.high, depth)};
    }
    return range;
}

/* The root spreads out the far depths, which perspective crowds together. */
static float shade_of_depth(float depth, wb_interval range) {
    if (depth >= 1)
        return 0;
    double nearness = range.high > range.low ? (range.high - depth) / (range.high - range.low) : 1;
    return (float)wb_mix(FARTHEST_GREY, 1, sqrt(nearness));
}

static float shade_of(float value, wb_buffer_kind kind, wb_interval depths) {
    switch (kind) {
    case WB_BUFFER_LIGHT:
        return value > 0 ? powf(value / (1 + value), 1 / DISPLAY_GAMMA) : 0;
    case WB_BUFFER_NORMAL:
        return (value + 1) / 2;
    case WB_BUFFER_DEPTH:
        return shade_of_depth(value, depths);
    case WB_BUFFER_COLOUR:
        break;
    }
    return value;
}

/* A pixel that is not a finite number is magenta, as it is most likely a formula's mistake. */
static void paint_pixel(const wb_capture *capture, const float *values, wb_interval depths, uint8_t *pixel) {
    static const uint8_t magenta[WB_CAPTURE_CHANNELS] = {UINT8_MAX, 0, UINT8_MAX};
    for (int channel = 0; channel < WB_CAPTURE_CHANNELS; channel++) {
        float value = values[capture->is_grey ? 0 : channel];
        if (!isfinite(value)) {
            memcpy(pixel, magenta, sizeof magenta);
            return;
        }
        pixel[channel] =
            (uint8_t)lround(UINT8_MAX * fmin(fmax(shade_of(value, capture->kind, depths), 0), 1));
    }
}

static bool encode(const wb_capture *capture, wb_buffer *png, wb_error *error) {
    size_t width = (size_t)capture->width;
    size_t height = (size_t)capture->height;
    size_t row_length = width * WB_CAPTURE_CHANNELS;
    wb_interval depths = depth_range(capture);
    uint8_t *pixels = WB_NEW(uint8_t, row_length * height);
    for (size_t y = 0; y < height; y++) {
        const float *row = capture->values + (height - 1 - y) * row_length;
        for (size_t i = 0; i < row_length; i += WB_CAPTURE_CHANNELS)
            paint_pixel(capture, row + i, depths, pixels + y * row_length + i);
    }
    bool ok = wb_encode_png(pixels, width, height, WB_PNG_QUICK, png, error);
    free(pixels);
    return ok;
}

static json_t *base64_json(const wb_buffer *bytes) {
    char *text = WB_NEW(char, BASE64_ENCODE_RAW_LENGTH(bytes->count) + 1);
    base64_encode_raw(text, bytes->count, (const uint8_t *)bytes->items);
    json_t *json = wb_must(json_string_nocheck(text));
    free(text);
    return json;
}

json_t *wb_pictures_json(const wb_captures *captures, wb_error *error) {
    json_t *pictures = wb_must(json_array());
    WB_EACH (capture, captures) {
        wb_buffer png = {0};
        if (!encode(capture, &png, error)) {
            json_decref(pictures);
            return NULL;
        }
        json_array_append_new(pictures, wb_json_pack("{ss si si so}", "name", capture->name, "width",
                                                     capture->full_width, "height", capture->full_height,
                                                     "png", base64_json(&png)));
        WB_CLEAR(&png);
    }
    return wb_json_pack("{so}", "buffers", pictures);
}
