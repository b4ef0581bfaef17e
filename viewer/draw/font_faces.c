/* fontconfig ranks every installed font and knows which characters each has. A face is opened when a
 * character first needs it. */
#include "viewer/draw/font_faces.h"

#include <fontconfig/fontconfig.h>

#include "base/memory.h"

#define FAMILIES "Play,DejaVu Sans,sans-serif"

typedef struct {
    FcPattern *pattern;
    const FcCharSet *characters; /* NULL once the font has proved of no use */
    FT_Face face;                /* NULL until it is needed */
} ranked_font;

/* The fonts for one weight, from the best. */
typedef struct {
    FcFontSet *set; /* owns the patterns */
    WB_LIST(ranked_font) fonts;
    FT_Face wanted;
} font_ranking;

struct wb_font_faces {
    FT_Library library;
    FcConfig *config;
    font_ranking regular;
    font_ranking bold;
};

/* The atlas has one channel and any size, so a font of bitmaps or of colours is of no use. */
static FT_Face open_face(FT_Library library, const FcPattern *pattern) {
    FcChar8 *path;
    int index = 0; /* in a collection, as CJK fonts often are */
    FT_Face face;
    FcPatternGetInteger(pattern, FC_INDEX, 0, &index);
    if (FcPatternGetString(pattern, FC_FILE, 0, &path) != FcResultMatch)
        return NULL;
    if (FT_New_Face(library, (const char *)path, index, &face) != 0)
        return NULL;
    if (FT_IS_SCALABLE(face) && !FT_HAS_COLOR(face))
        return face;
    FT_Done_Face(face);
    return NULL;
}

/* NULL if none has it. */
static FT_Face find_face(FT_Library library, font_ranking *ranking, uint32_t character) {
    WB_EACH (font, &ranking->fonts) {
        if (!font->characters || !FcCharSetHasChar(font->characters, character))
            continue;
        if (!font->face)
            font->face = open_face(library, font->pattern);
        if (!font->face)
            font->characters = NULL;
        else if (wb_face_has(font->face, character))
            return font->face;
    }
    return NULL;
}

static bool rank_fonts(wb_font_faces *faces, const char *wish, font_ranking *ranking) {
    FcPattern *pattern = wb_must(FcNameParse((const FcChar8 *)wish));
    FcConfigSubstitute(faces->config, pattern, FcMatchPattern);
    FcDefaultSubstitute(pattern);
    /* The list is not trimmed, or a font that is of no use could hide one that is. */
    FcResult result;
    ranking->set = FcFontSort(faces->config, pattern, FcFalse, NULL, &result);
    FcPatternDestroy(pattern);
    for (int i = 0; ranking->set && i < ranking->set->nfont; i++) {
        FcCharSet *characters = NULL;
        FcPatternGetCharSet(ranking->set->fonts[i], FC_CHARSET, 0, &characters);
        ranked_font font = {.pattern = ranking->set->fonts[i], .characters = characters};
        WB_PUSH(&ranking->fonts, font);
    }
    ranking->wanted = find_face(faces->library, ranking, 'A');
    return ranking->wanted != NULL;
}

static bool find_fonts(wb_font_faces *faces) {
    if (FT_Init_FreeType(&faces->library) != 0)
        return false;
    faces->config = FcInitLoadConfigAndFonts();
    if (!faces->config)
        return false;
    return rank_fonts(faces, FAMILIES, &faces->regular) && rank_fonts(faces, FAMILIES ":bold", &faces->bold);
}

wb_font_faces *wb_font_faces_open(wb_error *error) {
    wb_font_faces *faces = WB_NEW(wb_font_faces, 1);
    if (find_fonts(faces))
        return faces;
    wb_error_set(error, WB_ERROR_SYSTEM,
                 "no font was found; install one, such as fonts-play or fonts-dejavu-core");
    wb_font_faces_close(faces);
    return NULL;
}

static void free_ranking(font_ranking *ranking) {
    WB_CLEAR(&ranking->fonts);
    if (ranking->set)
        FcFontSetDestroy(ranking->set);
}

void wb_font_faces_close(wb_font_faces *faces) {
    if (!faces)
        return;
    FT_Done_FreeType(faces->library); /* and with it every face */
    free_ranking(&faces->regular);
    free_ranking(&faces->bold);
    if (faces->config)
        FcConfigDestroy(faces->config);
    free(faces);
}

FT_Face wb_face_for(wb_font_faces *faces, uint32_t character, bool bold) {
    font_ranking *ranking = bold ? &faces->bold : &faces->regular;
    if (wb_face_has(ranking->wanted, character))
        return ranking->wanted;
    FT_Face fallback = find_face(faces->library, ranking, character);
    return fallback ? fallback : ranking->wanted;
}
