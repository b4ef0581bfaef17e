/* Shaping: turns a line of characters into glyphs, from left to right. It joins Arabic, stacks accents and
 * puts right-to-left text in order. */
#ifndef WB_VIEWER_DRAW_SHAPER_H
#define WB_VIEWER_DRAW_SHAPER_H

#include "base/memory.h"
#include "viewer/draw/font_faces.h"

/* Lengths are shares of the text's size. */
typedef struct {
    FT_Face face;
    uint32_t index; /* in the face */
    double advance;
    double right, up; /* from the pen */
} wb_shaped_glyph;

typedef struct {
    WB_LIST(wb_shaped_glyph) glyphs;
    double width;
    bool
        may_be_spaced; /* space between its glyphs would not break a word or part an accent from its letter */
} wb_shaped_line;

typedef struct wb_shaper wb_shaper;

/* Returns NULL on failure. */
wb_shaper *wb_shaper_create(wb_error *error);
/* Accepts NULL. */
void wb_shaper_destroy(wb_shaper *shaper);

/* The line lasts until the next call, and its faces as long as the shaper. The first character that no font
 * has gets a warning on the terminal. */
const wb_shaped_line *wb_shape(wb_shaper *shaper, const uint32_t *characters, size_t count, bool bold);

#endif
