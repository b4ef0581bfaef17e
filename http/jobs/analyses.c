#include "http/jobs/analyses.h"

#include <stdio.h>

#include "analyzer/corrections.h"
#include "base/json_write.h"
#include "generator/recipe/recipe.h"
#include "http/jobs/child/derive.h"

#define UNCORRECTED_PART "analysis"

enum { PART_NAME_SIZE = sizeof UNCORRECTED_PART "." + WB_HASH_SIZE };

typedef enum { UNCORRECTED, FIT_GRID, FIND_PEAKS, FIND_MELODY, STEPS } analysis_step;

static const char *const step_names[STEPS] = {NULL, "fit_grid", "find_peaks", "find_melody"};

/* The parts that hold the result of each step. A step that has no settings leaves the name as it was. */
typedef struct {
    char after[STEPS][PART_NAME_SIZE];
} part_names;

json_t *wb_analysis_settings(const json_t *flat_recipe) {
    static const char *const keys[] = {"tempo", "eq", "peaks_per_second"};
    json_t *settings = json_object();
    for (size_t i = 0; i < WB_COUNT(keys); i++) {
        const json_t *value = json_object_get(flat_recipe, keys[i]);
        if (value)
            json_object_set_new(settings, keys[i], json_deep_copy(value));
    }
    return settings;
}

bool wb_ask_for_melody(wb_store *store, const char *id, json_t *settings, wb_error *error) {
    json_t *record = wb_store_features_record(store, id, error);
    /* A track that is not ready has no such record, and the next step says why it is not. */
    if (!record)
        return error->kind == WB_ERROR_NOT_FOUND;
    if (!json_object_get(json_object_get(record, "summary"), "melody_notes"))
        json_object_set_new(settings, "melody", json_true());
    json_decref(record);
    return true;
}

static void name_part(const wb_buffer *description, char name[PART_NAME_SIZE]) {
    if (description->count == 0) {
        snprintf(name, PART_NAME_SIZE, UNCORRECTED_PART);
        return;
    }
    char hash[WB_HASH_SIZE];
    wb_hash_bytes(description->items, description->count, hash);
    snprintf(name, PART_NAME_SIZE, UNCORRECTED_PART ".%s", hash);
}

/* Stores hold these names, so the description of a setting must never change; a new setting adds to it only
 * when it is given. Numbers have the 15 digits that a stored recipe keeps. */
static bool name_parts(json_t *settings, part_names *names, wb_error *error) {
    wb_recipe_inputs inputs;
    wb_eq eq;
    if (!wb_recipe_read_inputs(settings, &inputs, error) ||
        !wb_eq_parse(inputs.eq ? inputs.eq : "", &eq, error))
        return false;
    wb_buffer description = {0};
    name_part(&description, names->after[UNCORRECTED]);
    if (inputs.corrections.bpm > 0)
        wb_append_format(&description, "bpm %.15g\n", inputs.corrections.bpm);
    if (inputs.corrections.has_offset)
        wb_append_format(&description, "offset %.15g\n", inputs.corrections.offset);
    if (inputs.corrections.meter)
        wb_append_format(&description, "meter %d\n", inputs.corrections.meter);
    if (inputs.corrections.loop)
        wb_append_text(&description, "loop\n");
    for (size_t i = 0; i < inputs.corrections.change_count; i++) {
        wb_append_change(&description, &inputs.corrections.changes[i]);
        wb_append_text(&description, "\n");
    }
    name_part(&description, names->after[FIT_GRID]);
    if (eq.count > 0)
        wb_append_format(&description, "eq %s\n", eq.text);
    if (inputs.peaks_per_second > 0)
        wb_append_format(&description, "peaks %.15g\n", inputs.peaks_per_second);
    name_part(&description, names->after[FIND_PEAKS]);
    if (json_object_get(settings, "melody"))
        wb_append_text(&description, "melody\n");
    name_part(&description, names->after[FIND_MELODY]);
    WB_CLEAR(&description);
    return true;
}

bool wb_has_stored_analysis(wb_store *store, const char *id, json_t *settings, wb_error *error) {
    part_names names;
    char blob[WB_HASH_SIZE];
    return name_parts(settings, &names, error) &&
           wb_store_track_part(store, id, names.after[STEPS - 1], blob, error);
}

/* Takes the plan, and returns it or NULL. */
static json_t *start_from(wb_task *task, const char *role, const char *blob, json_t *plan, wb_error *error) {
    char *input = wb_format("%s.analysis", role);
    bool ok = wb_task_add_input(task, input, blob, error);
    free(input);
    if (ok) {
        json_object_set_new(plan, "start", json_string(blob));
        return plan;
    }
    if (error->kind == WB_ERROR_NOT_FOUND)
        error->kind = WB_ERROR_SYSTEM; /* a kept analysis that has lost its file must not be derived anew */
    json_decref(plan);
    return NULL;
}

json_t *wb_plan_stored_analysis(wb_task *task, const char *role, const char *id, json_t *settings,
                                wb_error *error) {
    part_names names;
    char blob[WB_HASH_SIZE];
    if (!name_parts(settings, &names, error) ||
        !wb_store_track_part(task->store, id, names.after[STEPS - 1], blob, error))
        return NULL;
    return start_from(task, role, blob, wb_json_pack("{sO}", "settings", settings), error);
}

json_t *wb_plan_analysis(wb_task *task, const char *role, const char *id, json_t *settings,
                         bool analysis_is_dated, wb_error *error) {
    json_t *plan = wb_plan_stored_analysis(task, role, id, settings, error);
    if (plan || error->kind != WB_ERROR_NOT_FOUND)
        return plan;
    part_names names;
    if (!name_parts(settings, &names, error))
        return NULL;
    char blob[WB_HASH_SIZE];
    size_t done = STEPS - 1;
    while (!wb_store_track_part(task->store, id, names.after[done], blob, error)) {
        if (error->kind != WB_ERROR_NOT_FOUND || done == UNCORRECTED)
            return NULL;
        done--;
    }
    plan = wb_json_pack("{sO sb}", "settings", settings, "analysis_is_dated", analysis_is_dated);
    for (size_t step = done + 1; step < STEPS; step++)
        if (strcmp(names.after[step], names.after[step - 1]) != 0)
            json_object_set_new(plan, step_names[step], json_string(names.after[step]));
    return start_from(task, role, blob, plan, error);
}

bool wb_keep_derived_analyses(const wb_task *task, const char *id, const json_t *plan, wb_error *error) {
    if (!wb_plan_has_steps(plan))
        return true;
    char *folder = wb_format("%s/" WB_DERIVED_FOLDER, task->folder);
    bool ok = wb_store_add_track_parts(task->store, id, folder, error);
    free(folder);
    return ok;
}
