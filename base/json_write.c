#include "base/json_write.h"

#include <string.h>

/* Fifteen digits print a value that was rounded to a few decimals as just those decimals. */
#define FLAGS (JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15))

static int append_piece(const char *piece, size_t size, void *text) {
    wb_append(text, piece, size);
    return 0;
}

void wb_json_write_line(const json_t *value, wb_buffer *text) {
    json_dump_callback(value, append_piece, text, FLAGS);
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
        json_t *name = wb_must(json_string(key));
        wb_append_format(text, "%s\n ", separator);
        wb_json_write_line(name, text);
        wb_append(text, ": ", 2);
        write_member(value, text);
        json_decref(name);
        separator = ",";
    }
    wb_append(text, "\n}\n", 3);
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
