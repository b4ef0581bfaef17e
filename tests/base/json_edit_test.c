/* A JSON text keeps its layout when one member changes. */
#include "base/json_edit.h"
#include "tests/unit.h"

static void check(const char *before, const char *after) {
    static const char *const keys[] = {"values", "glow", NULL};
    wb_buffer text = {0};
    wb_append_text(&text, before);
    json_t *value = json_real(0.1);
    wb_json_set_in_text(&text, keys, value);
    assert_string_equal(text.items, after);
    json_decref(value);
    WB_CLEAR(&text);
}

TEST(only_the_value_is_replaced) {
    check("{ \"a\":1.50, \"values\" : {\"glow\":1e0 ,\"b\":2}}\n",
          "{ \"a\":1.50, \"values\" : {\"glow\":0.1 ,\"b\":2}}\n");
    check("\xef\xbb\xbf{\"values\": {\"gl\\u006fw\": [1, 2]}}",
          "\xef\xbb\xbf{\"values\": {\"gl\\u006fw\": 0.1}}");
}

TEST(a_namesake_elsewhere_is_left_alone) {
    check("{\"é\": \"\\\"values\\\": {\", \"x\": {\"values\": {\"glow\": 1}}, \"values\": {\"glow\": true}}",
          "{\"é\": \"\\\"values\\\": {\", \"x\": {\"values\": {\"glow\": 1}}, \"values\": {\"glow\": 0.1}}");
}

TEST(a_new_member_is_laid_out_as_the_last) {
    check("{\"values\": {\r\n\t\"a\": 1\r\n}}", "{\"values\": {\r\n\t\"a\": 1,\r\n\t\"glow\": 0.1\r\n}}");
    check("{\"values\": {\"a\": 1}}", "{\"values\": {\"a\": 1, \"glow\": 0.1}}");
    check("{\"values\": { }}", "{\"values\": {\"glow\": 0.1 }}");
}

TEST(the_way_to_it_is_made) {
    check("{}", "{\"values\": {\"glow\": 0.1}}");
    check("{\n  \"a\": 1\n}", "{\n  \"a\": 1,\n  \"values\": {\"glow\": 0.1}\n}");
    check("{\"values\": null}", "{\"values\": {\"glow\": 0.1}}");
}

TEST(a_stray_nul_byte_is_no_harm) {
    static const char *const keys[] = {"b", NULL};
    static const char before[] = "{\"a\": [1\0], \"b\": 2}";
    wb_buffer text = {0};
    wb_append(&text, before, sizeof before - 1);
    wb_json_set_in_text(&text, keys, json_true());
    assert_string_equal(text.items, "{\"a\": [1 ], \"b\": true}");
    WB_CLEAR(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_value_is_replaced),
        cmocka_unit_test(a_namesake_elsewhere_is_left_alone),
        cmocka_unit_test(a_new_member_is_laid_out_as_the_last),
        cmocka_unit_test(the_way_to_it_is_made),
        cmocka_unit_test(a_stray_nul_byte_is_no_harm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
