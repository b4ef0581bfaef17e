/* What the readers of a look's parts share, and the reading of an object by its table of keys. */
#ifndef WB_VIEWER_LOOK_READER_H
#define WB_VIEWER_LOOK_READER_H

#include "viewer/formula/nodes.h"
#include "viewer/look/fields.h"

typedef struct {
    wb_compiler compiler; /* comes first, so that its `define` can find the rest */
    const wb_json *root;
    wb_name_scope given;  /* the signals and the like */
    wb_name_scope values; /* the look's own, inside those */
    wb_results settings;  /* the operation that gives each */
} wb_look_reader;

static inline bool wb_has_failed(const wb_look_reader *reader) {
    return reader->compiler.reader->failed;
}

wb_binding wb_add_setting(wb_look_reader *reader, wb_value value);
/* Adds settings of 0, so that there are a whole number of vec4s from `first` on. */
void wb_pad_settings(wb_look_reader *reader, wb_binding first);

/* Reports code that follows the music, where `what` must stand still. */
void wb_require_still_code(const wb_code *code, const wb_json *json, const char *what);
/* Works out a value now. It is a mistake if it follows the music. */
void wb_read_constant(wb_look_reader *reader, const wb_json *json, wb_formula_type type, float *numbers);

/* The index of the group that an object's kind picks. */
int wb_read_kind(const wb_json *json, const wb_key_group *groups);
/* Refuses keys that the group lacks, and requires those that it must have. */
void wb_check_look_keys(const wb_json *json, const wb_key_group *group);
/* Does that, and fills `target` from every key that has no reader of its own. An absent object gives the
 * defaults. */
void wb_read_keys(wb_look_reader *reader, const wb_json *json, const wb_key_group *group, void *target);

#endif
