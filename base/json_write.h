/* Writing JSON that people can read and diff. */
#ifndef WB_BASE_JSON_WRITE_H
#define WB_BASE_JSON_WRITE_H

#include <jansson.h>

#include "base/text.h"

/* Appends an object with a line for each member, and for each record of a member that lists them.
 * Numbers are written as they are, so round them first. */
void wb_json_write(const json_t *object, wb_buffer *text);

/* Appends a value as a person would lay it out: on one line where it fits, and indented where not. */
void wb_json_write_tidy(const json_t *value, wb_buffer *text);

/* Appends a value on one line. */
void wb_json_write_line(const json_t *value, wb_buffer *text);

/* json_pack, for arguments known to be good. */
#define wb_json_pack(...) ((json_t *)wb_must(json_pack(__VA_ARGS__)))

json_t *wb_json_numbers(const double *values, size_t count);
json_t *wb_json_texts(const wb_texts *texts);
/* Any bytes as a string, cleaned into UTF-8. */
json_t *wb_json_clean_string(const char *text);

#endif
