/* Rigid-body debris. A pose depends on its burst's shape and age alone, in whatever order they are asked for.
 * ODE has global state, so use debris from one thread only. */
#ifndef WB_VIEWER_SIMULATION_DEBRIS_H
#define WB_VIEWER_SIMULATION_DEBRIS_H

#include "viewer/simulation/debris_burst.h"

/* Draw no more bursts than this in one picture, or each will be simulated anew for every picture. */
enum { WB_MOST_CACHED_BURSTS = 128 };

typedef struct wb_debris wb_debris;

wb_debris *wb_debris_create(void);
void wb_debris_destroy(wb_debris *debris);

/* Writes shape->pieces poses, interpolated between steps. Bursts are cached by their whole shape, so keep a
 * burst's shape the same from one picture to the next. */
void wb_debris_pose(wb_debris *debris, const wb_burst_shape *shape, double age, wb_debris_piece *pieces);

#endif
