/* /v1/levels, for designers. */
#include <fcntl.h>

#include "base/json_write.h"
#include "generator/recipe/rules.h"
#include "http/api/api.h"
#include "http/work/designs.h"

static json_t *save(wb_exchange *exchange, long long expected, json_t *body) {
    return wb_save_level(exchange->service, exchange->values[0], expected,
                         *exchange->user ? exchange->user : NULL, body, &exchange->error);
}

bool wb_put_level(wb_exchange *exchange) {
    return wb_respond_versioned(exchange, MHD_HTTP_CREATED,
                                save(exchange, wb_expected_version(exchange), exchange->json), "revision");
}

bool wb_get_levels(wb_exchange *exchange) {
    wb_page page;
    return wb_read_page(exchange, &page) &&
           wb_respond_page(exchange, "levels",
                           wb_store_levels(exchange->service->store, page, &exchange->error), page.limit,
                           "name");
}

static bool respond_with_level(wb_exchange *exchange, const char *name) {
    return wb_respond_versioned(exchange, MHD_HTTP_OK,
                                wb_store_level(exchange->service->store, name, &exchange->error), "revision");
}

bool wb_get_level(wb_exchange *exchange) {
    return respond_with_level(exchange, exchange->values[0]);
}

bool wb_patch_level(wb_exchange *exchange) {
    wb_json_reader reader = {.error = &exchange->error};
    wb_json body = wb_json_root(exchange->json, &reader);
    WB_CHECK_KEYS(&body, "name");
    const char *name = wb_json_text(&body, "name");
    if (!wb_is_name(name))
        wb_json_fail(&body, WB_NAME_RULE);
    return !reader.failed &&
           wb_store_rename_level(exchange->service->store, exchange->values[0], wb_expected_version(exchange),
                                 name, &exchange->error) &&
           respond_with_level(exchange, name);
}

bool wb_delete_level(wb_exchange *exchange) {
    return wb_store_delete_level(exchange->service->store, exchange->values[0], wb_expected_version(exchange),
                                 &exchange->error) &&
           wb_respond(exchange, MHD_HTTP_NO_CONTENT, NULL, "", 0);
}

bool wb_get_history(wb_exchange *exchange) {
    wb_page page;
    return wb_read_page(exchange, &page) &&
           wb_respond_page(exchange, "revisions",
                           wb_store_history(exchange->service->store, exchange->values[0],
                                            strtoll(page.after, NULL, 10), page.limit, &exchange->error),
                           page.limit, "revision");
}

bool wb_get_revision(wb_exchange *exchange) {
    return wb_respond_json(exchange, MHD_HTTP_OK,
                           wb_store_revision(exchange->service->store, exchange->values[0],
                                             strtoll(exchange->values[1], NULL, 10), &exchange->error));
}

bool wb_post_publish(wb_exchange *exchange) {
    wb_json_reader reader = {.error = &exchange->error};
    wb_json body = wb_json_root(exchange->json, &reader);
    WB_CHECK_KEYS(&body, "revision");
    long long number = wb_json_whole(&body, "revision", 1, 1e15);
    return !reader.failed &&
           wb_store_publish(exchange->service->store, exchange->values[0], wb_expected_version(exchange),
                            number, &exchange->error) &&
           wb_get_level(exchange);
}

bool wb_post_unpublish(wb_exchange *exchange) {
    return wb_store_publish(exchange->service->store, exchange->values[0], wb_expected_version(exchange), 0,
                            &exchange->error) &&
           wb_get_level(exchange);
}

/* The moved recipe and the notes on it. */
static json_t *follow_mix(wb_exchange *exchange, json_t *design, const char *track) {
    wb_task task;
    json_t *orders =
        wb_brief_task(exchange->service, design, (const char *[]){NULL}, &task, &exchange->error);
    json_t *answer = orders && wb_give_track(&task, "mix", track, &exchange->error)
                         ? wb_run_design(exchange->service, &task, "remix", orders, &exchange->error)
                         : NULL;
    json_decref(orders);
    wb_task_end(&task);
    return answer;
}

bool wb_post_remix(wb_exchange *exchange) {
    wb_store *store = exchange->service->store;
    wb_json_reader reader = {.error = &exchange->error};
    wb_json body = wb_json_root(exchange->json, &reader);
    WB_CHECK_KEYS(&body, "track");
    const char *track = wb_json_text(&body, "track");
    json_t *level = reader.failed ? NULL : wb_store_level(store, exchange->values[0], &exchange->error),
           *saved = NULL;
    long long head = json_integer_value(json_object_get(level, "revision")),
              expected = wb_expected_version(exchange);
    json_t *old = level ? wb_store_revision(store, exchange->values[0], head, &exchange->error) : NULL;
    json_t *design = old ? wb_json_pack("{sO sO sO ss}", "track", json_object_get(old, "track"), "seed",
                                        json_object_get(old, "seed"), "recipe",
                                        json_object_get(old, "recipe"), "note", "New mix")
                         : NULL;
    json_t *answer = design ? follow_mix(exchange, design, track) : NULL;
    if (answer) {
        json_object_update_new(
            design, wb_json_pack("{ss sO?}", "track", track, "recipe", json_object_get(answer, "recipe")));
        saved = save(exchange, expected < 0 ? head : expected, design);
        json_object_set(saved, "notes", json_object_get(answer, "notes"));
    }
    json_decref(level);
    json_decref(old);
    json_decref(design);
    json_decref(answer);
    return wb_respond_versioned(exchange, MHD_HTTP_CREATED, saved, "revision");
}

bool wb_post_preview(wb_exchange *exchange) {
    wb_task task;
    json_t *orders = wb_brief_task(exchange->service, exchange->json,
                                   (const char *[]){"difficulty", "analysis", "script_text", NULL}, &task,
                                   &exchange->error);
    json_object_set(orders, "analysis", json_object_get(exchange->json, "analysis"));
    json_t *answer =
        orders ? wb_run_design(exchange->service, &task, "preview", orders, &exchange->error) : NULL;
    char *path = answer ? wb_format("%s/preview", task.results) : NULL;
    bool ok = path && wb_respond_file(exchange, open(path, O_RDONLY | O_CLOEXEC), "application/json", NULL);
    free(path);
    json_decref(orders);
    json_decref(answer);
    wb_task_end(&task);
    return ok;
}

bool wb_post_lock(wb_exchange *exchange) {
    wb_json_reader reader = {.error = &exchange->error};
    wb_json body = wb_json_root(exchange->json, &reader);
    if (!wb_read_when(&body, "from").unit || !wb_read_when(&body, "to").unit)
        wb_json_fail(&body, "a lock needs \"from\" and \"to\"");
    const char *name = wb_checked_name(&body, wb_json_text_or(&body, "name", "locked"));
    if (reader.failed)
        return false;
    wb_task task;
    json_t *orders =
        wb_brief_task(exchange->service, exchange->json,
                      (const char *[]){"name", "from", "to", "script_text", NULL}, &task, &exchange->error);
    json_object_update_new(orders, wb_json_pack("{ss sO sO}", "name", name, "from",
                                                json_object_get(body.value, "from"), "to",
                                                json_object_get(body.value, "to")));
    json_t *answer =
        orders ? wb_run_design(exchange->service, &task, "lock", orders, &exchange->error) : NULL;
    json_decref(orders);
    wb_task_end(&task);
    return wb_respond_json(exchange, MHD_HTTP_OK, answer);
}
