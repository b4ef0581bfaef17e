/* What a musician asks of a track: its meters, its balance, a comparison, and its notes as MIDI. */
#include "base/json_write.h"
#include "http/api/api.h"
#include "http/jobs/designs.h"
#include "http/jobs/meters.h"

static const char *track_id(const wb_exchange *exchange) {
    return exchange->path_values[0];
}

/* NULL if it is absent or empty, as a form sends a field that was not filled in. */
static const char *optional_value(const wb_exchange *exchange, const char *name) {
    const char *value = wb_query_value(exchange, name);
    return value && *value ? value : NULL;
}

bool wb_get_meters(wb_exchange *exchange) {
    char blob[WB_HASH_SIZE];
    return wb_await_meters(exchange->service, track_id(exchange), &exchange->requester, blob,
                           &exchange->error) &&
           wb_respond_blob(exchange, blob, "application/json");
}

/* The design spawns nothing. One that wants the melody has a rule that names it, so that a track which was
 * stored without one gets it. `eq` may be NULL. Always end the task. */
static bool begin_hearing(wb_exchange *exchange, const char *eq, bool wants_melody, wb_design_task *design) {
    json_t *recipe = wb_json_pack("{ss si}", "extends", "hyperspace@2", "density", 0);
    if (eq)
        json_object_set_new(recipe, "eq", wb_json_clean_string(eq));
    if (wants_melody)
        json_object_set_new(
            recipe, "rules",
            wb_json_pack("[{ss ss ss sb}]", "name", "tune", "on", "melody", "spawn", "gem", "enabled", 0));
    json_t *body = wb_json_pack("{ss so}", "track", track_id(exchange), "recipe", recipe);
    bool ok =
        wb_design_task_begin(design, exchange->service, &exchange->requester, body, NULL, &exchange->error);
    json_decref(body);
    return ok;
}

static bool add_spectrum(wb_exchange *exchange, wb_design_task *design, const char *id, const char *input) {
    char blob[WB_HASH_SIZE];
    return wb_store_track_part(exchange->service->store, id, "spectrum", blob, &exchange->error) &&
           wb_task_add_input(&design->task, input, blob, &exchange->error);
}

static bool add_meters(wb_exchange *exchange, wb_design_task *design, const char *id, const char *input) {
    char blob[WB_HASH_SIZE];
    return wb_await_meters(exchange->service, id, &exchange->requester, blob, &exchange->error) &&
           wb_task_add_input(&design->task, input, blob, &exchange->error);
}

static bool add_reference(wb_exchange *exchange, wb_design_task *design, const char *id) {
    json_t *track = wb_store_track(exchange->service->store, id, &exchange->error);
    if (json_object_set_new(design->arguments, "reference", track) != 0 ||
        !add_spectrum(exchange, design, id, "reference.spectrum"))
        return wb_fail_within(&exchange->error, "reference");
    return true;
}

static bool add_second_mix(wb_exchange *exchange, wb_design_task *design, const char *id) {
    if (!wb_design_task_add_mix(design, id, &exchange->error) ||
        !add_meters(exchange, design, id, "mix.meters"))
        return wb_fail_within(&exchange->error, "with");
    return true;
}

/* The child writes its answer under the name of its kind. */
static bool respond_with_task(wb_exchange *exchange, wb_design_task *design, const char *kind,
                              const char *type) {
    json_t *answer = wb_design_task_run(design, kind, &exchange->error);
    if (!answer)
        return false;
    json_decref(answer);
    return wb_respond_file(exchange, wb_task_open_output(&design->task, kind), type, NULL);
}

/* A track's id in the query. It is left NULL if it is absent. */
static bool read_other_id(wb_exchange *exchange, const char *name, const char **id) {
    *id = optional_value(exchange, name);
    return !*id || wb_is_name(*id) || wb_fail(&exchange->error, "%s: must be the id of a track", name);
}

bool wb_get_mix(wb_exchange *exchange) {
    const char *reference;
    if (!read_other_id(exchange, "reference", &reference))
        return false;
    wb_design_task design;
    bool ok = begin_hearing(exchange, optional_value(exchange, "eq"), true, &design) &&
              add_spectrum(exchange, &design, track_id(exchange), "track.spectrum") &&
              (!reference || add_reference(exchange, &design, reference)) &&
              respond_with_task(exchange, &design, "mix", "application/json");
    wb_design_task_end(&design);
    return ok;
}

bool wb_get_comparison(wb_exchange *exchange) {
    const char *other;
    if (!read_other_id(exchange, "with", &other))
        return false;
    if (!other)
        return wb_fail_as(&exchange->error, WB_ERROR_USAGE, "give the other track's id, as ?with=ID");
    wb_design_task design;
    bool ok = begin_hearing(exchange, NULL, false, &design) && add_second_mix(exchange, &design, other) &&
              add_meters(exchange, &design, track_id(exchange), "track.meters") &&
              respond_with_task(exchange, &design, "compare", "application/json");
    wb_design_task_end(&design);
    return ok;
}

bool wb_get_midi(wb_exchange *exchange) {
    wb_design_task design;
    bool ok = begin_hearing(exchange, NULL, strcmp(exchange->part, "melody") == 0, &design);
    json_object_set_new(design.arguments, "part", json_string(exchange->part));
    ok = ok && respond_with_task(exchange, &design, "midi", "audio/midi");
    wb_design_task_end(&design);
    return ok;
}
