/* Glyphs, rasterized at the very size that they are shown at, and cached in one texture: the atlas. */
#ifndef WB_VIEWER_DRAW_FONT_H
#define WB_VIEWER_DRAW_FONT_H

#include "viewer/draw/font_faces.h"
#include "viewer/draw/gl.h"

/* In pixels. One that is blank, or did not fit in the atlas, has no width. */
typedef struct {
    int atlas_x, atlas_y;
    int width, height;
    int left, top; /* of its bitmap, from the pen; `top` runs up */
} wb_glyph;

typedef struct wb_font wb_font;

wb_font *wb_font_create(void);
/* Accepts NULL. */
void wb_font_destroy(wb_font *font);

/* Call it between frames. It empties the cache once that is nearly full. */
void wb_font_trim_cache(wb_font *font);
/* `index` is the glyph's in the face, which must outlast the cache. */
wb_glyph wb_font_glyph(wb_font *font, FT_Face face, uint32_t index, int pixels);

#endif
