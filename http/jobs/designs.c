#include "http/jobs/designs.h"

#include <assert.h>

#include "base/json_write.h"
#include "generator/flatten.h"
#include "generator/recipe/recipe.h"
#include "generator/recipe/rules.h"
#include "host/system/file.h"
#include "http/jobs/analyses.h"
#include "http/jobs/child/derive.h"
#include "http/jobs/refresh.h"
#include "http/jobs/stored_recipes.h"

/* Far more than any honest design takes. It bounds what a hostile one can cost. */
#define DESIGN_CPU_SECONDS 120.0

enum {
    MOST_NOTE_BYTES = 1000, /* a page of history holds many notes */
    MOST_BODY_KEYS = 15,
    NOT_GIVEN = -1,
    MOST_CACHE_ITEMS = 3, /* as http/jobs/child/derive.h lists them */
};

/* "copy_of" does nothing. It is taken so that a revision's design can be sent back as it came. */
static void check_body_keys(const wb_json *body, const char *const *extra_keys) {
    const char *keys[MOST_BODY_KEYS + 1] = {"track", "seed", "recipe", "tempo", "midi", "script", "copy_of"};
    size_t count = 0;
    while (keys[count])
        count++;
    for (size_t i = 0; extra_keys && extra_keys[i]; i++) {
        assert(count + i < MOST_BODY_KEYS);
        keys[count + i] = extra_keys[i];
    }
    wb_check_keys(body, keys);
}

/* The body's recipe, with its tempo and attachments written into it. A built-in name gets its version, so
 * that the revision means the same in a later release. */
static json_t *read_own_recipe(wb_store *store, const wb_json *body) {
    wb_json given = wb_json_member(body, "recipe");
    json_t *recipe;
    if (json_is_object(given.value))
        recipe = json_deep_copy(given.value);
    else
        recipe = wb_json_pack("{ss}", "extends", wb_json_text_or(&given, NULL, WB_DEFAULT_RECIPE));
    const char *built_in = wb_extended_built_in(store, recipe);
    if (built_in)
        json_object_set_new(recipe, "extends", json_string(built_in));
    static const char *const overriding_keys[] = {"tempo", "midi", "script"};
    for (size_t i = 0; i < WB_COUNT(overriding_keys); i++) {
        json_t *value = wb_json_member(body, overriding_keys[i]).value;
        if (value)
            json_object_set(recipe, overriding_keys[i], value);
    }
    return recipe;
}

/* Gives the child the track's analysis for these settings, or what it needs to derive one. */
static bool add_track(wb_design_task *design, const char *role, const char *id, json_t *settings,
                      wb_error *error) {
    wb_task *task = &design->task;
    bool wants_melody =
        wb_recipe_mentions_source(json_object_get(design->arguments, "flat_recipe"), WB_ON_MELODY);
    if (wants_melody && !wb_ask_for_melody(task->store, id, settings, error))
        return false;
    json_t *plan = wb_plan_stored_analysis(task, role, id, settings, error);
    if (!plan && error->kind == WB_ERROR_NOT_FOUND) {
        bool analysis_is_dated;
        if (wb_add_current_features(design->service, task, role, id, &analysis_is_dated, error))
            plan = wb_plan_analysis(task, role, id, settings, analysis_is_dated, error);
    }
    if (!plan)
        return false;
    json_object_set_new(design->arguments, role, plan);
    return true;
}

/* A script that is still being written, and so is not worth storing. */
static bool add_script_text(wb_task *task, const wb_json *script_text, json_t *flat) {
    const char *text = wb_json_text(script_text, NULL);
    if (script_text->reader->failed)
        return false;
    json_object_set_new(flat, "script", json_string("script_text"));
    char *path = wb_task_input_path(task, "script");
    bool ok = wb_write_scratch_file(path, text, strlen(text), script_text->reader->error);
    free(path);
    return ok;
}

static bool add_attachments(wb_task *task, const wb_json *body, const wb_recipe_inputs *inputs, json_t *flat,
                            wb_error *error) {
    if (inputs->midi && !wb_task_add_input(task, "midi", inputs->midi, error))
        return false;
    wb_json script_text = wb_json_member(body, "script_text");
    if (script_text.value)
        return add_script_text(task, &script_text, flat);
    if (inputs->script)
        return wb_task_add_input(task, "script", inputs->script, error);
    return true;
}

bool wb_design_task_begin(wb_design_task *design, wb_service *service, wb_requester *requester, json_t *body,
                          const char *const *extra_keys, wb_error *error) {
    json_t *arguments = wb_json_pack("{sf}", "cpu_seconds", DESIGN_CPU_SECONDS);
    *design = (wb_design_task){.service = service, .arguments = arguments};
    wb_json_reader reader = {.error = error};
    wb_json root = wb_json_root(body, &reader);
    check_body_keys(&root, extra_keys);
    const char *track = wb_json_text(&root, "track");
    long long seed = wb_json_whole_or(&root, "seed", 0, WB_LARGEST_SEED, NOT_GIVEN);
    int difficulty = wb_json_choice_or(&root, "difficulty", wb_difficulty_names, NOT_GIVEN);
    json_t *own = read_own_recipe(service->store, &root);
    json_object_set_new(arguments, "own_recipe", own);
    if (reader.failed)
        return false;

    json_t *flat = wb_flatten_from_store(service->store, own, error);
    if (!flat)
        return false;
    json_object_set_new(arguments, "flat_recipe", flat);
    wb_recipe_inputs inputs;
    if (!wb_recipe_read_inputs(flat, &inputs, error))
        return false;
    json_object_set_new(arguments, "seed", json_integer(seed == NOT_GIVEN ? inputs.seed : seed));
    json_object_set_new(arguments, "difficulty",
                        json_integer(difficulty == NOT_GIVEN ? inputs.difficulty : difficulty));

    json_t *settings = wb_analysis_settings(flat);
    bool ok = wb_task_begin(&design->task, service->store, error) &&
              add_track(design, "track", track, settings, error) &&
              add_attachments(&design->task, &root, &inputs, flat, error);
    design->task.requester = requester;
    json_decref(settings);
    return ok;
}

bool wb_design_task_add_mix(wb_design_task *design, const char *id, wb_error *error) {
    json_t *settings = wb_analysis_settings(json_object_get(design->arguments, "flat_recipe"));
    /* These are times in the old mix. */
    json_object_del(json_object_get(settings, "tempo"), "offset");
    json_object_del(json_object_get(settings, "tempo"), "changes");
    bool ok = add_track(design, "mix", id, settings, error);
    json_decref(settings);
    return ok;
}

/* What the child may take from the server's cache, or leave for it. */
typedef struct {
    const char *file_name;
    char key[WB_HASH_SIZE];
} cache_item;

/* `source` says all that the item depends on. */
static cache_item name_item(const char *file_name, const char *kind, const json_t *source) {
    cache_item item = {.file_name = file_name};
    wb_buffer text = {0};
    wb_append_text(&text, kind);
    wb_json_write_line(source, &text);
    wb_hash_bytes(text.items, text.count, item.key);
    WB_CLEAR(&text);
    return item;
}

/* A plan with no steps gives the analysis that it starts from. Returns how many items there are. */
static size_t name_cache_items(const json_t *plan, cache_item items[MOST_CACHE_ITEMS]) {
    const json_t *start = json_object_get(plan, "start");
    if (!wb_plan_has_steps(plan)) {
        items[0] = name_item("track" WB_PACKED_SUFFIX, "analysis", start);
        return 1;
    }
    items[0] = name_item("track" WB_PACKED_SUFFIX, "analysis", plan);
    items[1] = name_item("track" WB_PACKED_START_SUFFIX, "analysis", start);
    items[2] = name_item("track" WB_PACKED_BEATS_SUFFIX, "beats", start);
    return MOST_CACHE_ITEMS;
}

static bool offer_cached_analysis(const wb_design_task *design, const cache_item *item, wb_error *error) {
    wb_buffer packed = {0};
    if (!wb_find_cached_analysis(&design->service->analyses, item->key, &packed))
        return true;
    char *path = wb_task_input_path(&design->task, item->file_name);
    bool ok = wb_write_scratch_file(path, packed.items, packed.count, error);
    free(path);
    WB_CLEAR(&packed);
    return ok;
}

/* Even a child that has failed may have left one, and the designer's next try needs it. */
static void cache_new_analysis(const wb_design_task *design, const cache_item *item) {
    char *path = wb_format("%s/%s", design->task.folder, item->file_name);
    wb_buffer packed = {0};
    wb_error ignored;
    if (wb_read_file(path, WB_MOST_PACKED_BYTES, &packed, &ignored))
        wb_cache_analysis(&design->service->analyses, item->key, packed);
    free(path);
}

json_t *wb_design_task_run(wb_design_task *design, const char *kind, wb_error *error) {
    cache_item items[MOST_CACHE_ITEMS];
    size_t item_count = name_cache_items(json_object_get(design->arguments, "track"), items);
    for (size_t i = 0; i < item_count; i++)
        if (!offer_cached_analysis(design, &items[i], error))
            return NULL;
    wb_slots *slots = &design->service->slots;
    wb_slot_kind slot = strcmp(kind, "save") == 0 ? WB_SLOT_SAVE : WB_SLOT_PREVIEW;
    if (!wb_take_slot(slots, slot, design->task.requester, error))
        return NULL;
    json_object_set_new(design->arguments, "kind", json_string(kind));
    json_t *answer = wb_task_run(&design->task, json_incref(design->arguments), error);
    wb_release_slot(slots, slot);
    for (size_t i = 0; i < item_count; i++)
        cache_new_analysis(design, &items[i]);
    return answer;
}

void wb_design_task_end(wb_design_task *design) {
    wb_task_end(&design->task);
    json_decref(design->arguments);
}

/* Runs the task, keeps the analysis that it used, and returns the record of the revision for the store. */
static json_t *generate_draft(wb_design_task *design, json_t *body, wb_error *error) {
    json_t *answer = wb_design_task_run(design, "save", error);
    if (!answer)
        return NULL;
    bool is_fair = json_is_true(json_object_get(answer, "fair"));
    json_decref(answer);
    const char *track = json_string_value(json_object_get(body, "track"));
    if (!wb_keep_derived_analyses(&design->task, track, json_object_get(design->arguments, "track"), error))
        return NULL;
    const json_t *flat = json_object_get(design->arguments, "flat_recipe");
    return wb_json_pack("{ss sO sO sb sO* sO* sO*}", "track", track, "seed",
                        json_object_get(design->arguments, "seed"), "recipe",
                        json_object_get(design->arguments, "own_recipe"), "fair", is_fair, "note",
                        json_object_get(body, "note"), "midi", json_object_get(flat, "midi"), "script",
                        json_object_get(flat, "script"));
}

json_t *wb_save_level(wb_service *service, wb_requester *requester, const wb_level_change *change,
                      json_t *body, wb_error *error) {
    const json_t *note = json_object_get(body, "note");
    if (note && (!json_is_string(note) || json_string_length(note) > MOST_NOTE_BYTES)) {
        wb_error_set(error, WB_ERROR_INPUT, "note: must be text of at most %d bytes", MOST_NOTE_BYTES);
        return NULL;
    }
    if (!wb_store_check_change(service->store, change, error))
        return NULL;
    wb_design_task design;
    json_t *draft = NULL;
    json_t *revision = NULL;
    if (wb_design_task_begin(&design, service, requester, body, NULL, error))
        draft = generate_draft(&design, body, error);
    if (draft)
        revision = wb_store_add_revision(service->store, change, draft, design.task.outputs, error);
    json_decref(draft);
    wb_design_task_end(&design);
    return revision;
}
