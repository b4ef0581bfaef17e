#include "http/work/designs.h"

#include <string.h>

#include "base/json_write.h"
#include "generator/recipe/layers.h"
#include "generator/recipe/recipe.h"
#include "host/system/file.h"
#include "host/system/process.h"

#define CPU_SECONDS 120.0

enum { LONGEST_WAIT_SECONDS = 20, MOST_NOTE_BYTES = 1000 };

typedef struct {
    wb_service *service;
    const char *name; /* of a recipe that is not stored yet, or NULL */
    const json_t *recipe;
} shelf;

json_t *wb_find_stored_recipe(wb_service *service, const char *name, wb_error *error) {
    char *bare = wb_copy_text(name), *at = strchr(bare, '@'), *end = "";
    long long version = at ? strtoll(at + 1, &end, 10) : 0;
    if (at)
        *at = '\0', version = *end || version < 1 ? -1 : version;
    json_t *stored = wb_store_recipe(service->store, bare, version, error);
    free(bare);
    return stored;
}

static char *locate(const char *from, const char *name) {
    (void)from;
    return wb_copy_text(name);
}

static bool read_stored(void *context, const char *name, wb_buffer *text, wb_error *error) {
    const shelf *self = context;
    json_t *stored = self->name && !strcmp(name, self->name)
                         ? wb_json_pack("{sO}", "recipe", self->recipe)
                         : wb_find_stored_recipe(self->service, name, error);
    if (stored)
        wb_json_write_line(json_object_get(stored, "recipe"), text);
    else if (error->kind == WB_ERROR_NOT_FOUND)
        wb_error_set(error, WB_ERROR_INPUT,
                     "there is no recipe \"%.80s\"; here a recipe can extend only a built-in or a stored one",
                     name);
    json_decref(stored);
    return stored != NULL;
}

static bool check_file(wb_service *service, const json_t *flat, const char *key, wb_error *error) {
    const char *id = json_string_value(json_object_get(flat, key));
    return !id || wb_store_has_file(service->store, id, error) ||
           (error->kind == WB_ERROR_NOT_FOUND &&
            wb_fail(error, "\"%s\" must be the id that POST /v1/files gave for it", key));
}

static json_t *flatten(shelf *self, json_t *recipe, wb_error *error) {
    if (json_dumpb(recipe, NULL, 0, JSON_COMPACT | JSON_REAL_PRECISION(15)) > WB_MOST_RECIPE_BYTES &&
        !wb_fail_as(error, WB_ERROR_LIMIT, "the recipe is larger than the limit of 4 MiB"))
        return NULL;
    json_t *flat = wb_flatten_recipe(recipe, NULL, &(wb_recipe_source){locate, read_stored, self}, error);
    if (flat && check_file(self->service, flat, "midi", error) &&
        check_file(self->service, flat, "script", error))
        return flat;
    json_decref(flat);
    return NULL;
}

bool wb_check_stored_recipe(wb_service *service, const char *name, json_t *recipe, wb_error *error) {
    json_t *flat = flatten(&(shelf){service, name, recipe}, recipe, error);
    json_decref(flat);
    return flat != NULL;
}

/* The body's recipe, with its tempo and attachments written into it. */
static json_t *own_recipe(const wb_json *body) {
    wb_json given = wb_json_member(body, "recipe");
    json_t *own = json_is_object(given.value)
                      ? json_deep_copy(given.value)
                      : wb_json_pack("{ss}", "extends", wb_json_text_or(&given, NULL, WB_DEFAULT_RECIPE));
    const char *extends = json_string_value(json_object_get(own, "extends"));
    if (extends && wb_built_in_version(extends))
        json_object_set_new(own, "extends", json_string(wb_built_in_version(extends)));
    for (const char *const *key = (const char *[]){"tempo", "midi", "script", NULL}; *key; key++)
        if (wb_json_member(body, *key).value)
            json_object_set(own, *key, json_object_get(body->value, *key));
    return own;
}

bool wb_give_track(wb_task *task, const char *name, const char *id, wb_error *error) {
    bool ok = true;
    for (const char *const *part = (const char *[]){"analysis", "features", NULL}; ok && *part; part++) {
        char blob[WB_HASH_SIZE], *file = wb_format("%s.%s", name, *part);
        ok =
            wb_store_track_part(task->store, id, *part, blob, error) && wb_task_give(task, file, blob, error);
        free(file);
    }
    return ok;
}

/* A script that is still being written, and so is not worth storing. */
static bool give_script_text(wb_task *task, const wb_json *place, json_t *flat) {
    const char *text = wb_json_text(place, NULL);
    char *path = wb_format("%s/in/script", task->folder);
    bool ok = !place->reader->failed && wb_write_file(path, text, strlen(text), place->reader->error);
    json_object_set_new(flat, "script", json_string("script_text"));
    free(path);
    return ok;
}

json_t *wb_brief_task(wb_service *service, json_t *body, const char *const *more_keys, wb_task *task,
                      wb_error *error) {
    const char *keys[16] = {"track", "seed", "recipe", "tempo", "midi", "script"};
    for (size_t count = 6; *more_keys;)
        keys[count++] = *more_keys++;
    wb_json_reader reader = {.error = error};
    wb_json root = wb_json_root(body, &reader);
    wb_check_keys(&root, keys);
    const char *track = wb_json_text(&root, "track");
    long long seed = wb_json_whole_or(&root, "seed", 0, WB_LARGEST_SEED, -1);
    int difficulty = wb_json_choice_or(&root, "difficulty", wb_difficulty_names, -1);
    json_t *own = own_recipe(&root),
           *flat = reader.failed ? NULL : flatten(&(shelf){.service = service}, own, error), *orders = NULL;
    wb_json script_text = wb_json_member(&root, "script_text");
    wb_recipe_inputs inputs;
    *task = (wb_task){0};
    if (flat && wb_recipe_read_inputs(flat, &inputs, error) && wb_task_begin(task, service->store, error) &&
        wb_give_track(task, "track", track, error) &&
        (!inputs.midi || wb_task_give(task, "midi", inputs.midi, error)) &&
        (script_text.value ? give_script_text(task, &script_text, flat)
                           : !inputs.script || wb_task_give(task, "script", inputs.script, error)))
        orders = wb_json_pack("{sO sO sI si sf}", "own", own, "flat", flat, "seed",
                              (json_int_t)(seed < 0 ? inputs.seed : seed), "difficulty",
                              difficulty < 0 ? inputs.difficulty : difficulty, "cpu_seconds", CPU_SECONDS);
    json_decref(own);
    json_decref(flat);
    return orders;
}

json_t *wb_run_design(wb_service *service, wb_task *task, const char *kind, json_t *orders, wb_error *error) {
    if (!wb_wait_for(&service->composers, LONGEST_WAIT_SECONDS) &&
        !wb_fail_as(error, WB_ERROR_BUSY, "too many levels are being made; try again"))
        return NULL;
    json_object_set_new(orders, "kind", json_string(kind));
    json_t *answer = wb_task_run(task, json_incref(orders), error);
    sem_post(&service->composers);
    return answer;
}

json_t *wb_save_level(wb_service *service, const char *name, long long expected, const char *author,
                      json_t *body, wb_error *error) {
    json_t *note = json_object_get(body, "note"), *revision = NULL;
    if (note && (!json_is_string(note) || json_string_length(note) > MOST_NOTE_BYTES) &&
        !wb_fail(error, "note: must be text of at most %d bytes", MOST_NOTE_BYTES))
        return NULL;
    wb_task task;
    json_t *orders = wb_brief_task(service, body, (const char *[]){NULL}, &task, error);
    json_t *answer = orders ? wb_run_design(service, &task, "save", orders, error) : NULL;
    if (answer) {
        json_t *draft =
            wb_json_pack("{sO sO sO sb ss* sO*}", "track", json_object_get(body, "track"), "seed",
                         json_object_get(orders, "seed"), "recipe", json_object_get(orders, "own"), "fair",
                         json_is_true(json_object_get(answer, "fair")), "author", author, "note", note);
        revision = wb_store_add_revision(service->store, name, expected, draft, task.results, error);
        json_decref(draft);
    }
    json_decref(orders);
    json_decref(answer);
    wb_task_end(&task);
    return revision;
}
