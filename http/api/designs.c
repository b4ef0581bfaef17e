/* The routes that take a design: to save, preview, check, edit or merge it, or move it to a new mix. */
#include "http/jobs/designs.h"

#include "base/json_write.h"
#include "generator/compare/compare.h"
#include "generator/edit/edit.h"
#include "generator/recipe/rules.h"
#include "http/api/api.h"
#include "http/conditions.h"
#include "http/jobs/stored_recipes.h"

bool wb_put_level(wb_exchange *exchange) {
    wb_level_change change;
    if (!wb_read_level_change(exchange, &change))
        return false;
    json_t *revision =
        wb_save_level(exchange->service, &exchange->requester, &change, exchange->json, &exchange->error);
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

/* Returns the "recipe" that carries a design's edits onto the mix, and "notes" on it. */
static json_t *carry_to_mix(wb_exchange *exchange, json_t *body, const char *mix) {
    static const char *const extra_keys[] = {"mix", "script_text", NULL};
    wb_error *error = &exchange->error;
    wb_design_task design;
    json_t *moved = NULL;
    if (wb_design_task_begin(&design, exchange->service, &exchange->requester, body, extra_keys, error) &&
        wb_design_task_add_mix(&design, mix, error))
        moved = wb_design_task_run(&design, "remix", error);
    wb_design_task_end(&design);
    return moved;
}

bool wb_post_carry(wb_exchange *exchange) {
    wb_json_reader reader = {.error = &exchange->error};
    wb_json body = wb_json_root(exchange->json, &reader);
    const char *mix = wb_json_text(&body, "mix");
    return !reader.failed &&
           wb_respond_json(exchange, MHD_HTTP_OK, carry_to_mix(exchange, exchange->json, mix));
}

/* Returns the new revision, with the notes. */
static json_t *save_on_mix(wb_exchange *exchange, const json_t *revision, const char *mix) {
    wb_level_change change;
    if (!wb_read_level_change(exchange, &change) ||
        !wb_store_check_change(exchange->service->store, &change, &exchange->error))
        return NULL;
    json_t *design =
        wb_json_pack("{sO sO sO}", "track", json_object_get(revision, "track"), "seed",
                     json_object_get(revision, "seed"), "recipe", json_object_get(revision, "recipe"));
    json_t *moved = carry_to_mix(exchange, design, mix);
    json_decref(design);
    if (!moved)
        return NULL;
    /* Even with no If-Match, a revision that is saved meanwhile must not be passed over. */
    if (change.expected == WB_EXPECT_ANYTHING || change.expected == WB_EXPECT_SOMETHING)
        change.expected = json_integer_value(json_object_get(revision, "revision"));
    json_t *body = wb_json_pack("{ss sO sO? ss}", "track", mix, "seed", json_object_get(revision, "seed"),
                                "recipe", json_object_get(moved, "recipe"), "note", "New mix");
    json_t *saved = wb_save_level(exchange->service, &exchange->requester, &change, body, &exchange->error);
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

/* The child cannot reach the store, so it is given a recipe that it needs, flattened. `name` may be NULL. */
static bool add_base(wb_exchange *exchange, wb_design_task *design, const char *key, const char *name) {
    if (!name)
        return true;
    json_t *bare = wb_json_pack("{ss}", "extends", name);
    json_t *flat = wb_flatten_from_store(exchange->service->store, bare, &exchange->error);
    json_decref(bare);
    return json_object_set_new(design->arguments, key, flat) == 0;
}

static bool respond_with_preview(wb_exchange *exchange, wb_design_task *design) {
    wb_json_reader reader = {.error = &exchange->error};
    wb_json body = wb_json_root(exchange->json, &reader);
    wb_json_text_or(&body, "known_series", "");
    if (reader.failed)
        return false;
    json_object_set(design->arguments, "known_series", json_object_get(exchange->json, "known_series"));
    json_object_set(design->arguments, "analysis", json_object_get(exchange->json, "analysis"));
    json_object_set(design->arguments, "editor", json_object_get(exchange->json, "editor"));
    const json_t *extends = json_object_get(json_object_get(design->arguments, "own_recipe"), "extends");
    if (json_is_true(json_object_get(exchange->json, "editor")) &&
        !add_base(exchange, design, "inherited", json_string_value(extends)))
        return false;
    json_t *answer = wb_design_task_run(design, "preview", &exchange->error);
    if (!answer)
        return false;
    json_decref(answer);
    return wb_respond_file(exchange, wb_task_open_output(&design->task, "preview"), "application/json", NULL);
}

bool wb_post_preview(wb_exchange *exchange) {
    static const char *const extra_keys[] = {"difficulty",   "analysis",    "editor",
                                             "known_series", "script_text", NULL};
    wb_design_task design;
    bool ok = wb_design_task_begin(&design, exchange->service, &exchange->requester, exchange->json,
                                   extra_keys, &exchange->error) &&
              respond_with_preview(exchange, &design);
    wb_design_task_end(&design);
    return ok;
}

static bool respond_with_edit(wb_exchange *exchange, json_t *edit, const char *const *extra_keys) {
    wb_design_task design;
    json_t *answer = NULL;
    if (wb_design_task_begin(&design, exchange->service, &exchange->requester, exchange->json, extra_keys,
                             &exchange->error) &&
        add_base(exchange, &design, "new_base", wb_edit_switches_to(edit))) {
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

bool wb_post_check(wb_exchange *exchange) {
    static const char *const extra_keys[] = {"script_text", NULL};
    wb_design_task design;
    json_t *answer = NULL;
    if (wb_design_task_begin(&design, exchange->service, &exchange->requester, exchange->json, extra_keys,
                             &exchange->error)) {
        /* An editor checks while its designer looks, and the next preview is what the designer waits for. */
        json_object_set_new(design.arguments, "can_wait", json_true());
        answer = wb_design_task_run(&design, "check", &exchange->error);
    }
    wb_design_task_end(&design);
    return wb_respond_json(exchange, MHD_HTTP_OK, answer);
}

static json_t *read_version(const wb_json *body, const char *key) {
    wb_json design = wb_json_member(body, key);
    if (wb_json_require(&design) && wb_json_is_object(&design))
        WB_CHECK_KEYS(&design, "track", "seed", "recipe", "script");
    return design.value;
}

bool wb_post_merge(wb_exchange *exchange) {
    wb_json_reader reader = {.error = &exchange->error};
    wb_json body = wb_json_root(exchange->json, &reader);
    WB_CHECK_KEYS(&body, "base", "mine", "theirs", "take_theirs", "keep_both");
    wb_versions designs;
    designs.base = read_version(&body, "base");
    designs.mine = read_version(&body, "mine");
    designs.theirs = read_version(&body, "theirs");
    wb_json take_theirs = wb_json_member(&body, "take_theirs");
    wb_json_length(&take_theirs, WB_MOST_SPAWNS);
    wb_json keep_both = wb_json_member(&body, "keep_both");
    wb_json_length(&keep_both, WB_MOST_SPAWNS);
    wb_merge_choices choices = {take_theirs.value, keep_both.value};
    return !reader.failed && wb_respond_json(exchange, MHD_HTTP_OK, wb_merge_designs(designs, choices));
}
