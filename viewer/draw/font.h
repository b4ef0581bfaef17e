/* Glyphs, rasterized at the very size that they are shown at, and kept in one texture. */
#ifndef WB_VIEWER_DRAW_FONT_H
#define WB_VIEWER_DRAW_FONT_H

#include <stdint.h>

#include "viewer/draw/gl.h"

enum { WB_ATLAS_SIZE = 2048 };

typedef struct {
    uint64_t key;
    int x, y, width, height; /* in the texture */
    int left, top;
    double advance;
} wb_glyph;

typedef struct wb_font wb_font;

wb_font *wb_font_create(wb_error *error);
void wb_font_destroy(wb_font *font);

/* Call it between frames. It starts afresh once the texture is nearly full. */
void wb_font_tidy(wb_font *font);
wb_glyph wb_font_glyph(wb_font *font, uint32_t letter, int pixels, bool bold);

#endif
