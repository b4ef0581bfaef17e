/* A flag's "from=61.2,bpm=150" becomes the object that a recipe would hold, and is read as that. */
#include "host/options/grid_changes.h"

#include "base/json_write.h"

#define EXAMPLE "from=61.2,to=90,bpm=150,offset=61.6,meter=3"

static const char *const keys[] = {"from", "to", "bpm", "offset", "meter", NULL};

/* Reads one "key=number" and the separators after it. Returns where the next starts, or NULL. */
static const char *read_pair(wb_arguments *arguments, const char *text, json_t *change) {
    char key[16];
    size_t key_length = strcspn(text, "=,");
    wb_clean_text(key, sizeof key, text, key_length);
    if (text[key_length] != '=' || wb_word_index(key, keys) < 0) {
        wb_arguments_fail(arguments, "--change has no \"%s\"; it reads like " EXAMPLE, key);
        return NULL;
    }
    const char *value = text + key_length + 1;
    char *end;
    double number = strtod(value, &end);
    bool ends_well = end != value && (*end == '\0' || *end == ',' || *end == ' ');
    if (!ends_well || !isfinite(number) || json_object_get(change, key)) {
        wb_arguments_fail(arguments,
                          "--change needs one plain number for \"%s\". Times are in seconds, not minutes or "
                          "bars, and the meter is the beats in a bar, as in " EXAMPLE,
                          key);
        return NULL;
    }
    json_object_set_new(change, key, json_real(number));
    return end + strspn(end, ", ");
}

void wb_read_change_flags(wb_arguments *arguments, wb_corrections *corrections) {
    json_t *changes = json_array();
    for (size_t i = 0; i < arguments->change_count; i++) {
        json_t *change = json_object();
        json_array_append_new(changes, change);
        const char *text = arguments->changes[i];
        while (text && *text)
            text = read_pair(arguments, text, change);
        if (!json_object_get(change, "from"))
            wb_arguments_fail(arguments,
                              "--change needs \"from\", the seconds at which it starts, as in " EXAMPLE);
    }
    json_t *tempo = wb_json_pack("{so}", "changes", changes);
    wb_error problem;
    wb_json_reader reader = {.error = &problem};
    wb_json root = wb_json_root(tempo, &reader);
    wb_corrections_from_json(&root, corrections);
    if (reader.failed)
        wb_arguments_fail(arguments, "--change: %s", problem.message);
    json_decref(tempo);
}
