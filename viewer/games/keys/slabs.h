/* Slabs are rounded boxes that lie on the highway. All of a frame's are one draw call, in the order given. */
#ifndef WB_VIEWER_GAMES_KEYS_SLABS_H
#define WB_VIEWER_GAMES_KEYS_SLABS_H

#include "base/error.h"
#include "viewer/games/keys/highway.h"

typedef struct wb_slabs wb_slabs;

/* In the highway's units. */
typedef struct {
    double x; /* of its middle */
    double width;
    double near, far;
    double radius;    /* of its corners */
    double blur;      /* its edges fade over this distance */
    double far_fade;  /* the share of it that is gone at its far end */
    wb_colour colour; /* premultiplied, so an alpha of 0 adds light */
} wb_slab;

/* Returns NULL on failure. */
wb_slabs *wb_slabs_create(wb_error *error);
void wb_slabs_destroy(wb_slabs *slabs);

void wb_add_slab(wb_slabs *slabs, wb_slab slab);
/* Draws those that were added since the last call. */
void wb_slabs_draw(wb_slabs *slabs, const wb_highway *highway);

#endif
