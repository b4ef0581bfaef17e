/* Jansson reads each key and value, and says where it ends. Only the marks between them are stepped over
 * here.
 */
#include "base/json_edit.h"

#include <assert.h>

#include "base/json_write.h"

#define WHITE_SPACE " \t\r\n"

/* Bytes of the text, from `start` up to `end`. */
typedef struct {
    size_t start, end;
} span;

typedef struct {
    span indent; /* the white space before its key */
    span value;  /* empty if the object has no members */
    bool is_found;
} member_place;

static size_t skip_space(const wb_buffer *text, size_t at) {
    return at + strspn(text->items + at, WHITE_SPACE);
}

/* Moves `at` past the value that starts there. The caller releases the result. */
static json_t *read_value(const wb_buffer *text, size_t *at) {
    json_error_t report;
    json_t *value = wb_must(
        json_loadb(text->items + *at, text->count - *at, JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &report));
    *at += (size_t)report.position;
    return value;
}

/* The member with this key in the object that starts at `at`, or else its last. */
static member_place find_member(const wb_buffer *text, size_t at, const char *key) {
    assert(text->items[at] == '{');
    member_place place = {.value = {at + 1, at + 1}};
    while (!place.is_found && text->items[at] != '}') {
        span indent = {at + 1, skip_space(text, at + 1)};
        if (text->items[indent.end] == '}')
            break;
        place.indent = indent;
        at = indent.end;
        json_t *name = read_value(text, &at);
        place.is_found = strcmp(json_string_value(name), key) == 0;
        json_decref(name);

        size_t colon = skip_space(text, at);
        place.value.start = skip_space(text, colon + 1);
        place.value.end = place.value.start;
        json_decref(read_value(text, &place.value.end));
        at = skip_space(text, place.value.end);
    }
    return place;
}

static void append_value(wb_buffer *text, const json_t *value) {
    wb_json_write_tidy(value, text);
    text->count--; /* its line break */
}

static void append_key(wb_buffer *text, const char *key) {
    json_t *name = wb_must(json_string(key));
    append_value(text, name);
    wb_append_text(text, ": ");
    json_decref(name);
}

/* The value, inside an object for each of the keys. */
static void append_nested(wb_buffer *text, const char *const *keys, const json_t *value) {
    if (!*keys) {
        append_value(text, value);
        return;
    }
    wb_append_text(text, "{");
    append_key(text, *keys);
    append_nested(text, keys + 1, value);
    wb_append_text(text, "}");
}

/* A new member is laid out as the last one is. */
static void append_separator(wb_buffer *edited, const wb_buffer *text, member_place last) {
    if (last.value.start == last.value.end)
        return;
    wb_append_text(edited, ",");
    if (last.indent.start == last.indent.end)
        wb_append_text(edited, " ");
    wb_append(edited, text->items + last.indent.start, last.indent.end - last.indent.start);
}

/* Jansson lets a NUL byte follow a number, and then miscounts its place in the text. */
static void blank_nul_bytes(wb_buffer *text) {
    WB_EACH (byte, text)
        if (*byte == '\0')
            *byte = ' ';
}

void wb_json_set_in_text(wb_buffer *text, const char *const *keys, const json_t *value) {
    assert(*keys);
    blank_nul_bytes(text);
    size_t start = skip_space(text, wb_byte_order_mark_length(text->items, text->count));
    member_place place = find_member(text, start, *keys);
    while (place.is_found && keys[1] && text->items[place.value.start] == '{') {
        keys++;
        place = find_member(text, place.value.start, *keys);
    }

    wb_buffer edited = {0};
    wb_append(&edited, text->items, place.is_found ? place.value.start : place.value.end);
    if (!place.is_found) {
        append_separator(&edited, text, place);
        append_key(&edited, *keys);
    }
    append_nested(&edited, keys + 1, value);
    wb_append(&edited, text->items + place.value.end, text->count - place.value.end);
    WB_CLEAR(text);
    *text = edited;
}
