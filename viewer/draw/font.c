/* The cache is a hash table with linear probing. The atlas is packed in rows, from left to right. */
#include "viewer/draw/font.h"

#include <assert.h>
#include <fontconfig/fontconfig.h>
#include <ft2build.h>
#include <string.h>
#include FT_FREETYPE_H

#include "base/numbers.h"
#include "base/random.h"

#define FAMILIES "Play,DejaVu Sans,sans-serif"
#define FIXED_POINT_ONE 65536.0 /* FreeType gives advances in 16.16 */

enum {
    ATLAS_SIDE = 2048,
    CACHE_SLOTS = 4096,
    /* The cache is emptied at either of these, which leaves room for all that one frame adds. */
    TRIM_GLYPHS = CACHE_SLOTS / 2,
    TRIM_HEIGHT = ATLAS_SIDE * 3 / 4,
    MOST_FACES = 8,
};

/* The wanted face, and then fallbacks for the characters that it lacks. */
typedef struct {
    FT_Face faces[MOST_FACES];
    int count;
    const char *pattern; /* for fontconfig */
} face_chain;

typedef struct {
    uint64_t key; /* 0 if the slot is free */
    wb_glyph glyph;
} glyph_slot;

struct wb_font {
    FT_Library library;
    FcConfig *config;
    face_chain regular;
    face_chain bold;
    glyph_slot slots[CACHE_SLOTS];
    int glyph_count;
    int next_x, next_y; /* where in the atlas the next glyph goes */
    int row_height;
};

static FT_Face open_match(const wb_font *font, const FcPattern *match) {
    FcChar8 *path;
    FT_Face face;
    if (FcPatternGetString(match, FC_FILE, 0, &path) != FcResultMatch)
        return NULL;
    if (FT_New_Face(font->library, (const char *)path, 0, &face) != 0)
        return NULL;
    return face;
}

/* The best face that has this character, or else the best of all. NULL if there is none. */
static FT_Face open_face(const wb_font *font, const char *pattern_text, uint32_t code_point) {
    FcPattern *pattern = FcNameParse((const FcChar8 *)pattern_text);
    FcCharSet *characters = FcCharSetCreate();
    FcCharSetAddChar(characters, code_point);
    FcPatternAddCharSet(pattern, FC_CHARSET, characters);
    FcConfigSubstitute(font->config, pattern, FcMatchPattern);
    FcDefaultSubstitute(pattern);

    FcResult result;
    FcPattern *match = FcFontMatch(font->config, pattern, &result);
    FT_Face face = NULL;
    if (match) {
        face = open_match(font, match);
        FcPatternDestroy(match);
    }
    FcPatternDestroy(pattern);
    FcCharSetDestroy(characters);
    return face;
}

static bool start_chain(const wb_font *font, face_chain *chain, const char *pattern) {
    chain->pattern = pattern;
    chain->faces[0] = open_face(font, pattern, 'A');
    chain->count = 1;
    return chain->faces[0] != NULL;
}

static bool open_faces(wb_font *font) {
    if (FT_Init_FreeType(&font->library) != 0)
        return false;
    font->config = FcInitLoadConfigAndFonts();
    if (!font->config)
        return false;
    return start_chain(font, &font->regular, FAMILIES) && start_chain(font, &font->bold, FAMILIES ":bold");
}

wb_font *wb_font_create(wb_error *error) {
    wb_font *font = WB_NEW(wb_font, 1);
    wb_gl_create_texture(WB_UNIT_GLYPHS, GL_R8, ATLAS_SIDE, ATLAS_SIDE, GL_CLAMP_TO_EDGE);
    if (!open_faces(font)) {
        wb_error_set(error, WB_ERROR_SYSTEM,
                     "no font was found; install one, such as fonts-play or fonts-dejavu-core");
        wb_font_destroy(font);
        return NULL;
    }
    return font;
}

void wb_font_destroy(wb_font *font) {
    if (!font)
        return;
    FT_Done_FreeType(font->library); /* and with it every face */
    if (font->config)
        FcConfigDestroy(font->config);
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

/* A face that has the character, or else the first, which draws a box for it. */
static FT_Face face_for(const wb_font *font, face_chain *chain, uint32_t code_point) {
    for (int i = 0; i < chain->count; i++)
        if (FT_Get_Char_Index(chain->faces[i], code_point) != 0)
            return chain->faces[i];
    if (chain->count == MOST_FACES)
        return chain->faces[0];

    FT_Face fallback = open_face(font, chain->pattern, code_point);
    if (!fallback)
        return chain->faces[0];
    if (FT_Get_Char_Index(fallback, code_point) == 0) {
        FT_Done_Face(fallback);
        return chain->faces[0];
    }
    chain->faces[chain->count] = fallback;
    chain->count++;
    return fallback;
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

static wb_glyph rasterize(wb_font *font, uint32_t code_point, int pixels, bool bold) {
    wb_glyph glyph = {0};
    FT_Face face = face_for(font, bold ? &font->bold : &font->regular, code_point);
    if (FT_Set_Pixel_Sizes(face, 0, (FT_UInt)pixels) != 0)
        return glyph;
    if (FT_Load_Char(face, code_point, FT_LOAD_RENDER | FT_LOAD_NO_BITMAP | FT_LOAD_TARGET_LIGHT) != 0)
        return glyph;
    glyph.advance = (double)face->glyph->linearHoriAdvance / FIXED_POINT_ONE;
    add_to_atlas(font, face->glyph, &glyph);
    return glyph;
}

wb_glyph wb_font_glyph(wb_font *font, uint32_t code_point, int pixels, bool bold) {
    assert(pixels > 0); /* so the key is not 0 */
    uint64_t key = (uint64_t)pixels << 33U | (uint64_t)bold << 32U | code_point;
    size_t index = wb_key(0, key) % CACHE_SLOTS;
    while (font->slots[index].key != 0 && font->slots[index].key != key)
        index = (index + 1) % CACHE_SLOTS;

    glyph_slot *slot = &font->slots[index];
    bool has_room = font->glyph_count < CACHE_SLOTS - 1; /* one stays free, so that probing ends */
    if (slot->key == 0 && has_room) {
        slot->key = key;
        slot->glyph = rasterize(font, code_point, pixels, bold);
        font->glyph_count++;
    }
    return slot->glyph;
}
