/* Editing a JSON text must come to the same as editing what it parses to. */
#include "base/json_edit.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const char *const keys[] = {"ship", "radius", NULL}; /* the seeds are recipes */
    wb_error error;
    wb_buffer text = {0};
    wb_append(&text, bytes, size);
    json_t *expected = wb_json_parse(text.items, text.count, &error);
    if (json_is_object(expected)) {
        if (!json_is_object(json_object_get(expected, keys[0])))
            json_object_set_new(expected, keys[0], json_object());
        json_object_set(json_object_get(expected, keys[0]), keys[1], json_true());
        wb_json_set_in_text(&text, keys, json_true());
        json_t *edited = wb_json_parse(text.items, text.count, &error);
        if (!json_equal(edited, expected))
            report_finding(text.items);
        json_decref(edited);
    }
    json_decref(expected);
    WB_CLEAR(&text);
    return 0;
}
