/* The language in which a recipe's fields are described.
 *
 * fields.c and each game's own table list every key with its type, range, default and meaning. Those tables
 * give the checks (check.h), the defaults that readers use (below), schemas/recipe.schema.json and
 * docs/recipe-keys.md (`make recipe-reference`). They judge each value alone. Whatever relates one value to
 * another, such as that a name is defined, is left to the readers. */
#ifndef WB_GENERATOR_RECIPE_TYPES_H
#define WB_GENERATOR_RECIPE_TYPES_H

#include "base/numbers.h"
#include "generator/recipe/curve.h"

typedef enum {
    WB_KIND_ANY,
    WB_KIND_FLAG,
    WB_KIND_TRUE,
    WB_KIND_NUMBER,      /* from `low` to `high` */
    WB_KIND_WHOLE,       /* the same */
    WB_KIND_TEXT,        /* of 1 to `most` bytes if that is set, with none of `forbidden` */
    WB_KIND_WORD,        /* one of `words` */
    WB_KIND_GAME,        /* the name of one */
    WB_KIND_TIME,        /* a wb_when */
    WB_KIND_LENGTH,      /* seconds or beats, at least `low` */
    WB_KIND_BEATS,       /* a length that is not seconds */
    WB_KIND_CURVE,       /* a wb_curve whose values are from `low` to `high` */
    WB_KIND_CHOICE,      /* a wb_choice of what `noun` names */
    WB_KIND_RANGE,       /* two numbers in order from `low` to `high`, or true for the default */
    WB_KIND_PAIR,        /* of the two `parts` */
    WB_KIND_LIST,        /* of at most `most` of `item` */
    WB_KIND_ONE_OR_LIST, /* the same, or one `item` on its own */
    WB_KIND_OBJECT,      /* with the fields of its `groups` and `game_parts` */
    WB_KIND_NAME_MAP,    /* from at most `most` names to `item` */
    WB_KIND_NOTE_MAP,    /* from MIDI note numbers to `item` */
    WB_KIND_PROPERTIES,  /* a wb_properties */
    WB_KIND_EITHER,      /* the first of the `parts` that takes that type of JSON value */
} wb_kind;

/* The places in a recipe where a game adds fields of its own. */
typedef enum {
    WB_PART_LAYER,
    WB_PART_REGION,
    WB_PART_RULE,
    WB_PART_PLACED_SPAWN,
    WB_PART_SETTINGS,
    WB_PARTS
} wb_part;

typedef struct wb_value_type wb_value_type;

typedef enum {
    WB_OPTIONAL,
    WB_REQUIRED,
    WB_REQUIRED_OR_INHERITED, /* a file may leave it to the recipe that it extends, so the schema does too */
} wb_need;

/* A group of fields is an array of these that ends with a NULL key. Null is the same as absent in all. */
typedef struct {
    const char *key;
    const wb_value_type *type;
    const char *meaning;
    wb_need need;
    bool has_default;
    double default_value;     /* a number, a flag, or the index of a word */
    const char *ignored_with; /* a key beside which this one is neither checked nor used */
} wb_field;

typedef struct {
    const char *named_game; /* to name when a key is unknown, since it may be another game's; or NULL */
    const wb_field *groups[WB_PARTS]; /* NULL where it adds none */
} wb_game_fields;

enum { WB_MOST_OWN_GROUPS = 5, WB_MOST_GROUPS = WB_MOST_OWN_GROUPS + WB_PARTS, WB_MOST_TYPE_PARTS = 3 };

struct wb_value_type {
    wb_kind kind;
    const char *name;  /* an object's, in the schema and the reference */
    const char *about; /* the same */
    double low, high;
    size_t most;
    const char *forbidden;
    const char *const *words; /* ends with NULL */
    /* What a word or a choice names. An object that has this must have exactly one key of its first group. */
    const char *noun;
    /* What to say of a pair that is not one. For a number, a text or a length, what to say of its owner if it
     * is out of range. */
    const char *complaint;
    const wb_value_type *item;
    const wb_value_type *parts[WB_MOST_TYPE_PARTS];
    const wb_field *groups[WB_MOST_OWN_GROUPS];
    bool game_parts[WB_PARTS];
    bool items_have_names; /* of a list: errors call its items by them */
    bool allows_more;      /* of a pair: items after the second are passed over */
    bool checked_merged;   /* of an object: its values are checked once it is laid over the recipe */
};

#define WB_TYPE(...) (&(const wb_value_type){__VA_ARGS__})
#define WB_ANY WB_TYPE(.kind = WB_KIND_ANY)
#define WB_FLAG WB_TYPE(.kind = WB_KIND_FLAG)
#define WB_TRUE WB_TYPE(.kind = WB_KIND_TRUE)
#define WB_TEXT WB_TYPE(.kind = WB_KIND_TEXT)
#define WB_TIME WB_TYPE(.kind = WB_KIND_TIME)
#define WB_LENGTH WB_TYPE(.kind = WB_KIND_LENGTH)
#define WB_PROPERTIES WB_TYPE(.kind = WB_KIND_PROPERTIES)
#define WB_NUMBER(least, greatest) WB_TYPE(.kind = WB_KIND_NUMBER, .low = (least), .high = (greatest))
#define WB_WHOLE(least, greatest) WB_TYPE(.kind = WB_KIND_WHOLE, .low = (least), .high = (greatest))
#define WB_CURVE(least, greatest) WB_TYPE(.kind = WB_KIND_CURVE, .low = (least), .high = (greatest))
#define WB_RANGE(least, greatest) WB_TYPE(.kind = WB_KIND_RANGE, .low = (least), .high = (greatest))
#define WB_WORD(list) WB_TYPE(.kind = WB_KIND_WORD, .words = (list))
#define WB_CHOICE(of) WB_TYPE(.kind = WB_KIND_CHOICE, .noun = (of))
#define WB_LIST_OF(type, limit) WB_TYPE(.kind = WB_KIND_LIST, .item = (type), .most = (limit))
#define WB_ONE_OR_LIST_OF(type, limit) WB_TYPE(.kind = WB_KIND_ONE_OR_LIST, .item = (type), .most = (limit))
#define WB_EITHER(...) WB_TYPE(.kind = WB_KIND_EITHER, .parts = {__VA_ARGS__})

/* A row of a group. After the meaning may come WB_DEFAULT, or other members by name. */
#define WB_FIELD(field_key, field_type, ...) \
    { .key = (field_key), .type = (field_type), .meaning = __VA_ARGS__ }
#define WB_DEFAULT(value) .has_default = true, .default_value = (value)

/* Fills `groups` with an object's own and its game's, and returns how many there are. */
size_t wb_list_groups(const wb_value_type *object, const wb_game_fields *game,
                      const wb_field *groups[WB_MOST_GROUPS]);
/* NULL if the group has no such key. */
const wb_field *wb_find_field(const wb_field *group, const char *key);

/* These read a member of an object that has passed its checks. If it is absent they give its field's default,
 * which is 0, false or unset where the field has none. */
double wb_number_field(const wb_json *object, const wb_field *group, const char *key);
bool wb_flag_field(const wb_json *object, const wb_field *group, const char *key);
int wb_word_field(const wb_json *object, const wb_field *group, const char *key);
wb_curve wb_curve_field(const wb_json *object, const wb_field *group, const char *key, wb_arena *arena);

/* A range that has passed its checks, or the fallback if it is absent or true. */
wb_interval wb_read_range(const wb_json *json, wb_interval fallback);

/* Whether a value is that key as a word, or an object that has it. */
bool wb_names_variant(const json_t *value, const char *key);

/* Reads "word" or {"word": detail, ...}, where the word is a key of the group. Gives the key's index. The
 * detail's value is NULL if there is none. */
int wb_read_variant(const wb_json *json, const wb_field *variants, wb_json *detail);

#endif
