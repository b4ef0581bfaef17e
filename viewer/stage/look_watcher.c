#include "viewer/stage/look_watcher.h"

#include <stdio.h>

#include "base/json_read.h"
#include "host/system/file.h"
#include "host/system/file_stamp.h"
#include "viewer/look/built_in.h"
#include "viewer/look/fields.h"

struct wb_look_watcher {
    wb_stage *stage;
    char *chosen;
    char *last_file; /* the last choice that was not built in, or NULL */
    bool is_newly_chosen;

    wb_texts files;
    uint64_t loaded_stamp;
    wb_file_poll poll;

    bool has_problem;
    wb_error problem;
};

static bool load_chosen(wb_look_watcher *watcher, wb_error *error) {
    uint64_t stamp_before = wb_stamp_files(&watcher->files);
    wb_texts files = {0};
    wb_look *look = wb_look_load(watcher->chosen, &files, error);

    /* If a file changed while it was being read, the stamp is made to differ, which causes another load. */
    watcher->loaded_stamp = wb_stamp_files(&files);
    if (wb_stamp_files(&watcher->files) != stamp_before)
        watcher->loaded_stamp++;
    wb_texts_free(&watcher->files);
    watcher->files = files;
    watcher->is_newly_chosen = false;
    return look && wb_stage_set_look(watcher->stage, look, error);
}

wb_look_watcher *wb_look_watcher_open(wb_stage *stage, const char *look, wb_error *error) {
    wb_look_watcher *watcher = WB_NEW(wb_look_watcher, 1);
    watcher->stage = stage;
    wb_look_watcher_choose(watcher, look);
    if (!load_chosen(watcher, error)) {
        wb_look_watcher_close(watcher);
        return NULL;
    }
    return watcher;
}

void wb_look_watcher_close(wb_look_watcher *watcher) {
    if (!watcher)
        return;
    wb_texts_free(&watcher->files);
    free(watcher->chosen);
    free(watcher->last_file);
    free(watcher);
}

static void replace_text(char **text, const char *new_text) {
    char *copy = wb_copy_text(new_text);
    free(*text);
    *text = copy;
}

void wb_look_watcher_choose(wb_look_watcher *watcher, const char *look) {
    replace_text(&watcher->chosen, look ? look : WB_USUAL_LOOK);
    if (wb_name_index(watcher->chosen, wb_built_in_look_names) < 0)
        replace_text(&watcher->last_file, watcher->chosen);
    watcher->is_newly_chosen = true;
}

void wb_look_watcher_choose_next(wb_look_watcher *watcher) {
    int index = wb_name_index(watcher->chosen, wb_built_in_look_names); /* -1 for a file */
    const char *next = wb_built_in_look_names[index + 1];
    if (!next)
        next = watcher->last_file ? watcher->last_file : wb_built_in_look_names[0];
    wb_look_watcher_choose(watcher, next);
}

const char *wb_look_watcher_chosen(const wb_look_watcher *watcher) {
    return watcher->chosen;
}

const char *wb_look_watcher_last_file(const wb_look_watcher *watcher) {
    return watcher->last_file;
}

static bool has_key_of_looks_alone(const json_t *json) {
    static const char *const also_in_recipes[] = {"$schema", "format", "version", "extends", NULL};
    for (const wb_look_key *key = wb_look_group->keys; key->name; key++)
        if (json_object_get(json, key->name) && wb_name_index(key->name, also_in_recipes) < 0)
            return true;
    return false;
}

/* One that is written by hand may not say its format, and then it is known by what no recipe has. */
static bool is_look_json(const json_t *json) {
    const char *format = json_string_value(json_object_get(json, "format"));
    if (format)
        return strcmp(format, WB_LOOK_FORMAT) == 0;
    const char *extends = json_string_value(json_object_get(json, "extends"));
    if (extends && (wb_built_in_look_text(extends) || wb_is_shader_path(extends)))
        return true;
    return has_key_of_looks_alone(json);
}

/* A look that is not valid JSON still counts, so that its mistake is reported as a look's. */
static bool holds_look(const char *path) {
    wb_error ignored;
    wb_buffer text;
    if (!wb_read_file(path, WB_MOST_LOOK_BYTES, &text, &ignored))
        return false;
    json_t *json = wb_json_parse(text.items, text.count, &ignored);
    bool is_look = json ? is_look_json(json) : strstr(text.items, "\"" WB_LOOK_FORMAT "\"") != NULL;
    json_decref(json);
    WB_CLEAR(&text);
    return is_look;
}

bool wb_look_watcher_take_file(wb_look_watcher *watcher, const char *path) {
    bool is_look = wb_is_shader_path(path) || (wb_has_suffix(path, ".json") && holds_look(path));
    if (is_look)
        wb_look_watcher_choose(watcher, path);
    return is_look;
}

static bool have_files_changed(wb_look_watcher *watcher) {
    if (!wb_is_poll_due(&watcher->poll))
        return false;
    uint64_t stamp = wb_stamp_files(&watcher->files);
    bool is_quiet = wb_record_poll(&watcher->poll, stamp);
    return is_quiet && stamp != watcher->loaded_stamp;
}

const char *wb_look_watcher_poll(wb_look_watcher *watcher) {
    if (!watcher->is_newly_chosen && !have_files_changed(watcher))
        return NULL;
    watcher->has_problem = !load_chosen(watcher, &watcher->problem);
    if (!watcher->has_problem)
        return watcher->chosen;
    fprintf(stderr, "warpbeat: %s\n", watcher->problem.message);
    return NULL;
}

const char *wb_look_watcher_problem(const wb_look_watcher *watcher) {
    return watcher->has_problem ? watcher->problem.message : NULL;
}
