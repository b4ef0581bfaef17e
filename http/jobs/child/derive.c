#include "http/jobs/child/derive.h"

#include <assert.h>
#include <stdio.h>
#include <unistd.h>

#include "analyzer/analyze.h"
#include "analyzer/melody/melody.h"
#include "analyzer/mix/balance.h"
#include "base/json_write.h"
#include "generator/recipe/recipe.h"
#include "host/audio/feature_cache.h"
#include "host/pipeline/pipeline.h"
#include "host/system/file.h"
#include "host/system/threads.h"
#include "http/jobs/child/recover.h"
#include "http/jobs/child/tasks.h"
#include "pipeline/packed.h"

#define UNFINISHED_PATH "unfinished"

typedef struct {
    const wb_derive_options *options;
    const char *start_path;
    wb_recipe_inputs settings;
    wb_feature_cache cache;
    wb_analysis analysis;
} derivation;

bool wb_read_analysis_input(const char *path, wb_analysis *analysis, wb_error *error) {
    json_t *json = wb_read_json_file(path, error);
    bool ok = json && wb_analysis_from_json(json, analysis, error);
    json_decref(json);
    return ok;
}

bool wb_leave_packed(const char *role, const char *suffix, const wb_buffer *packed, wb_error *error) {
    char *path = wb_format("%s%s", role, suffix);
    bool ok = wb_write_scratch_file(UNFINISHED_PATH, packed->items, packed->count, error);
    if (ok && rename(UNFINISHED_PATH, path) != 0)
        ok = wb_fail_system(error, "%s: cannot write it", path);
    free(path);
    return ok;
}

static bool read_start(derivation *self, wb_error *error) {
    const char *role = self->options->role;
    char *cached = wb_format("in/%s" WB_PACKED_START_SUFFIX, role);
    wb_buffer packed = {0};
    bool ok;
    if (access(cached, F_OK) == 0) {
        ok = wb_read_file(cached, WB_MOST_PACKED_BYTES, &packed, error);
        if (ok)
            wb_unpack_analysis(&packed, &self->analysis);
    } else {
        ok = wb_read_analysis_input(self->start_path, &self->analysis, error);
        if (ok)
            wb_pack_analysis(&self->analysis, &packed);
        ok = ok && wb_leave_packed(role, WB_PACKED_START_SUFFIX, &packed, error);
    }
    WB_CLEAR(&packed);
    free(cached);
    return ok;
}

/* It takes a pass over the whole spectrum, so only the steps that need it ask for it. */
static void find_ceiling(derivation *self) {
    wb_features *features = &self->cache.features;
    if (!features->ceiling)
        features->ceiling = wb_spectrum_ceiling(&features->spectrum, wb_core_count());
}

/* The packed beats are the marks, and then the spectrum's ceiling. With none, this changes nothing. */
static bool read_heard_beats(derivation *self, wb_marks *heard, wb_error *error) {
    char *cached = wb_format("in/%s" WB_PACKED_BEATS_SUFFIX, self->options->role);
    wb_buffer packed = {0};
    bool ok = access(cached, F_OK) != 0 || wb_read_file(cached, WB_MOST_PACKED_BYTES, &packed, error);
    free(cached);
    if (!packed.items)
        return ok;
    int *ceiling = &self->cache.features.ceiling;
    size_t count = packed.count / sizeof(wb_mark);
    assert(packed.count == count * sizeof(wb_mark) + sizeof *ceiling);
    memcpy(ceiling, packed.items + count * sizeof(wb_mark), sizeof *ceiling);
    *heard = (wb_marks){.items = (wb_mark *)packed.items, .count = count, .capacity = count};
    return true;
}

static bool leave_heard_beats(const derivation *self, const wb_marks *heard, wb_error *error) {
    wb_buffer packed = {0};
    wb_append(&packed, heard->items, heard->count * sizeof(wb_mark));
    wb_append(&packed, &self->cache.features.ceiling, sizeof self->cache.features.ceiling);
    bool ok = wb_leave_packed(self->options->role, WB_PACKED_BEATS_SUFFIX, &packed, error);
    WB_CLEAR(&packed);
    return ok;
}

static bool refit_grid(derivation *self, int threads, wb_error *error) {
    wb_marks heard = {0};
    if (!read_heard_beats(self, &heard, error))
        return false;
    bool is_cached = heard.count > 0;
    find_ceiling(self);
    bool ok = wb_refit_grid(&self->cache.features, &self->settings.corrections, threads, &heard,
                            &self->analysis, error);
    if (ok && !is_cached && heard.count)
        ok = leave_heard_beats(self, &heard, error);
    WB_CLEAR(&heard);
    return ok;
}

/* The features fit a grid best. But if they would give another one even with no correction, a designer who
 * mends one thing, such as the offset, would find that the rest had moved. So then the stored grid is
 * corrected. A loop can only be heard anew. */
static bool fit_grid(derivation *self, wb_error *error) {
    const wb_corrections *corrections = &self->settings.corrections;
    bool is_dated = json_is_true(json_object_get(self->options->plan, "analysis_is_dated"));
    int threads = wb_core_count(); /* a designer is waiting */
    if (!is_dated && self->analysis.has_melody)
        return refit_grid(self, threads, error);
    find_ceiling(self);
    if (!is_dated || corrections->loop) {
        wb_analysis_free(&self->analysis);
        wb_analyze_options options = wb_analyze_defaults();
        options.corrections = *corrections;
        options.threads = threads;
        return wb_analyze(&self->cache.features, &options, &self->analysis, error);
    }
    if (self->options->level)
        return wb_recover_grid(&self->analysis, &self->cache.features, self->options->level, corrections,
                               error);
    return wb_regrid(&self->analysis, corrections, error);
}

/* Peaks start on the analysis's own onsets, and take nothing from the model's part of the features. */
static bool find_peaks(derivation *self, wb_error *error) {
    wb_analysis *analysis = &self->analysis;
    wb_peak_options options = wb_peak_defaults();
    if (self->settings.peaks_per_second > 0)
        options.per_second = self->settings.peaks_per_second;
    else if (analysis->peaks_per_second > 0)
        options.per_second = analysis->peaks_per_second;
    if (!wb_eq_parse(self->settings.eq ? self->settings.eq : "", &options.eq, error))
        return false;
    analysis->peaks_per_second = options.per_second;
    analysis->eq = options.eq;
    WB_CLEAR(&analysis->peaks);
    wb_find_peaks(&self->cache.features, &analysis->onsets, &options, wb_core_count(), &analysis->peaks);
    wb_measure_balance(&self->cache.features.spectrum, wb_core_count(), analysis);
    return true;
}

static bool keep_if_asked(const derivation *self, const char *part, wb_error *error) {
    if (!self->options->keep)
        return true;
    if (!wb_make_folders(WB_DERIVED_FOLDER, error))
        return false;
    json_t *json = wb_analysis_to_json(&self->analysis);
    wb_buffer text = {0};
    wb_json_write(json, &text);
    json_decref(json);
    char *path = wb_format(WB_DERIVED_FOLDER "/%s", part);
    bool ok = wb_write_bytes(path, &text, error);
    free(path);
    return ok;
}

static bool run_steps(derivation *self, const char *features_path, wb_error *error) {
    const json_t *plan = self->options->plan;
    if (!wb_recipe_read_inputs(json_object_get(plan, "settings"), &self->settings, error) ||
        !wb_feature_cache_open(features_path, &self->cache, error) || !read_start(self, error))
        return false;
    const char *grid_part = wb_text_argument(plan, "fit_grid");
    if (grid_part) {
        if (!fit_grid(self, error))
            return wb_fail_within(error, "the track");
        if (!keep_if_asked(self, grid_part, error))
            return false;
    }
    const char *peaks_part = wb_text_argument(plan, "find_peaks");
    if (peaks_part && !(find_peaks(self, error) && keep_if_asked(self, peaks_part, error)))
        return false;
    const char *melody_part = wb_text_argument(plan, "find_melody");
    if (!melody_part)
        return true;
    if (!self->analysis.has_melody) {
        find_ceiling(self);
        wb_find_melody(&self->cache.features, &self->analysis);
    }
    return keep_if_asked(self, melody_part, error);
}

bool wb_derive_analysis(const wb_derive_options *options, wb_analysis *analysis, wb_error *error) {
    char *start_path = wb_format("in/%s.analysis", options->role);
    char *features_path = wb_format("in/%s.features", options->role);
    derivation self = {.options = options, .start_path = start_path};
    bool ok;
    if (wb_plan_has_steps(options->plan))
        ok = run_steps(&self, features_path, error);
    else
        ok = wb_read_analysis_input(start_path, &self.analysis, error) || wb_fail_within(error, "the track");
    if (ok)
        *analysis = self.analysis;
    else
        wb_analysis_free(&self.analysis);
    wb_feature_cache_close(&self.cache);
    free(start_path);
    free(features_path);
    return ok;
}

json_t *wb_recover_task(json_t *arguments, wb_error *error) {
    json_t *level = wb_read_json_file("in/timeline", error);
    if (!level)
        return NULL;
    wb_derive_options options = {
        .role = "track", .plan = json_object_get(arguments, "track"), .keep = true, .level = level};
    wb_analysis analysis = {0};
    bool ok = wb_derive_analysis(&options, &analysis, error);
    wb_analysis_free(&analysis);
    json_decref(level);
    return ok ? json_object() : NULL;
}
