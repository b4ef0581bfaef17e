#include "viewer/inspect/tuner.h"

#include <inttypes.h>
#include <stdio.h>
#include <strings.h>

#include "base/json_write.h"
#include "base/random.h"
#include "viewer/inspect/look_source.h"

/* A look that has been on the stage. */
typedef struct {
    wb_look_source source; /* as it was last read */
    json_t *changes;
} tuned_look;

struct wb_tuner {
    wb_stage *stage;
    json_t *seen; /* the flat JSON of the stage's look. It is held, so that no other can have its address. */
    WB_LIST(tuned_look) looks;
    tuned_look *current;
    wb_texts notes; /* on changes that were dropped, until the next is made */
};

wb_tuner *wb_tuner_create(wb_stage *stage) {
    wb_tuner *tuner = WB_NEW(wb_tuner, 1);
    tuner->stage = stage;
    wb_tuner_follow_stage(tuner);
    return tuner;
}

/* The caller frees it. */
static char *text_of(const json_t *value) {
    wb_buffer text = {0};
    wb_json_write_line(value, &text);
    return text.items;
}

void wb_tuner_destroy(wb_tuner *tuner) {
    WB_EACH (look, &tuner->looks) {
        if (json_object_size(look->changes) > 0) {
            char *values = text_of(look->changes);
            fprintf(stderr, "warpbeat: warning: %s: these values were not saved: %s\n", look->source.name,
                    values);
            free(values);
        }
        json_decref(look->changes);
        wb_look_source_free(&look->source);
    }
    WB_CLEAR(&tuner->looks);
    wb_texts_free(&tuner->notes);
    json_decref(tuner->seen);
    free(tuner);
}

/* 1 is the same as 1.0, and a colour is the same in either case of letters. Either may be NULL. */
static bool are_same_values(const json_t *a, const json_t *b) {
    if (json_is_number(a) && json_is_number(b))
        return json_number_value(a) == json_number_value(b);
    if (json_is_string(a) && json_is_string(b) && json_string_value(a)[0] == '#')
        return strcasecmp(json_string_value(a), json_string_value(b)) == 0;
    if (!json_is_array(a) || !json_is_array(b) || json_array_size(a) != json_array_size(b))
        return json_equal(a, b);
    for (size_t i = 0; i < json_array_size(a); i++)
        if (!are_same_values(json_array_get(a, i), json_array_get(b, i)))
            return false;
    return true;
}

static void see_stage(wb_tuner *tuner) {
    json_decref(tuner->seen);
    tuner->seen = json_incref(wb_stage_look(tuner->stage)->flat_json);
}

/* Puts the look on the stage with these changes, which then replace the current ones. Takes them either way.
 */
static bool apply(wb_tuner *tuner, json_t *changes, wb_error *error) {
    wb_look *look = wb_changed_look(&tuner->current->source, changes, error);
    if (!look || !wb_stage_set_look(tuner->stage, look, error)) {
        json_decref(changes);
        return false;
    }
    json_decref(tuner->current->changes);
    tuner->current->changes = changes;
    see_stage(tuner);
    return true;
}

static bool apply_one(wb_tuner *tuner, const char *name, const json_t *value, wb_error *error) {
    json_t *changes = wb_must(json_copy(tuner->current->changes));
    if (are_same_values(value, wb_source_value(&tuner->current->source, name)))
        json_object_del(changes, name);
    else
        json_object_set_new(changes, name, json_deep_copy(value));
    return apply(tuner, changes, error);
}

static void note_dropped(wb_tuner *tuner, const char *name, const json_t *value, const char *reason) {
    char *text = text_of(value);
    WB_PUSH(&tuner->notes, wb_format("The unsaved value of %s, %s, was dropped: %s.", name, text, reason));
    free(text);
}

/* Whoever edits a value in the file expects to see it, so that beats an unsaved change. */
static void drop_overtaken_changes(wb_tuner *tuner, const wb_look_source *fresh) {
    json_t *changes = tuner->current->changes;
    const char *name;
    json_t *value;
    void *next;
    json_object_foreach_safe(changes, next, name, value) {
        const json_t *in_file = wb_source_value(fresh, name);
        if (are_same_values(in_file, wb_source_value(&tuner->current->source, name)))
            continue;
        if (!are_same_values(in_file, value))
            note_dropped(tuner, name, value,
                         in_file ? "the file has changed it" : "the file no longer has it");
        json_object_del(changes, name);
    }
}

/* All at once if they still work, and otherwise one by one. */
static void apply_again(wb_tuner *tuner) {
    wb_error error;
    json_t *changes = tuner->current->changes;
    if (json_object_size(changes) == 0 || apply(tuner, json_incref(changes), &error))
        return;
    tuner->current->changes = wb_must(json_object());
    const char *name;
    json_t *value;
    json_object_foreach (changes, name, value)
        if (!apply_one(tuner, name, value, &error))
            note_dropped(tuner, name, value, error.message);
    json_decref(changes);
}

static tuned_look *find_or_add_look(wb_tuner *tuner, const char *key) {
    WB_EACH (look, &tuner->looks)
        if (strcmp(look->source.key, key) == 0)
            return look;
    WB_PUSH(&tuner->looks, (tuned_look){.changes = wb_must(json_object())});
    return WB_LAST(&tuner->looks);
}

/* Takes the stage's look as the one that changes are laid over. */
static void adopt_stage_look(wb_tuner *tuner) {
    wb_look_source fresh = wb_look_source_of(wb_stage_look(tuner->stage));
    if (tuner->current && strcmp(tuner->current->source.key, fresh.key) != 0)
        wb_texts_free(&tuner->notes);
    tuner->current = find_or_add_look(tuner, fresh.key);
    drop_overtaken_changes(tuner, &fresh);
    wb_look_source_free(&tuner->current->source);
    tuner->current->source = fresh;
    see_stage(tuner);
    apply_again(tuner);
}

void wb_tuner_follow_stage(wb_tuner *tuner) {
    if (wb_stage_look(tuner->stage)->flat_json != tuner->seen)
        adopt_stage_look(tuner);
}

/* The page names a look by a hash, and so never by a path. The caller frees it. */
static char *current_id(const wb_tuner *tuner) {
    return wb_format("%016" PRIx64, wb_key_text(0, tuner->current->source.key));
}

bool wb_tuner_check_look(const wb_tuner *tuner, const char *id, wb_error *error) {
    char *current = current_id(tuner);
    bool is_current = strcmp(id, current) == 0;
    free(current);
    if (!is_current)
        return wb_fail_as(error, WB_ERROR_STALE, "the viewer has gone on to %s, so nothing was changed",
                          tuner->current->source.name);
    return true;
}

static bool check_name(const wb_tuner *tuner, const char *name, wb_error *error) {
    if (!wb_source_value(&tuner->current->source, name))
        return wb_fail(error, "the look has no value \"%.64s\"", name);
    return true;
}

bool wb_tuner_set(wb_tuner *tuner, const char *name, const json_t *value, wb_error *error) {
    if (!check_name(tuner, name, error))
        return false;
    if (!json_is_number(value) && !json_is_string(value) && !json_is_array(value))
        return wb_fail(error, "a value is a number, a colour, a formula or a list of three");
    wb_texts_free(&tuner->notes);
    return apply_one(tuner, name, value, error);
}

bool wb_tuner_reset(wb_tuner *tuner, const char *name, wb_error *error) {
    if (name)
        return check_name(tuner, name, error) &&
               wb_tuner_set(tuner, name, wb_source_value(&tuner->current->source, name), error);
    wb_texts_free(&tuner->notes);
    return apply(tuner, wb_must(json_object()), error);
}

/* Once saved, the look on the stage is just what its file holds. */
bool wb_tuner_save(wb_tuner *tuner, wb_error *error) {
    if (tuner->current->source.own && json_object_size(tuner->current->changes) == 0)
        return true;
    if (!wb_save_changes(&tuner->current->source, tuner->current->changes, error))
        return false;
    wb_texts_free(&tuner->notes);
    adopt_stage_look(tuner);
    return true;
}

static json_t *value_json(const tuned_look *look, const char *name, const json_t *entry) {
    json_t *saved = wb_source_value(&look->source, name);
    json_t *changed = json_object_get(look->changes, name);
    return wb_json_pack("{ss sO sO sb sO* sO* sO*}", "name", name, "value", changed ? changed : saved,
                        "saved", saved, "is_changed", changed != NULL, "min", json_object_get(entry, "min"),
                        "max", json_object_get(entry, "max"), "about", json_object_get(entry, "about"));
}

static const char *kind_of(const wb_look_source *source) {
    if (source->own)
        return "file";
    return source->is_file ? "shader" : "built-in";
}

json_t *wb_tuner_json(const wb_tuner *tuner) {
    const tuned_look *look = tuner->current;
    json_t *values = wb_must(json_array());
    const char *name;
    json_t *entry;
    json_object_foreach (look->source.values, name, entry)
        if (wb_source_value(&look->source, name))
            json_array_append_new(values, value_json(look, name, entry));
    json_t *notes = wb_must(json_array());
    WB_EACH (note, &tuner->notes)
        json_array_append_new(notes, wb_json_clean_string(*note));
    char *id = current_id(tuner);
    json_t *json = wb_json_pack("{ss so ss so so}", "id", id, "name", wb_json_clean_string(look->source.name),
                                "kind", kind_of(&look->source), "values", values, "notes", notes);
    free(id);
    return json;
}

json_t *wb_tuner_download_json(const wb_tuner *tuner) {
    const tuned_look *look = tuner->current;
    char *name = wb_extension_name(&look->source);
    char *text = wb_extension_text(&look->source, look->changes);
    json_t *json = wb_json_pack("{so ss}", "name", wb_json_clean_string(name), "text", text);
    free(text);
    free(name);
    return json;
}
