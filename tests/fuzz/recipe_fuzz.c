#include "tests/fuzz/fuzz.h"

static char *locate(const char *from, const char *name) {
    (void)from;
    return wb_copy_text(name);
}

static bool read_nothing(void *context, const char *name, wb_buffer *text, wb_error *error) {
    (void)context;
    (void)text;
    return wb_fail(error, "%s is not there", name);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    wb_error error;
    json_t *json = wb_json_parse((const char *)bytes, size, &error);
    json_t *flat =
        json ? wb_flatten_recipe(json, NULL, &(wb_recipe_source){locate, read_nothing, NULL}, &error) : NULL;
    if (flat)
        generate_and_load(short_analysis(), flat);
    json_decref(flat);
    json_decref(json);
    return 0;
}
