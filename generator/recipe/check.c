#include "generator/recipe/check.h"

#include <assert.h>

#include "base/text.h"
#include "generator/recipe/lookup.h"
#include "generator/recipe/properties.h"

/* No object has more keys than this. */
enum { MOST_KEYS = 64 };

const wb_value_type wb_name_type = {.kind = WB_KIND_TEXT,
                                    .most = WB_MOST_NAME_BYTES,
                                    .forbidden = "@#",
                                    .complaint = "a name must have 1 to 64 bytes, and no @ or #"};

static void complain_of_owner(const wb_json *json, const wb_value_type *type) {
    assert(type->complaint && json->parent);
    wb_json_fail(json->parent, "%s", type->complaint);
}

static void check_number(const wb_json *json, const wb_value_type *type) {
    double number = json_number_value(json->value);
    bool out_of_range = json_is_number(json->value) && (number < type->low || number > type->high);
    if (out_of_range && type->complaint)
        complain_of_owner(json, type);
    else
        wb_json_number(json, NULL, type->low, type->high);
}

static void check_text(const wb_json *json, const char *text, const wb_value_type *type) {
    bool wrong_length = type->most && (!*text || strlen(text) > type->most);
    if (wrong_length || (type->forbidden && strpbrk(text, type->forbidden)))
        complain_of_owner(json, type);
}

const char *wb_checked_name(const wb_json *place, const char *name) {
    const wb_json member = {.reader = place->reader, .parent = place};
    check_text(&member, name, &wb_name_type);
    return name;
}

static void check_word(const wb_json *json, const wb_value_type *type) {
    if (type->noun)
        wb_read_name(json, wb_json_text(json, NULL), type->words, type->noun);
    else
        wb_json_choice(json, NULL, type->words);
}

static void check_length(const wb_json *json, const wb_value_type *type) {
    wb_when length = wb_read_when(json, NULL);
    if (length.unit == WB_BAR_BEAT)
        wb_json_fail(json, "is a length, so give seconds as 1.5 or beats as \"4/1\"");
    else if (length.value < type->low)
        complain_of_owner(json, type);
}

/* Times in different units cannot be compared before the track is known. */
static bool runs_backwards(wb_when first, wb_when second) {
    if (first.unit != second.unit)
        return false;
    return first.bar != second.bar ? first.bar > second.bar : first.value > second.value;
}

static void check_curve_points(const wb_json *list, bool over_time, const wb_value_type *type) {
    size_t count = wb_json_length(list, WB_MOST_CURVE_POINTS);
    if (!count)
        wb_json_fail(list, "a curve needs at least one point");
    wb_when previous = {.unit = WB_UNSET};
    for (size_t i = 0; i < count; i++) {
        wb_json item = wb_json_item(list, i);
        if (!over_time) {
            wb_json_number(&item, NULL, type->low, type->high);
            continue;
        }
        if (json_array_size(item.value) != 2)
            wb_json_fail(&item, "must be a point of a curve, as [time, value]");
        wb_json time = wb_json_item(&item, 0);
        wb_json value = wb_json_item(&item, 1);
        wb_when when = wb_read_when(&time, NULL);
        wb_json_number(&value, NULL, type->low, type->high);
        if (runs_backwards(previous, when))
            wb_json_fail(&item, "is earlier than the point before it");
        previous = when;
    }
}

static void check_curve(const wb_json *json, const wb_value_type *type) {
    if (json_is_array(json->value)) {
        check_curve_points(json, true, type);
    } else if (json_is_object(json->value)) {
        WB_CHECK_KEYS(json, "curve", "intensity", "drive", "ease");
        static const char *const keys[] = {"curve", "intensity", "drive"};
        int given = 0;
        for (size_t i = 0; i < WB_COUNT(keys); i++)
            given += wb_json_member(json, keys[i]).value != NULL;
        if (given != 1)
            wb_json_fail(json, "must have one of \"curve\", \"intensity\" and \"drive\"");
        wb_json_choice_or(json, "ease", wb_curve_ease_names, 0);
        for (size_t i = 0; i < WB_COUNT(keys); i++) {
            wb_json points = wb_json_member(json, keys[i]);
            if (points.value)
                check_curve_points(&points, i == 0, type);
        }
    } else if (json->value) {
        wb_json_number(json, NULL, type->low, type->high);
    }
}

static size_t count_one_or_list(const wb_json *json, size_t most) {
    return json_is_array(json->value) ? wb_json_length(json, most) : 1;
}

static void check_choice(const wb_json *json, const wb_value_type *type) {
    bool is_weighted = json_is_object(json->value);
    size_t count = is_weighted ? json_object_size(json->value) : count_one_or_list(json, WB_MOST_OPTIONS);
    if (!count || count > WB_MOST_OPTIONS)
        wb_json_fail(json, "must name from 1 to %d %ss", WB_MOST_OPTIONS, type->noun);
    const char *name;
    json_t *value;
    json_object_foreach (json->value, name, value) {
        wb_json weight = wb_json_member(json, name);
        check_curve(&weight, WB_CURVE(0, WB_HEAVIEST_OPTION));
    }
    for (size_t i = 0; !is_weighted && i < count; i++) {
        wb_json item = wb_one_or_list_item(json, i);
        wb_json_text(&item, NULL);
    }
}

static void check_range(const wb_json *json, const wb_value_type *type) {
    if (json_is_true(json->value))
        return;
    if (json_array_size(json->value) != 2)
        wb_json_fail(json, "must be a range, as [low, high]");
    wb_json first = wb_json_item(json, 0);
    wb_json second = wb_json_item(json, 1);
    double low = wb_json_number(&first, NULL, type->low, type->high);
    wb_json_number(&second, NULL, low, type->high);
}

static void check_pair(const wb_json *json, const wb_value_type *type, const wb_game_fields *game) {
    size_t count = json_array_size(json->value);
    if (count < 2 || (count > 2 && !type->allows_more))
        wb_json_fail(json, "%s", type->complaint);
    for (size_t i = 0; i < 2; i++) {
        wb_json item = wb_json_item(json, i);
        wb_check_value(&item, type->parts[i], game);
    }
}

static void check_list(const wb_json *json, const wb_value_type *type, const wb_game_fields *game) {
    size_t count =
        type->kind == WB_KIND_LIST ? wb_json_length(json, type->most) : count_one_or_list(json, type->most);
    for (size_t i = 0; i < count; i++) {
        wb_json item = type->items_have_names ? wb_named_item(json, i) : wb_one_or_list_item(json, i);
        wb_check_value(&item, type->item, game);
    }
}

static bool is_note_number(const char *text) {
    char *end;
    long note = strtol(text, &end, 10);
    return end != text && !*end && note >= 0 && note < WB_MIDI_NOTES;
}

static void check_map(const wb_json *json, const wb_value_type *type, const wb_game_fields *game) {
    if (!wb_json_is_object(json))
        return;
    if (type->most && json_object_size(json->value) > type->most)
        wb_json_fail(json, "has more than the limit of %zu entries", type->most);
    const char *key;
    json_t *value;
    json_object_foreach (json->value, key, value) {
        wb_json member = wb_json_member(json, key);
        if (type->kind == WB_KIND_NOTE_MAP && !is_note_number(key))
            wb_json_fail(&member, "is not a MIDI note number from 0 to 127");
        if (type->kind == WB_KIND_NAME_MAP && member.value)
            wb_checked_name(json, key);
        wb_check_value(&member, type->item, game);
    }
}

static void check_properties(const wb_json *json) {
    if (!wb_json_is_object(json))
        return;
    const char *key;
    json_t *value;
    json_object_foreach (json->value, key, value) {
        wb_json member = wb_json_member(json, key);
        if (wb_is_curve_property(value))
            check_curve(&member, WB_CURVE(-WB_LARGEST_PROPERTY, WB_LARGEST_PROPERTY));
    }
}

static void check_member(const wb_json *object, const wb_field *field, json_t *value,
                         const wb_game_fields *game) {
    bool is_ignored = field->ignored_with && wb_json_member(object, field->ignored_with).value;
    if (is_ignored || json_is_null(value))
        return;
    wb_json member = {.value = value, .reader = object->reader, .parent = object, .key = field->key};
    wb_check_value(&member, field->type, game);
}

static void check_required(const wb_json *object, const wb_field *group) {
    for (const wb_field *field = group; field->key; field++) {
        if (field->need == WB_OPTIONAL)
            continue;
        wb_json member = wb_json_member(object, field->key);
        wb_json_require(&member);
    }
}

void wb_check_group(const wb_json *object, const wb_field *group, const wb_game_fields *game) {
    for (const wb_field *field = group; field->key; field++)
        check_member(object, field, json_object_get(object->value, field->key), game);
    check_required(object, group);
}

static const wb_field *find_in_groups(const wb_field *const *groups, size_t count, const char *key) {
    for (size_t i = 0; i < count; i++) {
        const wb_field *field = wb_find_field(groups[i], key);
        if (field)
            return field;
    }
    return NULL;
}

static void report_unknown_key(const wb_json *json, const wb_field *const *groups, size_t group_count) {
    const char *keys[MOST_KEYS + 1];
    size_t count = 0;
    for (size_t i = 0; i < group_count; i++)
        for (const wb_field *field = groups[i]; field->key; field++) {
            assert(count < MOST_KEYS);
            keys[count] = field->key;
            count++;
        }
    keys[count] = NULL;
    wb_check_keys(json, keys);
}

static void check_one_variant(const wb_json *json, const wb_value_type *type) {
    const wb_field *variants = type->groups[0];
    int named = 0;
    for (size_t i = 0; variants[i].key; i++)
        named += json_object_get(json->value, variants[i].key) != NULL;
    if (named != 1)
        wb_json_fail(json, "must name one %s, such as \"%s\"", type->noun, variants[0].key);
}

/* It walks the object and not the table, since a locked passage has thousands of objects with few of their
 * keys. */
static void check_object(const wb_json *json, const wb_value_type *type, const wb_game_fields *game) {
    if (!wb_json_is_object(json))
        return;
    const wb_field *groups[WB_MOST_GROUPS];
    size_t count = wb_list_groups(type, game, groups);
    const char *key;
    json_t *value;
    json_object_foreach (json->value, key, value) {
        const wb_field *field = find_in_groups(groups, count, key);
        if (!field && strcmp(key, WB_NOTE_KEY) != 0) {
            bool was_sound = !json->reader->failed;
            report_unknown_key(json, groups, count);
            if (was_sound && game->named_game)
                wb_error_add_context(json->reader->error, "for the game \"%s\"", game->named_game);
            return;
        }
        if (field && !type->checked_merged)
            check_member(json, field, value, game);
    }
    if (type->noun)
        check_one_variant(json, type);
    for (size_t i = 0; i < count; i++)
        check_required(json, groups[i]);
}

/* Whether a type is written as that type of JSON value, rightly or wrongly. */
static bool takes(const wb_value_type *type, const json_t *value) {
    switch (type->kind) {
    case WB_KIND_TRUE:
        return json_is_true(value);
    case WB_KIND_NUMBER:
    case WB_KIND_WHOLE:
        return json_is_number(value);
    case WB_KIND_WORD:
    case WB_KIND_BEATS:
        return json_is_string(value);
    case WB_KIND_CURVE:
        return json_is_number(value) || json_is_array(value) || json_is_object(value);
    case WB_KIND_RANGE:
        return json_is_array(value);
    case WB_KIND_OBJECT:
        return json_is_object(value);
    default:
        assert(!"this kind is never one of several");
        return false;
    }
}

/* If no part takes the value, the first says what is wrong with it. */
static void check_either(const wb_json *json, const wb_value_type *type, const wb_game_fields *game) {
    for (size_t i = 0; i < WB_MOST_TYPE_PARTS && type->parts[i]; i++)
        if (takes(type->parts[i], json->value)) {
            wb_check_value(json, type->parts[i], game);
            return;
        }
    wb_check_value(json, type->parts[0], game);
}

void wb_check_value(const wb_json *json, const wb_value_type *type, const wb_game_fields *game) {
    assert(type);
    if (!json->value || json->reader->failed)
        return;
    switch (type->kind) {
    case WB_KIND_ANY:
        break;
    case WB_KIND_FLAG:
        wb_json_flag_or(json, NULL, false);
        break;
    case WB_KIND_TRUE:
        if (!json_is_true(json->value))
            wb_json_fail(json, "has no options; write true");
        break;
    case WB_KIND_NUMBER:
        check_number(json, type);
        break;
    case WB_KIND_WHOLE:
        wb_json_whole(json, NULL, type->low, type->high);
        break;
    case WB_KIND_TEXT:
    case WB_KIND_GAME:
        check_text(json, wb_json_text(json, NULL), type);
        break;
    case WB_KIND_WORD:
        check_word(json, type);
        break;
    case WB_KIND_TIME:
        wb_read_when(json, NULL);
        break;
    case WB_KIND_LENGTH:
    case WB_KIND_BEATS:
        check_length(json, type);
        break;
    case WB_KIND_CURVE:
        check_curve(json, type);
        break;
    case WB_KIND_CHOICE:
        check_choice(json, type);
        break;
    case WB_KIND_RANGE:
        check_range(json, type);
        break;
    case WB_KIND_PAIR:
        check_pair(json, type, game);
        break;
    case WB_KIND_LIST:
    case WB_KIND_ONE_OR_LIST:
        check_list(json, type, game);
        break;
    case WB_KIND_OBJECT:
        check_object(json, type, game);
        break;
    case WB_KIND_NAME_MAP:
    case WB_KIND_NOTE_MAP:
        check_map(json, type, game);
        break;
    case WB_KIND_PROPERTIES:
        check_properties(json);
        break;
    case WB_KIND_EITHER:
        check_either(json, type, game);
        break;
    }
}
