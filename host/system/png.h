/* PNG output. */
#ifndef WB_HOST_SYSTEM_PNG_H
#define WB_HOST_SYSTEM_PNG_H

#include <stdint.h>

#include "base/error.h"
#include "base/text.h"

/* Quick skips the filters that predict a pixel from its neighbours, which a picture of few colours gains
 * little from. */
typedef enum { WB_PNG_SMALL, WB_PNG_QUICK } wb_png_effort;

/* `pixels` are rows of red, green and blue bytes, from the top. */
bool wb_encode_png(const uint8_t *pixels, size_t width, size_t height, wb_png_effort effort, wb_buffer *bytes,
                   wb_error *error);
/* The same with a fourth byte of alpha, by which the colours are not multiplied. */
bool wb_encode_png_with_alpha(const uint8_t *pixels, size_t width, size_t height, wb_png_effort effort,
                              wb_buffer *bytes, wb_error *error);

#endif
