#include "viewer/draw/font.h"

#include <fontconfig/fontconfig.h>
#include <ft2build.h>
#include <string.h>
#include FT_FREETYPE_H

#include "base/numbers.h"
#include "base/random.h"

enum { SLOTS = 4096, MOST_FACES = 8 };

struct wb_font {
    FT_Library library;
    FcConfig *config;
    FT_Face faces[2]
                 [MOST_FACES]; /* regular and bold: the wanted face, then others for letters that it lacks */
    wb_glyph glyphs[SLOTS];
    int count, x, y, row_height;
};

/* The best face that has this letter, or else the best of all. */
static FT_Face open_face(wb_font *self, uint32_t letter, bool bold) {
    FcPattern *pattern = FcNameParse(
        (const FcChar8 *)(bold ? "Play,DejaVu Sans,sans-serif:bold" : "Play,DejaVu Sans,sans-serif"));
    FcCharSet *letters = FcCharSetCreate();
    FcCharSetAddChar(letters, letter);
    FcPatternAddCharSet(pattern, FC_CHARSET, letters);
    FcConfigSubstitute(self->config, pattern, FcMatchPattern);
    FcDefaultSubstitute(pattern);
    FcPattern *match = FcFontMatch(self->config, pattern, &(FcResult){0});
    FcChar8 *file;
    FT_Face face = NULL;
    if (match && FcPatternGetString(match, FC_FILE, 0, &file) == FcResultMatch &&
        FT_New_Face(self->library, (const char *)file, 0, &face))
        face = NULL;
    if (match)
        FcPatternDestroy(match);
    FcPatternDestroy(pattern);
    FcCharSetDestroy(letters);
    return face;
}

wb_font *wb_font_create(wb_error *error) {
    wb_font *self = WB_NEW(wb_font, 1);
    wb_gl_texture(WB_UNIT_GLYPHS, GL_R8, WB_ATLAS_SIZE, WB_ATLAS_SIZE, GL_CLAMP_TO_EDGE);
    if (!FT_Init_FreeType(&self->library) && (self->config = FcInitLoadConfigAndFonts()) &&
        (self->faces[0][0] = open_face(self, 'A', false)) && (self->faces[1][0] = open_face(self, 'A', true)))
        return self;
    wb_error_set(error, WB_ERROR_SYSTEM,
                 "no font was found; install one, such as fonts-play or fonts-dejavu-core");
    wb_font_destroy(self);
    return NULL;
}

void wb_font_destroy(wb_font *font) {
    if (!font)
        return;
    FT_Done_FreeType(font->library);
    if (font->config)
        FcConfigDestroy(font->config);
    free(font);
}

void wb_font_tidy(wb_font *font) {
    if (font->count < SLOTS / 2 && font->y + font->row_height < WB_ATLAS_SIZE * 3 / 4)
        return;
    memset(font->glyphs, 0, sizeof font->glyphs);
    font->count = font->x = font->y = font->row_height = 0;
}

static FT_Face face_for(wb_font *self, uint32_t letter, bool bold) {
    FT_Face *faces = self->faces[bold];
    for (int i = 0; i < MOST_FACES; i++) {
        bool known = faces[i];
        if (!known && !(faces[i] = open_face(self, letter, bold)))
            break;
        if (FT_Get_Char_Index(faces[i], letter))
            return faces[i];
        if (!known) {
            FT_Done_Face(faces[i]), faces[i] = NULL;
            break;
        }
    }
    return faces[0];
}

static void rasterize(wb_font *self, uint32_t letter, int pixels, bool bold, wb_glyph *glyph) {
    FT_Face face = face_for(self, letter, bold);
    if (FT_Set_Pixel_Sizes(face, 0, (FT_UInt)pixels) ||
        FT_Load_Char(face, letter, FT_LOAD_RENDER | FT_LOAD_NO_BITMAP | FT_LOAD_TARGET_LIGHT))
        return;
    const FT_Bitmap *bitmap = &face->glyph->bitmap;
    int width = (int)bitmap->width, height = (int)bitmap->rows;
    glyph->advance = (double)face->glyph->linearHoriAdvance / 65536;
    if (self->x + width > WB_ATLAS_SIZE)
        self->x = 0, self->y += self->row_height, self->row_height = 0;
    if (self->y + height > WB_ATLAS_SIZE || width > WB_ATLAS_SIZE || !width)
        return;
    *glyph = (wb_glyph){
        glyph->key,    self->x, self->y, width, height, face->glyph->bitmap_left, face->glyph->bitmap_top,
        glyph->advance};
    glActiveTexture(GL_TEXTURE0 + WB_UNIT_GLYPHS);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexSubImage2D(GL_TEXTURE_2D, 0, self->x, self->y, width, height, GL_RED, GL_UNSIGNED_BYTE,
                    bitmap->buffer);
    self->x += width, self->row_height = WB_MAX(self->row_height, height);
}

wb_glyph wb_font_glyph(wb_font *font, uint32_t letter, int pixels, bool bold) {
    uint64_t key = (uint64_t)pixels << 33U | (uint64_t)bold << 32U | letter;
    size_t slot = wb_key(0, key) % SLOTS;
    while (font->glyphs[slot].key && font->glyphs[slot].key != key)
        slot = (slot + 1) % SLOTS;
    if (!font->glyphs[slot].key && font->count < SLOTS - 1) {
        font->glyphs[slot].key = key, font->count++;
        rasterize(font, letter, pixels, bold, &font->glyphs[slot]);
    }
    return font->glyphs[slot];
}
