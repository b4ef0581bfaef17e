/* What the libFuzzer targets share. */
#ifndef WB_TESTS_FUZZ_FUZZ_H
#define WB_TESTS_FUZZ_FUZZ_H

#include <stdio.h>
#include <string.h>

#include "generator/flatten.h"
#include "generator/level_json.h"
#include "host/pipeline/pipeline.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static inline _Noreturn void report_finding(const char *message) {
    fprintf(stderr, "%s\n", message);
    abort();
}

static inline const wb_analysis *short_analysis(void) {
    static wb_analysis analysis;
    if (analysis.beats.count)
        return &analysis;
    wb_error error;
    json_t *json = wb_read_json_file("tests/generator/short.analysis.json", &error);
    if (!json || !wb_analysis_from_json(json, &analysis, &error))
        report_finding(error.message);
    json_decref(json);
    return &analysis;
}

/* Whatever the generator makes must load, and be written the same again. */
static inline void check_round_trip(const wb_level *level) {
    char problem[512];
    wb_buffer first = {0};
    wb_buffer second = {0};
    wb_write_level_file(level, &first);
    wb_level *loaded = wb_level_load(first.items, first.count, problem, sizeof problem);
    if (!loaded)
        report_finding(problem);
    wb_write_level_file(loaded, &second);
    if (first.count != second.count || memcmp(first.items, second.items, first.count) != 0)
        report_finding("the level changed when it was loaded and written again");
    wb_level_free(loaded);
    WB_CLEAR(&first);
    WB_CLEAR(&second);
}

/* A message may quote the recipe, and a fuzzer soon learns to put there whatever words are looked for. */
static inline bool says_of_its_own(const wb_error *error, const char *words, const json_t *recipe) {
    if (!strstr(error->message, words))
        return false;
    char *text = json_dumps(recipe, JSON_ENCODE_ANY);
    bool is_quoted = text && strstr(text, words);
    free(text);
    return !is_quoted;
}

/* The generator's own proof must never be what stops it. */
static inline void generate_and_load(const wb_analysis *analysis, json_t *recipe) {
    enum { HARD = 2 };
    wb_error error;
    wb_level *level =
        wb_make_level(&(wb_music){.analysis = *analysis}, &(wb_design){.recipe = recipe}, HARD, &error);
    if (level)
        check_round_trip(level);
    else if (says_of_its_own(&error, "no fair level", recipe))
        report_finding(error.message);
    wb_level_free(level);
}

#endif
