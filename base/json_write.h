/* Writing JSON that people can read and diff.
 *
 * A writer appends values to a buffer as they are given, so a large file needs no tree of Jansson values.
 * Numbers are written as they are, so round them first. Texts must be UTF-8. */
#ifndef WB_BASE_JSON_WRITE_H
#define WB_BASE_JSON_WRITE_H

#include <jansson.h>

#include "base/text.h"

/* Its members are private. */
typedef struct {
    wb_buffer *text;
    bool is_file;       /* see wb_json_file_writer */
    int depth;          /* of the objects and arrays that are open */
    bool is_empty;      /* the innermost of them has nothing in it yet */
    bool lists_records; /* a member of the file is open, and is an array of objects */
} wb_json_writer;

/* Writes everything on one line. */
wb_json_writer wb_json_line_writer(wb_buffer *text);
/* Writes an object with a line for each member, and for each record of a member that lists them. */
wb_json_writer wb_json_file_writer(wb_buffer *text);

/* In all of these, `key` names a member of the open object. It is NULL in an array and at the top. */
void wb_json_open_object(wb_json_writer *writer, const char *key);
void wb_json_close_object(wb_json_writer *writer);
void wb_json_open_array(wb_json_writer *writer, const char *key);
void wb_json_close_array(wb_json_writer *writer);

void wb_json_put_number(wb_json_writer *writer, const char *key, double number);
void wb_json_put_whole(wb_json_writer *writer, const char *key, long long number);
void wb_json_put_flag(wb_json_writer *writer, const char *key, bool flag);
void wb_json_put_text(wb_json_writer *writer, const char *key, const char *text);
void wb_json_put_numbers(wb_json_writer *writer, const char *key, const double *numbers, size_t count);
void wb_json_put_pair(wb_json_writer *writer, const char *key, double first, double second);
/* `json` is the text of one JSON value. */
void wb_json_put_verbatim(wb_json_writer *writer, const char *key, const char *json);
void wb_json_put_value(wb_json_writer *writer, const char *key, const json_t *value);

/* Appends an object as a file writer lays it out. */
void wb_json_write(const json_t *object, wb_buffer *text);
/* Appends a value on one line. */
void wb_json_write_line(const json_t *value, wb_buffer *text);
/* Appends a value as a person would lay it out: on one line where it fits, and indented where not. */
void wb_json_write_tidy(const json_t *value, wb_buffer *text);

/* json_pack, for arguments known to be good. */
#define wb_json_pack(...) ((json_t *)wb_must(json_pack(__VA_ARGS__)))

json_t *wb_json_numbers(const double *values, size_t count);
json_t *wb_json_texts(const wb_texts *texts);
/* Any bytes as a string, cleaned into UTF-8. */
json_t *wb_json_clean_string(const char *text);

#endif
