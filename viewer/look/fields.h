/* The keys of a look. These tables give its validation, its defaults, its schema and its page of the manual.
 */
#ifndef WB_VIEWER_LOOK_FIELDS_H
#define WB_VIEWER_LOOK_FIELDS_H

#include "viewer/look/model.h"

/* Each kind is given with what it fills. */
typedef enum {
    WB_KEY_NUMBER,  /* a wb_binding */
    WB_KEY_VECTOR,  /* a wb_binding */
    WB_KEY_PLAIN,   /* a double, which cannot follow the music */
    WB_KEY_WHOLE,   /* an int, nor can this */
    WB_KEY_RANGE,   /* a wb_interval, nor this */
    WB_KEY_FLAG,    /* a bool */
    WB_KEY_CHOICE,  /* an int */
    WB_KEY_CHOICES, /* an unsigned, with a bit for each */
    /* The reader of the object reads these itself. */
    WB_KEY_TEXT,
    WB_KEY_TEXTS,
    WB_KEY_MATERIAL,
    WB_KEY_PROGRAM,
    WB_KEY_VALUES,
    WB_KEY_MATERIALS,
    WB_KEY_OBJECT,  /* of `groups[0]` */
    WB_KEY_LIST,    /* of objects, each of one of the groups */
    WB_KEY_BY_NAME, /* the same, but each under a name */
} wb_key_kind;

typedef struct wb_key_group wb_key_group;

typedef struct {
    const char *name;
    wb_key_kind kind;
    size_t offset;
    const char *fallback; /* as JSON; NULL if there is none */
    const char *about;
    double low, high; /* a formula is held between them, and a plain number beyond them is refused */
    const char *const *choices;
    const wb_key_group *groups; /* ends with a NULL name */
    bool is_required;
} wb_look_key;

struct wb_key_group {
    const char *name;     /* among several groups, the value that picks this one */
    const char *kind_key; /* the key that has that value; NULL for a group on its own */
    const char *about;
    const wb_look_key *keys; /* ends with a NULL name */
};

enum { WB_MOST_GROUP_KEYS = 24 };

extern const wb_key_group wb_look_group[];
extern const wb_key_group wb_palette_group[];
extern const wb_key_group wb_variant_group[];
extern const wb_key_group wb_emitter_group[];
extern const wb_key_group wb_scenery_groups[]; /* by wb_scenery_kind */
extern const wb_key_group wb_effect_groups[];  /* by wb_effect_kind */

#endif
