#include "base/json_write.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* Fifteen digits print a value that was rounded to a few decimals as just those decimals. */
#define DUMP_FLAGS (JSON_ENCODE_ANY | JSON_REAL_PRECISION(15))

/* A short number has at most this many decimals, and fewer digits in all than Jansson would print. */
enum { SHORT_DECIMALS = 4 };
#define SHORT_SCALE 1e4
#define LARGEST_SHORT_DIGITS 1e14

/* The depths inside a file's object, and inside one of its members. */
enum { IN_FILE = 1, IN_MEMBER = 2 };

/* Tidy lines are as wide as the project's code. A record with no records inside may run three times as far,
 * since a list of spawns reads best with one on each line. */
enum { TIDY_WIDTH = 110, TIDY_RECORD_WIDTH = 3 * TIDY_WIDTH, TIDY_INDENT = 2 };

static int append_dumped(const char *piece, size_t size, void *text) {
    wb_append(text, piece, size);
    return 0;
}

/* Frees the value. */
static void append_through_jansson(wb_buffer *text, json_t *value) {
    json_dump_callback(wb_must(value), append_dumped, text, DUMP_FLAGS);
    json_decref(value);
}

/* Most numbers are short, and are written here as Jansson would write them, but far sooner than printf does.
 */
static void append_number(wb_buffer *text, double number) {
    assert(isfinite(number));
    double scaled = round(fabs(number) * SHORT_SCALE);
    if (scaled >= LARGEST_SHORT_DIGITS || scaled / SHORT_SCALE != fabs(number)) {
        append_through_jansson(text, json_real(number));
        return;
    }
    char digits[24];
    char *end = digits + sizeof digits;
    char *start = end;
    unsigned long long rest = (unsigned long long)scaled;
    for (int written = 0; rest || written <= SHORT_DECIMALS; written++) {
        if (written == SHORT_DECIMALS)
            *--start = '.';
        *--start = (char)('0' + rest % 10);
        rest /= 10;
    }
    if (signbit(number))
        *--start = '-';
    while (end[-1] == '0' && end[-2] != '.')
        end--;
    wb_append(text, start, (size_t)(end - start));
}

static void append_quoted(wb_buffer *text, const char *string, size_t length) {
    for (size_t i = 0; i < length; i++) {
        bool needs_escape = (unsigned char)string[i] < ' ' || string[i] == '"' || string[i] == '\\';
        if (needs_escape) {
            append_through_jansson(text, json_stringn_nocheck(string, length));
            return;
        }
    }
    wb_append_text(text, "\"");
    wb_append(text, string, length);
    wb_append_text(text, "\"");
}

wb_json_writer wb_json_line_writer(wb_buffer *text) {
    return (wb_json_writer){.text = text, .is_empty = true};
}

wb_json_writer wb_json_file_writer(wb_buffer *text) {
    return (wb_json_writer){.text = text, .is_file = true, .is_empty = true};
}

/* Writes what comes before a value: a comma, a new line and the key, each if it is due. */
static void begin_value(wb_json_writer *writer, const char *key) {
    bool is_file_member = writer->is_file && writer->depth == IN_FILE;
    if (!writer->is_empty)
        wb_append_text(writer->text, ",");
    writer->is_empty = false;
    if (is_file_member)
        wb_append_text(writer->text, "\n ");
    if (writer->lists_records && writer->depth == IN_MEMBER)
        wb_append_text(writer->text, "\n  ");
    if (!key)
        return;
    append_quoted(writer->text, key, strlen(key));
    wb_append_text(writer->text, is_file_member ? ": " : ":");
}

static void open_container(wb_json_writer *writer, const char *key, const char *bracket) {
    begin_value(writer, key);
    wb_append_text(writer->text, bracket);
    writer->depth++;
    writer->is_empty = true;
}

static void close_container(wb_json_writer *writer, const char *bracket) {
    assert(writer->depth > 0);
    wb_append_text(writer->text, bracket);
    writer->depth--;
    writer->is_empty = false;
}

void wb_json_open_object(wb_json_writer *writer, const char *key) {
    if (writer->is_file && writer->depth == IN_MEMBER && writer->is_empty && !key)
        writer->lists_records = true;
    open_container(writer, key, "{");
}

void wb_json_close_object(wb_json_writer *writer) {
    bool ends_file = writer->is_file && writer->depth == IN_FILE;
    close_container(writer, ends_file ? "\n}\n" : "}");
}

void wb_json_open_array(wb_json_writer *writer, const char *key) {
    open_container(writer, key, "[");
}

void wb_json_close_array(wb_json_writer *writer) {
    bool ends_records = writer->lists_records && writer->depth == IN_MEMBER;
    close_container(writer, ends_records ? "\n ]" : "]");
    if (ends_records)
        writer->lists_records = false;
}

void wb_json_put_number(wb_json_writer *writer, const char *key, double number) {
    begin_value(writer, key);
    append_number(writer->text, number);
}

void wb_json_put_whole(wb_json_writer *writer, const char *key, long long number) {
    char digits[24];
    snprintf(digits, sizeof digits, "%lld", number);
    wb_json_put_verbatim(writer, key, digits);
}

void wb_json_put_flag(wb_json_writer *writer, const char *key, bool flag) {
    wb_json_put_verbatim(writer, key, flag ? "true" : "false");
}

void wb_json_put_text(wb_json_writer *writer, const char *key, const char *text) {
    begin_value(writer, key);
    append_quoted(writer->text, text, strlen(text));
}

void wb_json_put_numbers(wb_json_writer *writer, const char *key, const double *numbers, size_t count) {
    wb_json_open_array(writer, key);
    for (size_t i = 0; i < count; i++)
        wb_json_put_number(writer, NULL, numbers[i]);
    wb_json_close_array(writer);
}

void wb_json_put_pair(wb_json_writer *writer, const char *key, double first, double second) {
    wb_json_put_numbers(writer, key, (const double[]){first, second}, 2);
}

void wb_json_put_verbatim(wb_json_writer *writer, const char *key, const char *json) {
    begin_value(writer, key);
    wb_append_text(writer->text, json);
}

void wb_json_put_value(wb_json_writer *writer, const char *key, const json_t *value) {
    if (json_is_object(value)) {
        const char *member_key;
        json_t *member;
        wb_json_open_object(writer, key);
        json_object_foreach ((json_t *)value, member_key, member)
            wb_json_put_value(writer, member_key, member);
        wb_json_close_object(writer);
    } else if (json_is_array(value)) {
        wb_json_open_array(writer, key);
        for (size_t i = 0; i < json_array_size(value); i++)
            wb_json_put_value(writer, NULL, json_array_get(value, i));
        wb_json_close_array(writer);
    } else if (json_is_real(value)) {
        wb_json_put_number(writer, key, json_real_value(value));
    } else if (json_is_integer(value)) {
        wb_json_put_whole(writer, key, json_integer_value(value));
    } else if (json_is_string(value)) {
        begin_value(writer, key);
        append_quoted(writer->text, json_string_value(value), json_string_length(value));
    } else if (json_is_boolean(value)) {
        wb_json_put_flag(writer, key, json_is_true(value));
    } else {
        wb_json_put_verbatim(writer, key, "null");
    }
}

void wb_json_write(const json_t *object, wb_buffer *text) {
    assert(json_is_object(object));
    wb_json_writer writer = wb_json_file_writer(text);
    wb_json_put_value(&writer, NULL, object);
}

void wb_json_write_line(const json_t *value, wb_buffer *text) {
    wb_json_writer writer = wb_json_line_writer(text);
    wb_json_put_value(&writer, NULL, value);
}

static bool holds_records(const json_t *object) {
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)object, key, member)
        if (json_is_object(json_array_get(member, 0)))
            return true;
    return false;
}

static bool fits_on_a_line(const json_t *value, int indent) {
    if (!json_object_size(value) && !json_array_size(value))
        return true;
    if (!indent)
        return false;
    size_t width = json_dumpb(value, NULL, 0, DUMP_FLAGS);
    if (width + (size_t)indent <= TIDY_WIDTH)
        return true;
    return json_is_object(value) && !holds_records(value) && width <= TIDY_RECORD_WIDTH;
}

static void write_tidy(const json_t *value, int indent, wb_buffer *text) {
    if (fits_on_a_line(value, indent)) {
        json_dump_callback(value, append_dumped, text, DUMP_FLAGS);
        return;
    }
    int inner = indent + TIDY_INDENT;
    const char *separator = json_is_object(value) ? "{" : "[";
    const char *key;
    size_t index;
    json_t *member;
    json_object_foreach ((json_t *)value, key, member) {
        wb_append_format(text, "%s\n%*s", separator, inner, "");
        append_quoted(text, key, strlen(key));
        wb_append_text(text, ": ");
        write_tidy(member, inner, text);
        separator = ",";
    }
    json_array_foreach (value, index, member) {
        wb_append_format(text, "%s\n%*s", separator, inner, "");
        write_tidy(member, inner, text);
        separator = ",";
    }
    wb_append_format(text, "\n%*s%s", indent, "", json_is_object(value) ? "}" : "]");
}

void wb_json_write_tidy(const json_t *value, wb_buffer *text) {
    write_tidy(value, 0, text);
    wb_append_text(text, "\n");
}

json_t *wb_json_numbers(const double *values, size_t count) {
    json_t *array = wb_must(json_array());
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, wb_must(json_real(values[i])));
    return array;
}

json_t *wb_json_texts(const wb_texts *texts) {
    json_t *array = wb_must(json_array());
    WB_EACH (text, texts)
        json_array_append_new(array, wb_json_clean_string(*text));
    return array;
}

json_t *wb_json_clean_string(const char *text) {
    char *clean = wb_clean_copy(text);
    json_t *string = wb_must(json_string(clean));
    wb_free(clean);
    return string;
}
