#include "cli/edit_words.h"

enum { FIRST_WORD = 2 }; /* of the operands, after the track and the action */

/* People say "move" for the one change that flags can make. */
static const char *const action_words[] = {"delete", "move",   "add",     "forget", "lock",
                                           "unlock", "reroll", "restore", "switch", NULL};

static void set_time(wb_arguments *arguments, json_t *object, const char *flag) {
    wb_when when = wb_time_argument(arguments, flag);
    if (when.unit != WB_UNSET)
        json_object_set_new(object, flag,
                            when.unit == WB_SECONDS ? json_real(when.value)
                                                    : json_string(wb_argument(arguments, flag)));
}

json_t *wb_edit_from_flags(wb_arguments *arguments, wb_edit_action action) {
    json_t *edit = wb_json_pack("{ss}", "action", wb_edit_action_names[action]);
    set_time(arguments, edit, "from");
    set_time(arguments, edit, "to");
    const char *name = wb_argument(arguments, "name");
    if (name)
        json_object_set_new(edit, "name", wb_json_clean_string(name));
    if (action == WB_EDIT_REROLL && wb_argument(arguments, "seed"))
        json_object_set_new(edit, "seed", json_integer(wb_request_from(arguments).seed));
    bool needs_span = action == WB_EDIT_LOCK || action == WB_EDIT_REROLL;
    if (needs_span && (!json_object_get(edit, "from") || !json_object_get(edit, "to")))
        wb_arguments_fail(arguments, "%s needs --from and --to", action_words[action]);
    return edit;
}

/* Beats go on as they are written, and 0 takes a hold's length away. */
static json_t *hold_length(wb_arguments *arguments) {
    const char *text = wb_argument(arguments, "hold");
    wb_when when;
    if (wb_parse_when(text, &when) && when.unit == WB_BEATS)
        return json_string(text);
    double seconds = wb_number_argument(arguments, "hold", 0, WB_LARGEST_TIME_COUNT, 0);
    return seconds > 0 ? json_real(seconds) : json_null();
}

static json_t *placed_spawn(wb_arguments *arguments, const char *key, json_t *word) {
    json_t *spawn = wb_json_pack("{sO*}", key, word);
    set_time(arguments, spawn, "at");
    if (wb_argument(arguments, "x"))
        json_object_set_new(spawn, "x", json_real(wb_number_argument(arguments, "x", 0, 1, 0)));
    if (wb_argument(arguments, "lane"))
        json_object_set_new(spawn, "lane",
                            json_real(wb_number_argument(arguments, "lane", 0, WB_MOST_LANES - 1, 0)));
    if (wb_argument(arguments, "hold"))
        json_object_set_new(spawn, "duration", hold_length(arguments));
    return wb_json_pack("[o]", spawn);
}

static bool has_a_change(const wb_arguments *arguments) {
    return wb_argument(arguments, "at") || wb_argument(arguments, "x") || wb_argument(arguments, "lane") ||
           wb_argument(arguments, "hold");
}

static void refuse_flags(wb_arguments *arguments, wb_edit_action action) {
    static const char *const flags[] = {"at", "x", "lane", "hold", "from", "to", "name"};
    bool places = action == WB_EDIT_CHANGE || action == WB_EDIT_ADD;
    bool is_named = action == WB_EDIT_LOCK || action == WB_EDIT_UNLOCK || action == WB_EDIT_RESTORE;
    bool has_span = is_named || action == WB_EDIT_REROLL || action == WB_EDIT_FORGET;
    const bool is_taken[] = {places, places, places, places, has_span, has_span, is_named};
    for (size_t i = 0; i < WB_COUNT(flags); i++)
        if (wb_argument(arguments, flags[i]) && !is_taken[i])
            wb_arguments_fail(arguments, "%s takes no --%s", action_words[action], flags[i]);
}

/* The words after the action are ids, a prototype, a recipe or a name, by the action. */
static void take_words(wb_arguments *arguments, wb_edit_action action, json_t *words, json_t *edit) {
    size_t count = json_array_size(words);
    json_t *first = json_array_get(words, 0);

    if (action == WB_EDIT_DELETE || (action == WB_EDIT_FORGET && count)) {
        json_object_set(edit, "ids", words);
        if (!count)
            wb_arguments_fail(arguments, "delete needs the ids of the spawns, as the level has them");
    } else if (action == WB_EDIT_CHANGE) {
        json_object_set_new(edit, "spawns", placed_spawn(arguments, "id", first));
        if (count != 1 || !has_a_change(arguments))
            wb_arguments_fail(arguments,
                              "move needs one spawn's id, and --at or --x, or for a note --lane or --hold");
    } else if (action == WB_EDIT_ADD) {
        json_object_set_new(edit, "spawns", placed_spawn(arguments, "spawn", first));
        size_t words_needed = wb_argument(arguments, "lane") ? 0 : 1;
        if (count != words_needed || !wb_argument(arguments, "at"))
            wb_arguments_fail(
                arguments, "add needs one prototype, such as gem, and --at; or for a note, --lane and --at");
    } else if (action == WB_EDIT_SWITCH) {
        json_object_set(edit, "recipe", first);
        if (count != 1)
            wb_arguments_fail(arguments, "switch needs one recipe, such as harvest");
    } else if (count && (action == WB_EDIT_UNLOCK || action == WB_EDIT_RESTORE)) {
        if (count != 1 || wb_argument(arguments, "name"))
            wb_arguments_fail(arguments, "%s takes one name; put one that has spaces in quotes",
                              action_words[action]);
        json_object_set(edit, "name", first);
    } else if (count) {
        wb_arguments_fail(arguments, "%s takes a passage as --from and --to, and no other words",
                          action_words[action]);
    }
}

json_t *wb_edit_from_words(wb_arguments *arguments) {
    const char *word = arguments->operands.items[FIRST_WORD - 1];
    int action = wb_name_index(word, action_words);
    if (action < 0) {
        wb_arguments_fail(arguments, "there is no action \"%.40s\"%s", word,
                          wb_hint_for(word, action_words).text);
        return NULL;
    }
    refuse_flags(arguments, (wb_edit_action)action);
    json_t *edit = wb_edit_from_flags(arguments, (wb_edit_action)action);
    json_t *words = wb_must(json_array());
    for (size_t i = FIRST_WORD; i < arguments->operands.count; i++)
        json_array_append_new(words, wb_json_clean_string(arguments->operands.items[i]));
    take_words(arguments, (wb_edit_action)action, words, edit);
    json_decref(words);
    return edit;
}
