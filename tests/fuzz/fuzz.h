/* What the libFuzzer targets share. */
#ifndef WB_TESTS_FUZZ_FUZZ_H
#define WB_TESTS_FUZZ_FUZZ_H

#include <stdio.h>
#include <string.h>

#include "generator/recipe/layers.h"
#include "host/pipeline/pipeline.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static inline const wb_analysis *short_analysis(void) {
    static wb_analysis analysis;
    wb_error error;
    if (!analysis.beats.count) {
        json_t *json = wb_must(wb_read_json_file("tests/generator/short.analysis.json", &error));
        wb_must(wb_analysis_from_json(json, &analysis, &error) ? json : NULL);
        json_decref(json);
    }
    return &analysis;
}

/* Whatever the generator makes must load, and its own proof must never be what stops it. */
static inline void generate_and_load(const wb_analysis *analysis, json_t *recipe) {
    wb_error error;
    json_t *json =
        wb_generate(&(wb_generate_options){.analysis = analysis, .recipe = recipe, .difficulty = 2}, &error);
    wb_level *level = json ? wb_level_from_json(json, &error) : NULL;
    if (json ? !level : strstr(error.message, "no fair level") != NULL)
        puts(error.message), fflush(stdout), abort();
    wb_level_free(level);
    json_decref(json);
}

#endif
