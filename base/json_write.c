#include "base/json_write.h"

#include <math.h>
#include <string.h>

/* Fifteen digits print a value that was rounded to a few decimals as just those decimals. */
#define FLAGS (JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15))

static int append_piece(const char *piece, size_t size, void *text) {
    wb_append(text, piece, size);
    return 0;
}

/* Most numbers are a few decimals, which are written here as Jansson would write them, but far sooner. */
static bool write_short_real(double value, wb_buffer *text) {
    double scaled = round(fabs(value) * 1e4);
    if (!(scaled < 1e14) || scaled / 1e4 != fabs(value))
        return false;
    char digits[24], *end = digits + sizeof digits, *start = end;
    for (unsigned long long left = (unsigned long long)scaled; left || end - start < 6; left /= 10) {
        *--start = (char)('0' + left % 10);
        if (end - start == 4)
            *--start = '.';
    }
    if (signbit(value))
        *--start = '-';
    while (end[-1] == '0' && end[-2] != '.')
        end--;
    wb_append(text, start, (size_t)(end - start));
    return true;
}

static bool write_plain_text(const char *string, size_t length, wb_buffer *text) {
    for (size_t i = 0; i < length; i++)
        if ((unsigned char)string[i] < ' ' || string[i] == '"' || string[i] == '\\')
            return false;
    wb_append(text, "\"", 1);
    wb_append(text, string, length);
    wb_append(text, "\"", 1);
    return true;
}

static void write_key(const char *key, wb_buffer *text) {
    if (write_plain_text(key, strlen(key), text))
        return;
    json_t *name = wb_must(json_string_nocheck(key));
    json_dump_callback(name, append_piece, text, FLAGS);
    json_decref(name);
}

void wb_json_write_line(const json_t *value, wb_buffer *text) {
    if (json_is_object(value)) {
        const char *key, *opening = "{";
        json_t *member;
        json_object_foreach ((json_t *)value, key, member) {
            wb_append(text, opening, 1);
            write_key(key, text);
            wb_append(text, ":", 1);
            wb_json_write_line(member, text);
            opening = ",";
        }
        wb_append(text, *opening == '{' ? "{}" : "}", *opening == '{' ? 2 : 1);
    } else if (json_array_size(value)) {
        for (size_t i = 0; i < json_array_size(value); i++) {
            wb_append(text, i ? "," : "[", 1);
            wb_json_write_line(json_array_get(value, i), text);
        }
        wb_append(text, "]", 1);
    } else if (!(json_is_real(value) && write_short_real(json_real_value(value), text)) &&
               !(json_is_string(value) &&
                 write_plain_text(json_string_value(value), json_string_length(value), text))) {
        json_dump_callback(value, append_piece, text, FLAGS);
    }
}

static void write_member(const json_t *value, wb_buffer *text) {
    if (!json_is_object(json_array_get(value, 0))) {
        wb_json_write_line(value, text);
        return;
    }
    for (size_t i = 0; i < json_array_size(value); i++) {
        wb_append(text, i ? ",\n  " : "[\n  ", 4);
        wb_json_write_line(json_array_get(value, i), text);
    }
    wb_append(text, "\n ]", 3);
}

void wb_json_write(const json_t *object, wb_buffer *text) {
    const char *key, *separator = "";
    json_t *value;
    wb_append(text, "{", 1);
    json_object_foreach ((json_t *)object, key, value) {
        wb_append_format(text, "%s\n ", separator);
        write_key(key, text);
        wb_append(text, ": ", 2);
        write_member(value, text);
        separator = ",";
    }
    wb_append(text, "\n}\n", 3);
}

static void write_tidy(const json_t *value, int indent, wb_buffer *text) {
    const size_t flags = JSON_ENCODE_ANY | JSON_REAL_PRECISION(15), widest = 110;
    bool object = json_is_object(value), holds_records = false;
    size_t count = object ? json_object_size(value) : json_array_size(value),
           width = json_dumpb(value, NULL, 0, flags);
    void *member = json_object_iter((json_t *)value);
    for (void *at = member; at; at = json_object_iter_next((json_t *)value, at))
        holds_records |= json_is_object(json_array_get(json_object_iter_value(at), 0));
    if (!count ||
        (indent && (width + (size_t)indent <= widest || (object && !holds_records && width <= 3 * widest)))) {
        json_dump_callback(value, append_piece, text, flags);
        return;
    }
    for (size_t i = 0; i < count; i++, member = json_object_iter_next((json_t *)value, member)) {
        wb_append_format(text, "%s\n%*s", i ? "," : object ? "{" : "[", indent + 2, "");
        if (object) {
            write_key(json_object_iter_key(member), text);
            wb_append(text, ": ", 2);
        }
        write_tidy(object ? json_object_iter_value(member) : json_array_get(value, i), indent + 2, text);
    }
    wb_append_format(text, "\n%*s%s", indent, "", object ? "}" : "]");
}

void wb_json_write_tidy(const json_t *value, wb_buffer *text) {
    write_tidy(value, 0, text);
    wb_append(text, "\n", 1);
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
    size_t length = strlen(text), size = 2 * length + 1;
    char *clean = WB_NEW(char, size);
    wb_clean_text(clean, size, text, length);
    json_t *string = wb_must(json_string(clean));
    free(clean);
    return string;
}
