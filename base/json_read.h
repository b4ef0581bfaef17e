/* Reading JSON into C values, with errors that say where. A reader keeps the first error and then
 * answers with harmless values, so a run of fields needs one check at its end. */
#ifndef WB_BASE_JSON_READ_H
#define WB_BASE_JSON_READ_H

#include <jansson.h>

#include "base/error.h"

/* Accepts a byte order mark and refuses duplicate keys. Errors give the line and column. */
json_t *wb_json_parse(const char *text, size_t length, wb_error *error);

typedef struct {
    wb_error *error;
    bool failed;
} wb_json_reader;

/* A value and the way to it. It points at its parent, which must outlive it. */
typedef struct wb_json {
    json_t *value; /* NULL if absent */
    wb_json_reader *reader;
    const struct wb_json *parent;
    const char *key; /* NULL for an item of an array */
    size_t index;
} wb_json;

wb_json wb_json_root(json_t *value, wb_json_reader *reader);
/* A member that is null counts as absent. A NULL key gives the object itself. */
wb_json wb_json_member(const wb_json *object, const char *key);
wb_json wb_json_item(const wb_json *array, size_t index);

/* Reports a mistake at this place, as in "rules[2].on: ...". */
void wb_json_fail(const wb_json *place, const char *format, ...) WB_PRINTF(2);
enum { WB_JSON_PLACE_SIZE = 200 };
/* Writes that place alone. */
void wb_json_place(const wb_json *place, char *text, size_t size);

/* These read the member `key`, or `place` itself if the key is NULL. Those that end in _or give the
 * fallback for an absent value; the others report it. */
double wb_json_number(const wb_json *place, const char *key, double low, double high);
double wb_json_number_or(const wb_json *place, const char *key, double low, double high, double fallback);
long long wb_json_whole(const wb_json *place, const char *key, double low, double high);
long long wb_json_whole_or(const wb_json *place, const char *key, double low, double high,
                           long long fallback);
const char *wb_json_text(const wb_json *place, const char *key);
const char *wb_json_text_or(const wb_json *place, const char *key, const char *fallback);
bool wb_json_flag_or(const wb_json *place, const char *key, bool fallback);
/* The index of the value, in any case of letters, in a list of words that ends with NULL. */
int wb_json_choice(const wb_json *place, const char *key, const char *const *words);
int wb_json_choice_or(const wb_json *place, const char *key, const char *const *words, int fallback);

/* The length of an array of at most `most` items. An absent one is empty. */
size_t wb_json_length(const wb_json *array, size_t most);
/* Whether an object is there. Anything else that is there is reported. */
bool wb_json_is_object(const wb_json *place);
/* Reports a value that is absent. */
bool wb_json_require(const wb_json *place);

/* Checks "format" and "version" against what this build reads. */
bool wb_json_check_format(const wb_json *root, const char *format, int newest_version);

#endif
