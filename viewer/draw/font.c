/* The cache is a hash table with linear probing. The atlas is packed in rows, from left to right. */
#include "viewer/draw/font.h"

#include <assert.h>
#include <string.h>

#include "base/numbers.h"
#include "base/random.h"

enum {
    ATLAS_SIDE = 2048,
    CACHE_SLOTS = 4096,
    /* The cache is emptied at either of these, which leaves room for all that one frame adds. */
    TRIM_GLYPHS = CACHE_SLOTS / 2,
    TRIM_HEIGHT = ATLAS_SIDE * 3 / 4,
};

typedef struct {
    FT_Face face; /* NULL if the slot is free */
    uint32_t index;
    int pixels;
    wb_glyph glyph;
} glyph_slot;

struct wb_font {
    glyph_slot slots[CACHE_SLOTS];
    int glyph_count;
    int next_x, next_y; /* where in the atlas the next glyph goes */
    int row_height;
};

wb_font *wb_font_create(void) {
    wb_gl_create_texture(WB_UNIT_GLYPHS, GL_R8, ATLAS_SIDE, ATLAS_SIDE, GL_CLAMP_TO_EDGE);
    return WB_NEW(wb_font, 1);
}

void wb_font_destroy(wb_font *font) {
    free(font);
}

void wb_font_trim_cache(wb_font *font) {
    if (font->glyph_count < TRIM_GLYPHS && font->next_y + font->row_height < TRIM_HEIGHT)
        return;
    memset(font->slots, 0, sizeof font->slots);
    font->glyph_count = 0;
    font->next_x = 0;
    font->next_y = 0;
    font->row_height = 0;
}

static void add_to_atlas(wb_font *font, FT_GlyphSlot rendered, wb_glyph *glyph) {
    int width = (int)rendered->bitmap.width;
    int height = (int)rendered->bitmap.rows;
    if (font->next_x + width > ATLAS_SIDE) {
        font->next_x = 0;
        font->next_y += font->row_height;
        font->row_height = 0;
    }
    bool fits = width <= ATLAS_SIDE && font->next_y + height <= ATLAS_SIDE;
    if (width == 0 || !fits)
        return;

    glyph->atlas_x = font->next_x;
    glyph->atlas_y = font->next_y;
    glyph->width = width;
    glyph->height = height;
    glyph->left = rendered->bitmap_left;
    glyph->top = rendered->bitmap_top;
    glActiveTexture(GL_TEXTURE0 + WB_UNIT_GLYPHS);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexSubImage2D(GL_TEXTURE_2D, 0, glyph->atlas_x, glyph->atlas_y, width, height, GL_RED, GL_UNSIGNED_BYTE,
                    rendered->bitmap.buffer);
    font->next_x += width;
    font->row_height = WB_MAX(font->row_height, height);
}

static wb_glyph rasterize(wb_font *font, FT_Face face, uint32_t index, int pixels) {
    wb_glyph glyph = {0};
    if (FT_Set_Pixel_Sizes(face, 0, (FT_UInt)pixels) != 0)
        return glyph;
    if (FT_Load_Glyph(face, index, FT_LOAD_RENDER | FT_LOAD_NO_BITMAP | FT_LOAD_TARGET_LIGHT) != 0)
        return glyph;
    add_to_atlas(font, face->glyph, &glyph);
    return glyph;
}

/* The glyph's slot, or else the free one that it would take. */
static glyph_slot *find_slot(wb_font *font, FT_Face face, uint32_t index, int pixels) {
    size_t place = wb_key(wb_key((uintptr_t)face, index), (uint64_t)pixels) % CACHE_SLOTS;
    for (;;) {
        glyph_slot *slot = &font->slots[place];
        if (!slot->face || (slot->face == face && slot->index == index && slot->pixels == pixels))
            return slot;
        place = (place + 1) % CACHE_SLOTS;
    }
}

wb_glyph wb_font_glyph(wb_font *font, FT_Face face, uint32_t index, int pixels) {
    assert(face && pixels > 0);
    glyph_slot *slot = find_slot(font, face, index, pixels);
    bool has_room = font->glyph_count < CACHE_SLOTS - 1; /* one stays free, so that probing ends */
    if (!slot->face && has_room) {
        *slot = (glyph_slot){face, index, pixels, rasterize(font, face, index, pixels)};
        font->glyph_count++;
    }
    return slot->glyph;
}
