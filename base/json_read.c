#include "base/json_read.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"

json_t *wb_json_parse(const char *text, size_t length, wb_error *error) {
    size_t skipped = wb_byte_order_mark_length(text, length);
    json_error_t problem;
    json_t *value =
        json_loadb(length ? text + skipped : "", length - skipped, JSON_REJECT_DUPLICATES, &problem);
    if (value)
        return value;
    if (wb_is_wide_text(text, length))
        wb_error_set(error, WB_ERROR_INPUT, WB_NOT_UTF8);
    else if (json_error_code(&problem) == json_error_invalid_utf8)
        wb_error_set(error, WB_ERROR_INPUT, "line %d, column %d: " WB_NOT_UTF8, problem.line, problem.column);
    else
        wb_error_set(error, WB_ERROR_INPUT, "line %d, column %d: not valid JSON: %s", problem.line,
                     problem.column, problem.text);
    return NULL;
}

wb_json wb_json_root(json_t *value, wb_json_reader *reader) {
    return (wb_json){.value = value, .reader = reader};
}

wb_json wb_json_member(const wb_json *object, const char *key) {
    if (!key)
        return *object;
    json_t *value = wb_json_is_object(object) ? json_object_get(object->value, key) : NULL;
    if (json_is_null(value))
        value = NULL;
    return (wb_json){.value = value, .reader = object->reader, .parent = object, .key = key};
}

wb_json wb_json_item(const wb_json *array, size_t index) {
    json_t *value = json_array_get(array->value, index);
    return (wb_json){.value = value, .reader = array->reader, .parent = array, .index = index};
}

void wb_json_place(const wb_json *place, char *text, size_t size) {
    text[0] = '\0';
    if (!place->parent)
        return;
    wb_json_place(place->parent, text, size);
    size_t used = strlen(text);
    if (place->key)
        snprintf(text + used, size - used, "%s%s", used ? "." : "", place->key);
    else
        snprintf(text + used, size - used, "[%zu]", place->index);
}

void wb_json_fail(const wb_json *place, const char *format, ...) {
    if (place->reader->failed)
        return;
    place->reader->failed = true;
    wb_error *error = place->reader->error;
    error->kind = WB_ERROR_INPUT;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    char where[WB_JSON_PLACE_SIZE];
    wb_json_place(place, where, sizeof where);
    if (where[0])
        wb_error_add_context(error, "%s", where);
}

bool wb_json_require(const wb_json *place) {
    if (!place->value)
        wb_json_fail(place, "is missing");
    return place->value != NULL;
}

static void require_member(const wb_json *place, const char *key) {
    wb_json member = wb_json_member(place, key);
    wb_json_require(&member);
}

double wb_json_number_or(const wb_json *place, const char *key, double low, double high, double fallback) {
    wb_json member = wb_json_member(place, key);
    if (!member.value)
        return fallback;
    double number = json_number_value(member.value);
    if (json_is_number(member.value) && number >= low && number <= high)
        return number;
    wb_json_fail(&member, "must be a number from %.15g to %.15g", low, high);
    return fallback;
}

double wb_json_number(const wb_json *place, const char *key, double low, double high) {
    require_member(place, key);
    return wb_json_number_or(place, key, low, high, low);
}

long long wb_json_whole_or(const wb_json *place, const char *key, double low, double high,
                           long long fallback) {
    wb_json member = wb_json_member(place, key);
    if (!member.value)
        return fallback;
    double number = json_number_value(member.value);
    if (json_is_number(member.value) && number >= low && number <= high && number == floor(number))
        return (long long)number;
    wb_json_fail(&member, "must be a whole number from %.0f to %.0f", low, high);
    return fallback;
}

long long wb_json_whole(const wb_json *place, const char *key, double low, double high) {
    require_member(place, key);
    return wb_json_whole_or(place, key, low, high, (long long)low);
}

const char *wb_json_text_or(const wb_json *place, const char *key, const char *fallback) {
    wb_json member = wb_json_member(place, key);
    if (json_is_string(member.value))
        return json_string_value(member.value);
    if (member.value)
        wb_json_fail(&member, "must be text in quotes");
    return fallback;
}

const char *wb_json_text(const wb_json *place, const char *key) {
    require_member(place, key);
    return wb_json_text_or(place, key, "");
}

bool wb_json_flag_or(const wb_json *place, const char *key, bool fallback) {
    wb_json member = wb_json_member(place, key);
    if (json_is_boolean(member.value))
        return json_is_true(member.value);
    if (member.value)
        wb_json_fail(&member, "must be true or false");
    return fallback;
}

int wb_json_choice_or(const wb_json *place, const char *key, const char *const *words, int fallback) {
    wb_json member = wb_json_member(place, key);
    if (!member.value)
        return fallback;
    const char *word = json_string_value(member.value);
    for (int i = 0; word && words[i]; i++)
        if (!strcasecmp(word, words[i]))
            return i;
    char choices[300] = "";
    for (int i = 0; words[i]; i++) {
        size_t used = strlen(choices);
        const char *separator = words[i + 1] ? ", " : " or ";
        snprintf(choices + used, sizeof choices - used, "%s\"%s\"", i ? separator : "", words[i]);
    }
    wb_json_fail(&member, "must be %s", choices);
    return fallback;
}

int wb_json_choice(const wb_json *place, const char *key, const char *const *words) {
    require_member(place, key);
    return wb_json_choice_or(place, key, words, 0);
}

size_t wb_json_length(const wb_json *array, size_t most) {
    if (array->value && !json_is_array(array->value))
        wb_json_fail(array, "must be a list in [ ]");
    else if (json_array_size(array->value) > most)
        wb_json_fail(array, "has more than the limit of %zu items", most);
    return array->reader->failed ? 0 : json_array_size(array->value);
}

bool wb_json_is_object(const wb_json *place) {
    if (place->value && !json_is_object(place->value))
        wb_json_fail(place, "must be an object in { }");
    return json_is_object(place->value);
}

bool wb_json_check_format(const wb_json *root, const char *format, int newest_version) {
    const char *found = wb_json_text_or(root, "format", NULL);
    if (!found)
        wb_json_fail(root, "is not a %s file: it has no \"format\"", format);
    else if (strcmp(found, format) != 0)
        wb_json_fail(root, "is a %.40s file, not a %s file", found, format);
    long long version = wb_json_whole(root, "version", 1, 1e9);
    if (version > newest_version)
        wb_json_fail(root, "has version %lld, and this build reads up to %d; upgrade Warpbeat", version,
                     newest_version);
    return !root->reader->failed;
}
