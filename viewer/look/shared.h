/* What every formula of a look is given at one moment: the music's signals, and a little about the picture.
 */
#ifndef WB_VIEWER_LOOK_SHARED_H
#define WB_VIEWER_LOOK_SHARED_H

#include <stddef.h>

#include "viewer/formula/compiler.h"
#include "viewer/music/signals.h"

enum { WB_MOST_VARIANTS = 8 };

/* Every member is made of floats, which are the machine's shared slots. */
typedef struct {
    wb_signals music;
    float tint[3];
    float accent[3];
    float aspect;
    float high_quality;
    float calm;
    float has_cover;
    float playing;
    float ship_x;
    float crash;
    float variant_weights[WB_MOST_VARIANTS]; /* how much each entry of "sections" applies */
} wb_shared;

#define WB_SHARED_SLOT(member) ((int)(offsetof(wb_shared, member) / sizeof(float)))

/* A name that formulas are given. */
typedef struct {
    const char *name;
    int slot;
    wb_formula_type type;
    const char *about;
} wb_given_name;

/* Each list ends with a NULL name. */
extern const wb_given_name wb_shared_names[];

/* The opcode is WB_OP_SHARED or WB_OP_INPUT. */
void wb_define_given_names(wb_compiler *compiler, wb_name_scope *scope, wb_opcode opcode,
                           const wb_given_name *names);

static inline const float *wb_shared_slots(const wb_shared *shared) {
    return (const float *)shared;
}

#endif
