#include "viewer/look/reader.h"

#include <assert.h>

#include "viewer/formula/machine.h"

wb_binding wb_add_setting(wb_look_reader *reader, wb_value value) {
    wb_binding first = (wb_binding)reader->settings.count;
    for (int part = 0; part < (int)value.type; part++)
        WB_PUSH(&reader->settings, value.parts[part]);
    return first;
}

void wb_pad_settings(wb_look_reader *reader, wb_binding first) {
    while ((reader->settings.count - (size_t)first) % 4 != 0)
        WB_PUSH(&reader->settings, 0);
}

void wb_require_still_code(const wb_code *code, const wb_json *json, const char *what) {
    int slot = wb_first_shared_slot(code);
    if (slot < 0)
        return;
    for (const wb_given_name *given = wb_shared_names; given->name; given++)
        if (slot >= given->slot && slot < given->slot + (int)given->type)
            wb_json_fail(json, "%s, so it cannot depend on \"%s\"", what, given->name);
    wb_json_fail(json, "%s, so it cannot use a value that changes by section", what);
}

static float refuse_music(void *context, wb_music_channel channel, float band, float distance) {
    (void)channel;
    (void)band;
    (void)distance;
    wb_json_fail(context, "this is worked out once, so it cannot read the music");
    return 0;
}

void wb_read_constant(wb_look_reader *reader, const wb_json *json, wb_formula_type type, float *numbers) {
    wb_value value = wb_compile_json(&reader->compiler, &reader->values, json, type);
    wb_code code = wb_assemble(&reader->compiler.graph, value.parts, type);
    wb_require_still_code(&code, json, "this is worked out once");
    wb_json place = *json;
    wb_machine machine = {.read_music = refuse_music, .context = &place};
    memset(numbers, 0, type * sizeof *numbers);
    if (!wb_has_failed(reader))
        wb_evaluate_code(&machine, &code, NULL, numbers);
    wb_machine_free(&machine);
    wb_code_free(&code);
}

/* A plain number keeps all its precision. */
static double read_plain(wb_look_reader *reader, const wb_json *json, const wb_look_key *key) {
    if (!json_is_string(json->value))
        return wb_json_number(json, NULL, key->low, key->high);
    float number;
    wb_read_constant(reader, json, WB_SCALAR, &number);
    if (number < (float)key->low || number > (float)key->high)
        wb_json_fail(json, "comes to %g, and must be from %g to %g", number, key->low, key->high);
    return wb_clamp(number, key->low, key->high);
}

static int read_whole(wb_look_reader *reader, const wb_json *json, const wb_look_key *key) {
    if (json_is_string(json->value))
        return (int)lround(read_plain(reader, json, key));
    return (int)wb_json_whole(json, NULL, key->low, key->high);
}

static wb_interval read_range(wb_look_reader *reader, const wb_json *json, const wb_look_key *key) {
    if (json_array_size(json->value) != 2) {
        wb_json_fail(json, "must be two numbers, like %s", key->fallback);
        return (wb_interval){0, 1};
    }
    wb_json low = wb_json_item(json, 0);
    wb_json high = wb_json_item(json, 1);
    wb_interval range;
    range.low = read_plain(reader, &low, key);
    range.high = read_plain(reader, &high, key);
    if (range.low >= range.high)
        wb_json_fail(json, "its first number must be less than its second");
    return range;
}

static unsigned read_choices(const wb_json *json, const wb_look_key *key) {
    if (!json_is_array(json->value))
        return 1U << (unsigned)wb_json_choice(json, NULL, key->choices);
    unsigned chosen = 0;
    for (size_t i = 0; i < json_array_size(json->value); i++) {
        wb_json item = wb_json_item(json, i);
        chosen |= 1U << (unsigned)wb_json_choice(&item, NULL, key->choices);
    }
    return chosen;
}

static wb_binding read_setting(wb_look_reader *reader, const wb_json *json, const wb_look_key *key) {
    wb_compiler *compiler = &reader->compiler;
    if (json_is_number(json->value))
        wb_json_number(json, NULL, key->low, key->high);
    wb_formula_type type = key->kind == WB_KEY_VECTOR ? WB_VECTOR : WB_SCALAR;
    wb_value value = wb_compile_json(compiler, &reader->values, json, type);
    int low = wb_constant(compiler, (float)key->low).parts[0];
    int high = wb_constant(compiler, (float)key->high).parts[0];
    for (int part = 0; part < (int)type; part++)
        value.parts[part] =
            wb_apply(compiler, WB_OP_MIN, wb_apply(compiler, WB_OP_MAX, value.parts[part], low), high);
    return wb_add_setting(reader, value);
}

static void read_key(wb_look_reader *reader, const wb_json *json, const wb_look_key *key, void *target) {
    wb_interval ignored; /* the largest thing that a key fills */
    void *member = key->offset == SIZE_MAX ? (void *)&ignored : (char *)target + key->offset;
    switch (key->kind) {
    case WB_KEY_NUMBER:
    case WB_KEY_VECTOR:
        *(wb_binding *)member = read_setting(reader, json, key);
        break;
    case WB_KEY_PLAIN:
        *(double *)member = read_plain(reader, json, key);
        break;
    case WB_KEY_WHOLE:
        *(int *)member = read_whole(reader, json, key);
        break;
    case WB_KEY_RANGE:
        *(wb_interval *)member = read_range(reader, json, key);
        break;
    case WB_KEY_FLAG:
        *(bool *)member = wb_json_flag_or(json, NULL, false);
        break;
    case WB_KEY_CHOICE:
        *(int *)member = wb_json_choice(json, NULL, key->choices);
        break;
    case WB_KEY_CHOICES:
        *(unsigned *)member = read_choices(json, key);
        break;
    case WB_KEY_TEXT:
        wb_json_text_or(json, NULL, NULL);
        break;
    default:
        break;
    }
}

int wb_read_kind(const wb_json *json, const wb_key_group *groups) {
    const char *names[WB_MOST_GROUP_KEYS] = {0};
    for (size_t i = 0; groups[i].name; i++)
        names[i] = groups[i].name;
    wb_json_require(json);
    wb_json kind = wb_json_member(json, groups->kind_key);
    if (!kind.value)
        wb_json_fail(&kind, "is missing%s", wb_hint_for("", names).text);
    return wb_json_choice(json, groups->kind_key, names);
}

void wb_check_look_keys(const wb_json *json, const wb_key_group *group) {
    const char *names[WB_MOST_GROUP_KEYS + 2] = {0};
    size_t count = 0;
    for (; group->keys[count].name; count++)
        names[count] = group->keys[count].name;
    assert(count <= WB_MOST_GROUP_KEYS);
    names[count] = group->kind_key;
    if (wb_json_is_object(json))
        wb_refuse_unknown_keys(json, names);

    for (const wb_look_key *key = group->keys; key->name; key++) {
        wb_json member = wb_json_member(json, key->name);
        if (key->is_required)
            wb_json_require(&member);
    }
}

void wb_read_keys(wb_look_reader *reader, const wb_json *json, const wb_key_group *group, void *target) {
    wb_check_look_keys(json, group);
    for (const wb_look_key *key = group->keys; key->name; key++) {
        wb_json member = wb_json_member(json, key->name);
        json_t *fallback = NULL;
        if (!member.value && key->fallback) {
            fallback = wb_must(json_loads(key->fallback, JSON_DECODE_ANY, NULL));
            member.value = fallback;
        }
        read_key(reader, &member, key, target);
        json_decref(fallback);
    }
}
