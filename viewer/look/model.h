/* A look, compiled and ready to draw. look/fields.c says what each member means to an author.
 *
 * Space is in widths of the game's field: x runs right from the field's middle, y up from its floor, and z
 * ahead from the ship. */
#ifndef WB_VIEWER_LOOK_MODEL_H
#define WB_VIEWER_LOOK_MODEL_H

#include <stdint.h>

#include "base/numbers.h"
#include "base/text.h"
#include "viewer/formula/code.h"
#include "viewer/look/shared.h"

/* A number of the look that may follow the music. It is an index into the outputs of the look's bindings, and
 * a vector has the next two as well. */
typedef int wb_binding;

/* The slots of a material's inputs, as shaders/material.glsl fills them. */
enum {
    WB_INPUT_POSITION = 0,
    WB_INPUT_NORMAL = 3,
    WB_INPUT_DIRECTION = 6,
    WB_INPUT_SCREEN = 9,
    WB_INPUT_LOCAL = 12,
    WB_INPUT_PAINT = 15,
    WB_INPUT_INDEX = 18,
    WB_INPUT_OPENNESS,
    WB_INPUT_DISTANCE,
};

typedef struct {
    char *glsl; /* the same for materials that differ only in values */
    wb_binding first_value;
    int value_vec4s;
} wb_material;

typedef enum {
    WB_TRIGGER_ALWAYS,
    WB_TRIGGER_KICK,
    WB_TRIGGER_SNARE,
    WB_TRIGGER_HAT,
    WB_TRIGGER_ONSET,
    WB_TRIGGER_BEAT,
    WB_TRIGGER_BAR,
    WB_TRIGGER_NOTE,
    WB_TRIGGER_SECTION,
    WB_TRIGGER_DROP,
    /* The rest come from a game. */
    WB_TRIGGER_COLLECT,
    WB_TRIGGER_MISS,
    WB_TRIGGER_CRASH,
    WB_TRIGGER_CLOSE_CALL,
    WB_TRIGGER_FIRE,
    WB_TRIGGER_DAMAGE,
    WB_TRIGGER_DESTROY,
    WB_TRIGGER_EXHAUST,
    WB_TRIGGER_ENGINE,
    WB_TRIGGER_HIT,
    WB_TRIGGER_HOLD,
    WB_TRIGGERS
} wb_trigger;

#define WB_MUSIC_TRIGGERS ((1U << WB_TRIGGER_COLLECT) - 1)

/* The numbers that each particle, and each solid, has. A program's own names come after these. */
enum {
    WB_COLUMN_POSITION = 0,
    WB_COLUMN_COLOUR = 3,
    WB_COLUMN_SIZE = 6, /* a particle uses only the first of the three */
    WB_COLUMN_STREAK = 9,
    WB_COLUMN_TURN = 12,
    WB_COLUMN_VELOCITY = 15,
    WB_COLUMN_LIGHT = 18,
    WB_COLUMN_LIFE,
    /* A program cannot change these. */
    WB_COLUMN_AGE,
    WB_COLUMN_INDEX,
    WB_COLUMN_SEED,
    WB_COLUMN_STEP,
    WB_COLUMN_ORIGIN,
    WB_COLUMN_ORIGIN_VELOCITY = WB_COLUMN_ORIGIN + 3,
    WB_COLUMN_ORIGIN_COLOUR = WB_COLUMN_ORIGIN_VELOCITY + 3,
    WB_COLUMN_ORIGIN_SIZE = WB_COLUMN_ORIGIN_COLOUR + 3,
    WB_FIRST_OWN_COLUMN,
    WB_MOST_COLUMNS = WB_FIRST_OWN_COLUMN + 48
};

enum { WB_STEPS_A_SECOND = 60 }; /* of particle programs, whatever the frame rate */

typedef struct {
    wb_code code;
    wb_results columns; /* that each of its outputs goes to */
} wb_program_code;

typedef enum { WB_ANY_QUALITY, WB_HIGH_QUALITY_ONLY } wb_needed_quality;

typedef enum {
    WB_PARTICLE_GLOW,
    WB_PARTICLE_SPARK,
    WB_PARTICLE_RIBBON,
    WB_PARTICLE_RING,
    WB_PARTICLE_DEBRIS,
} wb_particle_shape;

typedef struct {
    uint64_t key; /* of its randomness, from its name */
    int quality;
    unsigned triggers; /* a bit for each wb_trigger */
    wb_binding count;
    int most;
    double life;
    int shape;
    wb_program_code start;
    wb_program_code step;
    int column_count;

    /* Of debris. */
    wb_material material;
    int pieces;
    double force, gravity, bounce;
} wb_emitter;

typedef enum { WB_SCENERY_SHEET, WB_SCENERY_TERRAIN, WB_SCENERY_SOLIDS } wb_scenery_kind;
typedef enum { WB_SOLID_BOX, WB_SOLID_SPHERE, WB_SOLID_RING, WB_SOLID_SHAPES } wb_solid_kind;

typedef struct {
    wb_scenery_kind kind;
    int quality;
    wb_material material;
    bool casts_shadows;

    wb_interval across, up, ahead;
    wb_binding height; /* of a sheet */
    int columns, rows;

    double cell; /* of terrain */
    wb_code density;

    int shape; /* of solids */
    int count;
    wb_program_code place;
} wb_scenery;

typedef enum {
    WB_EFFECT_BLOOM,
    WB_EFFECT_SHAFTS,
    WB_EFFECT_FOCUS,
    WB_EFFECT_FEEDBACK,
    WB_EFFECT_SPLIT_TONE,
    WB_EFFECT_VIGNETTE,
    WB_EFFECT_GRADE,
    WB_EFFECT_KINDS
} wb_effect_kind;

enum { WB_MOST_EFFECTS = 12, WB_EFFECT_VEC4S = 2 };

/* Its settings lie in the order of its fields, and shaders/post.glsl takes them in that order. */
typedef struct {
    wb_effect_kind kind;
    int quality;
    wb_binding first;
} wb_effect;

typedef enum { WB_TRACK_FLAT, WB_TRACK_TUBE } wb_track_shape;
typedef enum { WB_TRANSITION_FADE, WB_TRANSITION_WIPE, WB_TRANSITION_IRIS } wb_transition_kind;

typedef struct {
    float tint[3];
    float accent[3];
} wb_look_palette;

typedef struct wb_look wb_look;

/* An entry of "sections". */
typedef struct {
    wb_texts names; /* the roles and labels that it is for */
    wb_look *look;  /* NULL if it only changes values */
} wb_variant;

/* One of the look's "values", for a plain shader to take as a uniform. */
typedef struct {
    const char *name;
    wb_formula_type type;
    wb_binding setting;
    bool is_used; /* by a formula; a plain shader does not count */
} wb_named_setting;

struct wb_look {
    char *name;
    char *path;        /* NULL for a built-in one */
    json_t *json;      /* as its author wrote it */
    json_t *flat_json; /* with all that it extends */
    char *shader;      /* the text of a plain shader, which then draws the scenery; or NULL */
    char *shader_path;

    wb_code bindings; /* works out every setting */
    WB_LIST(wb_named_setting) values;
    WB_LIST(wb_look_palette) palettes; /* empty for the usual ones */

    struct {
        int shape;
        wb_binding bend, lane;
    } track;
    struct {
        wb_binding position, target, roll, angle;
    } camera;
    struct {
        wb_binding direction, colour;
        bool shadows;
    } sun;
    struct {
        wb_binding ambient, objects;
    } light;
    struct {
        wb_binding start, end;
    } fog;
    struct {
        int kind;
        double beats;
    } transition;

    /* False where the look plainly has none, so that a picture of low quality need not work it out. */
    bool has_daylight;
    bool has_fog;

    wb_material sky;
    WB_LIST(wb_scenery) scenery;
    WB_LIST(wb_emitter) emitters;
    WB_LIST(wb_effect) effects;
    WB_LIST(wb_variant) variants;
};

#endif
