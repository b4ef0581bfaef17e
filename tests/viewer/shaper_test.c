/* Fallback from face to face, and shaping. Play and DejaVu Sans are the viewer's, and the tests add a CJK
 * font. */
#include <uchar.h>

#include "tests/unit.h"
#include "viewer/draw/shaper.h"

enum { LONGEST_LINE = 32 };

typedef struct {
    wb_shaped_glyph glyphs[LONGEST_LINE];
    size_t count;
    bool may_be_spaced;
} line_copy;

/* Raqm 0.7 never frees its list of features, which is 16 bytes for each line that it shapes. */
const char *__lsan_default_suppressions(void) { /* NOLINT: the sanitizer chose the name */
    return "leak:raqm_add_font_feature";
}

static wb_shaper *shaper;

static int create_shaper(void **state __attribute__((unused))) {
    wb_error error;
    shaper = wb_shaper_create(&error);
    return shaper ? 0 : 1;
}

static int destroy_shaper(void **state __attribute__((unused))) {
    wb_shaper_destroy(shaper);
    return 0;
}

static line_copy shape(const char32_t *text) {
    size_t count = 0;
    while (text[count])
        count++;
    const wb_shaped_line *line = wb_shape(shaper, text, count, true);
    line_copy copy = {.count = line->glyphs.count, .may_be_spaced = line->may_be_spaced};
    assert_in_range(copy.count, 1, LONGEST_LINE);
    memcpy(copy.glyphs, line->glyphs.items, copy.count * sizeof *copy.glyphs);
    return copy;
}

static bool is_glyph_of(wb_shaped_glyph glyph, uint32_t character) {
    return glyph.index != 0 && glyph.index == FT_Get_Char_Index(glyph.face, character);
}

TEST(each_character_comes_from_a_face_that_has_it) {
    const char32_t *text = U"A夜の서Жλ♫★Ա";
    line_copy line = shape(text);
    assert_int_equal(line.count, 9);
    for (size_t i = 0; i < line.count; i++) {
        assert_true(is_glyph_of(line.glyphs[i], text[i]));
        assert_true(line.glyphs[i].advance > 0.3 && line.glyphs[i].advance < 1.3);
    }
    assert_string_equal(line.glyphs[0].face->family_name, "Play");
}

TEST(right_to_left_text_is_put_in_order_and_its_brackets_face_inward) {
    line_copy line = shape(U"אב (ab)");
    const char32_t *seen = U"(ab) בא";
    assert_int_equal(line.count, 7);
    for (size_t i = 0; i < line.count; i++)
        assert_true(is_glyph_of(line.glyphs[i], seen[i]));
}

TEST(arabic_letters_join) {
    line_copy alone = shape(U"ب");
    line_copy word = shape(U"ببب");
    assert_int_equal(word.count, 3);
    assert_false(word.may_be_spaced);
    for (size_t i = 0; i < word.count; i++) {
        assert_int_not_equal(word.glyphs[i].index, alone.glyphs[0].index);
        assert_int_not_equal(word.glyphs[i].index, word.glyphs[(i + 1) % 3].index);
    }
}

TEST(a_separate_accent_gives_the_same_letter) {
    line_copy line = shape(U"Cafe\u0301");
    assert_int_equal(line.count, 4);
    assert_true(is_glyph_of(line.glyphs[3], U'é'));
    assert_ptr_equal(line.glyphs[3].face, line.glyphs[0].face);
}

TEST(a_word_keeps_to_one_face) {
    line_copy line = shape(U"Tiếng");
    for (size_t i = 0; i < line.count; i++)
        assert_ptr_equal(line.glyphs[i].face, line.glyphs[0].face);
    assert_true(is_glyph_of(line.glyphs[2], U'ế'));
}

TEST(a_line_is_the_same_after_many_others) {
    line_copy first = shape(U"שלום");
    for (char32_t i = 0; i < 300; i++)
        assert_true(is_glyph_of(shape((char32_t[]){U'一' + i, U'あ', 0}).glyphs[0], U'一' + i));
    assert_int_equal(shape(U"שלום").glyphs[0].index, first.glyphs[0].index);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_character_comes_from_a_face_that_has_it),
        cmocka_unit_test(right_to_left_text_is_put_in_order_and_its_brackets_face_inward),
        cmocka_unit_test(arabic_letters_join),
        cmocka_unit_test(a_separate_accent_gives_the_same_letter),
        cmocka_unit_test(a_word_keeps_to_one_face),
        cmocka_unit_test(a_line_is_the_same_after_many_others),
    };
    return cmocka_run_group_tests(tests, create_shaper, destroy_shaper);
}
