#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static json_t *recipe;
    wb_error error;
    wb_analysis analysis;
    recipe = recipe ? recipe : wb_load_recipe("assault", NULL, &error);
    json_t *json = wb_json_parse((const char *)bytes, size, &error);
    if (json && wb_analysis_from_json(json, &analysis, &error)) {
        generate_and_load(&analysis, recipe);
        wb_analysis_free(&analysis);
    }
    json_decref(json);
    return 0;
}
