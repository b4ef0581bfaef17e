/* A design as a tree of the things that a designer changes one at a time: a setting, a rule's key, a spawn, a
 * passage. A design here is an object with a "track", a "seed", a "recipe" and perhaps a "script". It may be
 * of any shape, and whatever is not of the expected one counts as a single value. */
#ifndef WB_GENERATOR_COMPARE_PARTS_H
#define WB_GENERATOR_COMPARE_PARTS_H

#include <jansson.h>

#include "base/text.h"

typedef enum {
    /* These are never split. */
    WB_TREE_VALUE,
    WB_TREE_OPAQUE,  /* a value that means nothing to a reader, such as a file's id */
    WB_TREE_SPAWN,   /* see spawn_groups.h */
    WB_TREE_PASSAGE, /* the locks and rerolls that start at one time */

    WB_TREE_RECORD, /* an object that is there or not, such as a rule */

    /* These only hold other parts, so an absent one is an empty one. */
    WB_TREE_DESIGN,
    WB_TREE_LAYER, /* a recipe, or what it has for one difficulty */
    WB_TREE_LAYERS,
    WB_TREE_TEMPO,
    WB_TREE_GRID_CHANGES,
    WB_TREE_RECORD_TABLE, /* prototypes or formations */
    WB_TREE_PATHS,
    WB_TREE_RULES,
    WB_TREE_REGIONS,
    WB_TREE_SPAWNS,   /* a layer's "spawns" and "deleted" together */
    WB_TREE_UNPLACED, /* what a switch has set aside, as a layer, and the other records */
    WB_TREE_SET,      /* a list whose items have no names */
} wb_design_part_kind;

typedef struct {
    wb_design_part_kind kind;
    const char *name; /* for a designer, such as: At hard, rule "kicks", rate */
} wb_design_part;

/* An object with the parts inside `value`, which may be NULL. Returns NULL if it cannot be split. */
json_t *wb_split_part(wb_design_part_kind kind, json_t *value);
/* The inverse, which gives NULL for an empty holder. `last_edit` is the highest number in any edit's id. */
json_t *wb_join_part(wb_design_part_kind kind, json_t *children, long *last_edit);

/* The part under `key` of a split one, of which `example` is any version. Its name is kept in `name`. */
wb_design_part wb_child_part(wb_design_part parent, const char *key, const json_t *example, wb_buffer *name);

/* A few words for one version of a part. The caller frees them. */
char *wb_describe_part(wb_design_part_kind kind, const json_t *value);

/* Either may be NULL. */
static inline bool wb_same_part(const json_t *a, const json_t *b) {
    return a == b || json_equal(a, b);
}

#endif
