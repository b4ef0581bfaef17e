/* Most of the HUD's text is simple: each character has one glyph, and they follow one another. Any other goes
 * to Raqm, which drives FriBidi and HarfBuzz. That is too slow to do in every frame, so its lines are cached.
 */
#include "viewer/draw/shaper.h"

#include <hb.h>
#include <raqm.h>
#include <stdio.h>
#include FT_ADVANCES_H

#include "base/random.h"

enum {
    MISSING_GLYPH = 0, /* in every face */
    /* Raqm measures in 64ths of a pixel at each face's size. At this size its rounding does not show. */
    SHAPING_PIXELS = 1024,
    SHAPING_UNITS = 64 * SHAPING_PIXELS,
    /* Cutting a long title short tries about ten lengths. */
    CACHED_LINES = 128,
};

typedef struct {
    uint64_t key; /* a hash of the characters and the weight */
    wb_shaped_line line;
} cached_line;

/* A line of characters, and what its faces are chosen by. */
typedef struct {
    const uint32_t *characters;
    size_t count;
    wb_font_faces *faces;
    bool bold;
    FT_Face main_face; /* for all that it has */
} text_line;

struct wb_shaper {
    wb_font_faces *faces;
    wb_shaped_line simple_line;
    cached_line cache[CACHED_LINES];
    size_t oldest;   /* of those, and the next to go */
    bool has_warned; /* of a missing glyph */
};

wb_shaper *wb_shaper_create(wb_error *error) {
    wb_font_faces *faces = wb_font_faces_open(error);
    if (!faces)
        return NULL;
    wb_shaper *shaper = WB_NEW(wb_shaper, 1);
    shaper->faces = faces;
    return shaper;
}

void wb_shaper_destroy(wb_shaper *shaper) {
    if (!shaper)
        return;
    for (size_t i = 0; i < CACHED_LINES; i++)
        WB_CLEAR(&shaper->cache[i].line.glyphs);
    WB_CLEAR(&shaper->simple_line.glyphs);
    wb_font_faces_close(shaper->faces);
    free(shaper);
}

/* Such as an accent or a joiner. */
static bool belongs_to_previous(uint32_t character) {
    hb_unicode_general_category_t category =
        hb_unicode_general_category(hb_unicode_funcs_get_default(), character);
    return category == HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK ||
           category == HB_UNICODE_GENERAL_CATEGORY_SPACING_MARK ||
           category == HB_UNICODE_GENERAL_CATEGORY_ENCLOSING_MARK ||
           category == HB_UNICODE_GENERAL_CATEGORY_FORMAT;
}

static hb_script_t script_of(uint32_t character) {
    return hb_unicode_script(hb_unicode_funcs_get_default(), character);
}

static bool is_european_letter(uint32_t character) {
    hb_script_t script = script_of(character);
    return script == HB_SCRIPT_LATIN || script == HB_SCRIPT_GREEK || script == HB_SCRIPT_CYRILLIC;
}

static bool is_simple(uint32_t character) {
    if (character <= '~')
        return true;
    bool has_simple_script = is_european_letter(character) || script_of(character) == HB_SCRIPT_COMMON;
    return has_simple_script && !belongs_to_previous(character);
}

/* Of the letter at `start` with its marks. */
static size_t cluster_length(const text_line *text, size_t start) {
    size_t length = 1;
    while (start + length < text->count && belongs_to_previous(text->characters[start + length]))
        length++;
    return length;
}

/* The one character that stands for a letter with its marks, or 0. */
static uint32_t compose(const uint32_t *characters, size_t count) {
    hb_codepoint_t composed = characters[0];
    for (size_t i = 1; i < count; i++)
        if (!hb_unicode_compose(hb_unicode_funcs_get_default(), composed, characters[i], &composed))
            return 0;
    return composed;
}

/* A word looks patched if one of its letters is from another face. So if the wanted face lacks a letter of
 * the alphabets that it is for, as it does in Vietnamese, the line goes over to the face that has it. */
static FT_Face choose_main_face(const text_line *text) {
    FT_Face wanted = wb_face_for(text->faces, 'A', text->bold);
    for (size_t start = 0; start < text->count; start += cluster_length(text, start)) {
        uint32_t letter = compose(text->characters + start, cluster_length(text, start));
        if (letter > '~' && is_european_letter(letter) && !wb_face_has(wanted, letter))
            return wb_face_for(text->faces, letter, text->bold);
    }
    return wanted;
}

static FT_Face face_for(const text_line *text, uint32_t character) {
    if (wb_face_has(text->main_face, character))
        return text->main_face;
    return wb_face_for(text->faces, character, text->bold);
}

static void start_line(wb_shaped_line *line, bool may_be_spaced) {
    line->glyphs.count = 0;
    line->width = 0;
    line->may_be_spaced = may_be_spaced;
}

static void add_glyph(wb_shaped_line *line, wb_shaped_glyph glyph) {
    WB_PUSH(&line->glyphs, glyph);
    line->width += glyph.advance;
}

static void shape_simply(const text_line *text, wb_shaped_line *line) {
    start_line(line, true);
    for (size_t i = 0; i < text->count; i++) {
        wb_shaped_glyph glyph = {.face = face_for(text, text->characters[i])};
        glyph.index = FT_Get_Char_Index(glyph.face, text->characters[i]);
        FT_Fixed advance = 0;
        FT_Get_Advance(glyph.face, glyph.index, FT_LOAD_NO_SCALE, &advance);
        glyph.advance = (double)advance / glyph.face->units_per_EM;
        add_glyph(line, glyph);
    }
}

/* A letter and its marks can be placed together only if they are in one face. This looks for one that has
 * them ready composed, or else for one that has them all, among the best for each. */
static FT_Face face_for_cluster(const text_line *text, const uint32_t *characters, size_t count) {
    uint32_t composed = compose(characters, count);
    if (composed)
        return face_for(text, composed);
    for (size_t candidate = 0; candidate < count; candidate++) {
        FT_Face face = face_for(text, characters[candidate]);
        size_t found = 0;
        while (found < count && wb_face_has(face, characters[found]))
            found++;
        if (found == count)
            return face;
    }
    return face_for(text, characters[0]);
}

static void choose_faces(const text_line *text, raqm_t *raqm) {
    FT_Face previous = NULL;
    size_t start = 0;
    while (start < text->count) {
        size_t length = cluster_length(text, start);
        FT_Face face = face_for_cluster(text, text->characters + start, length);
        if (face != previous)
            FT_Set_Pixel_Sizes(face, 0, SHAPING_PIXELS);
        raqm_set_freetype_face_range(raqm, face, start, length);
        previous = face;
        start += length;
    }
}

static bool shape_with_raqm(const text_line *text, wb_shaped_line *line) {
    raqm_t *raqm = wb_must(raqm_create());
    /* Play's right-to-left alternates would turn back the brackets that HarfBuzz has mirrored. */
    bool ok = raqm_set_text(raqm, text->characters, text->count) && raqm_add_font_feature(raqm, "-rtla", -1);
    if (ok) {
        choose_faces(text, raqm);
        ok = raqm_set_freetype_load_flags(raqm, FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP) && raqm_layout(raqm);
    }
    size_t glyph_count = 0;
    const raqm_glyph_t *glyphs = ok ? raqm_get_glyphs(raqm, &glyph_count) : NULL;
    start_line(line, false);
    for (size_t i = 0; glyphs && i < glyph_count; i++) {
        wb_shaped_glyph glyph = {
            .face = glyphs[i].ftface,
            .index = glyphs[i].index,
            .advance = (double)glyphs[i].x_advance / SHAPING_UNITS,
            .right = (double)glyphs[i].x_offset / SHAPING_UNITS,
            .up = (double)glyphs[i].y_offset / SHAPING_UNITS,
        };
        add_glyph(line, glyph);
    }
    raqm_destroy(raqm);
    return glyphs != NULL;
}

static const wb_shaped_line *shape_with_cache(wb_shaper *shaper, const text_line *text) {
    uint64_t key = wb_key(text->count, text->bold);
    for (size_t i = 0; i < text->count; i++)
        key = wb_key(key, text->characters[i]);
    for (size_t i = 0; i < CACHED_LINES; i++)
        if (shaper->cache[i].key == key)
            return &shaper->cache[i].line;

    cached_line *cached = &shaper->cache[shaper->oldest];
    shaper->oldest = (shaper->oldest + 1) % CACHED_LINES;
    cached->key = key;
    if (!shape_with_raqm(text, &cached->line))
        shape_simply(text, &cached->line);
    return &cached->line;
}

static const wb_shaped_line *shape(wb_shaper *shaper, const text_line *text) {
    for (size_t i = 0; i < text->count; i++)
        if (!is_simple(text->characters[i]))
            return shape_with_cache(shaper, text);
    shape_simply(text, &shaper->simple_line);
    return &shaper->simple_line;
}

/* A title would otherwise lose its letters in silence. */
static void warn_of_missing_glyph(wb_shaper *shaper, const wb_shaped_line *line) {
    WB_EACH (glyph, &line->glyphs) {
        if (glyph->index != MISSING_GLYPH || shaper->has_warned)
            continue;
        fputs("warpbeat: warning: no installed font can draw some of the text; try fonts-noto-core, "
              "fonts-noto-cjk or fonts-symbola\n",
              stderr);
        shaper->has_warned = true;
    }
}

const wb_shaped_line *wb_shape(wb_shaper *shaper, const uint32_t *characters, size_t count, bool bold) {
    text_line text = {.characters = characters, .count = count, .faces = shaper->faces, .bold = bold};
    text.main_face = choose_main_face(&text);
    const wb_shaped_line *line = shape(shaper, &text);
    warn_of_missing_glyph(shaper, line);
    return line;
}
