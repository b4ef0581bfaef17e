/* The routes that generate: saving a level, moving it to a new mix, previewing and editing. */
#include "http/jobs/designs.h"

#include <fcntl.h>

#include "base/json_write.h"
#include "generator/edit/edit.h"
#include "generator/recipe/rules.h"
#include "http/api/api.h"
#include "http/jobs/stored_recipes.h"

static json_t *save(wb_exchange *exchange, long long expected, json_t *body) {
    const char *author = *exchange->user ? exchange->user : NULL;
    return wb_save_level(exchange->service, exchange->path_values[0], expected, author, body,
                         &exchange->error);
}

bool wb_put_level(wb_exchange *exchange) {
    json_t *revision = save(exchange, wb_expected_version(exchange), exchange->json);
    return wb_respond_versioned(exchange, MHD_HTTP_CREATED, revision, "revision");
}

static json_t *newest_revision(wb_store *store, const char *name, wb_error *error) {
    json_t *level = wb_store_level(store, name, error);
    if (!level)
        return NULL;
    long long number = json_integer_value(json_object_get(level, "revision"));
    json_decref(level);
    return wb_store_revision(store, name, number, error);
}

/* Returns the "recipe" that carries the revision's edits onto the mix, and "notes" on it. */
static json_t *move_recipe(wb_exchange *exchange, const json_t *revision, const char *mix) {
    wb_error *error = &exchange->error;
    json_t *body =
        wb_json_pack("{sO sO sO}", "track", json_object_get(revision, "track"), "seed",
                     json_object_get(revision, "seed"), "recipe", json_object_get(revision, "recipe"));
    wb_design_task design;
    json_t *moved = NULL;
    if (wb_design_task_begin(&design, exchange->service, body, NULL, error) &&
        wb_design_task_add_mix(&design, mix, error))
        moved = wb_design_task_run(&design, "remix", error);
    wb_design_task_end(&design);
    json_decref(body);
    return moved;
}

/* Returns the new revision, with the notes. */
static json_t *save_on_mix(wb_exchange *exchange, const json_t *revision, const char *mix) {
    json_t *moved = move_recipe(exchange, revision, mix);
    if (!moved)
        return NULL;
    /* Even with no If-Match, a revision that is saved meanwhile must not be passed over. */
    long long expected = wb_expected_version(exchange);
    if (expected == WB_EXPECT_ANYTHING || expected == WB_EXPECT_SOMETHING)
        expected = json_integer_value(json_object_get(revision, "revision"));
    json_t *body = wb_json_pack("{ss sO sO? ss}", "track", mix, "seed", json_object_get(revision, "seed"),
                                "recipe", json_object_get(moved, "recipe"), "note", "New mix");
    json_t *saved = save(exchange, expected, body);
    if (saved)
        json_object_set(saved, "notes", json_object_get(moved, "notes"));
    json_decref(body);
    json_decref(moved);
    return saved;
}

bool wb_post_remix(wb_exchange *exchange) {
    wb_json_reader reader = {.error = &exchange->error};
    wb_json body = wb_json_root(exchange->json, &reader);
    WB_CHECK_KEYS(&body, "track");
    const char *mix = wb_json_text(&body, "track");
    if (reader.failed)
        return false;
    json_t *revision = newest_revision(exchange->service->store, exchange->path_values[0], &exchange->error);
    if (!revision)
        return false;
    json_t *saved = save_on_mix(exchange, revision, mix);
    json_decref(revision);
    return wb_respond_versioned(exchange, MHD_HTTP_CREATED, saved, "revision");
}

static bool respond_with_preview(wb_exchange *exchange, wb_design_task *design) {
    bool wants_analysis = json_is_true(json_object_get(exchange->json, "analysis"));
    json_object_set_new(design->arguments, "analysis", json_boolean(wants_analysis));
    json_t *answer = wb_design_task_run(design, "preview", &exchange->error);
    if (!answer)
        return false;
    json_decref(answer);
    char *path = wb_format("%s/preview", design->task.outputs);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    bool ok = wb_respond_file(exchange, file, "application/json", NULL);
    free(path);
    return ok;
}

bool wb_post_preview(wb_exchange *exchange) {
    static const char *const extra_keys[] = {"difficulty", "analysis", "script_text", NULL};
    wb_design_task design;
    bool ok =
        wb_design_task_begin(&design, exchange->service, exchange->json, extra_keys, &exchange->error) &&
        respond_with_preview(exchange, &design);
    wb_design_task_end(&design);
    return ok;
}

/* The child cannot reach the store, so it is given the recipe that an edit switches to. */
static bool add_new_base(wb_exchange *exchange, const json_t *edit, wb_design_task *design) {
    const char *name = wb_edit_switches_to(edit);
    if (!name)
        return true;
    json_t *bare = wb_json_pack("{ss}", "extends", name);
    json_t *flat = wb_flatten_from_store(exchange->service->store, bare, &exchange->error);
    json_decref(bare);
    return json_object_set_new(design->arguments, "new_base", flat) == 0;
}

static bool respond_with_edit(wb_exchange *exchange, json_t *edit, const char *const *extra_keys) {
    wb_design_task design;
    json_t *answer = NULL;
    if (wb_design_task_begin(&design, exchange->service, exchange->json, extra_keys, &exchange->error) &&
        add_new_base(exchange, edit, &design)) {
        json_object_set(design.arguments, "edit", edit);
        answer = wb_design_task_run(&design, "edit", &exchange->error);
    }
    wb_design_task_end(&design);
    return wb_respond_json(exchange, MHD_HTTP_OK, answer);
}

bool wb_post_edit(wb_exchange *exchange) {
    static const char *const extra_keys[] = {"edit", "difficulty", "script_text", NULL};
    wb_json_reader reader = {.error = &exchange->error};
    wb_json body = wb_json_root(exchange->json, &reader);
    wb_json edit = wb_json_member(&body, "edit");
    if (!wb_json_require(&edit) || !wb_json_is_object(&edit))
        return false;
    return respond_with_edit(exchange, edit.value, extra_keys);
}

bool wb_post_lock(wb_exchange *exchange) {
    static const char *const extra_keys[] = {"name", "from", "to", "script_text", NULL};
    const json_t *body = exchange->json;
    json_t *name = json_object_get(body, "name");
    json_t *edit =
        wb_json_pack("{ss so sO* sO*}", "action", "lock", "name",
                     name && !json_is_null(name) ? json_incref(name) : json_string(WB_USUAL_LOCK_NAME),
                     "from", json_object_get(body, "from"), "to", json_object_get(body, "to"));
    bool ok = respond_with_edit(exchange, edit, extra_keys);
    json_decref(edit);
    return ok;
}
