/* Glyphs, rasterized at the very size that they are shown at, and cached in one texture: the atlas. */
#ifndef WB_VIEWER_DRAW_FONT_H
#define WB_VIEWER_DRAW_FONT_H

#include <stdint.h>

#include "viewer/draw/gl.h"

/* In pixels. One that is blank, or did not fit in the atlas, has no width. */
typedef struct {
    int atlas_x, atlas_y;
    int width, height;
    int left, top;  /* of its bitmap, from the pen; `top` runs up */
    double advance; /* of the pen */
} wb_glyph;

typedef struct wb_font wb_font;

/* Returns NULL on failure. */
wb_font *wb_font_create(wb_error *error);
/* Accepts NULL. */
void wb_font_destroy(wb_font *font);

/* Call it between frames. It empties the cache once that is nearly full. */
void wb_font_trim_cache(wb_font *font);
wb_glyph wb_font_glyph(wb_font *font, uint32_t code_point, int pixels, bool bold);

#endif
