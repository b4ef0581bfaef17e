/* What a terrain is made from, and what its surface is made of. x is right, y is up and z is ahead, in widths
 * of the field. */
#ifndef WB_VIEWER_SIMULATION_TERRAIN_SHAPE_H
#define WB_VIEWER_SIMULATION_TERRAIN_SHAPE_H

#include "base/numbers.h"

enum { WB_TERRAIN_BATCH = 64 };

typedef struct {
    wb_interval across, up; /* x and y. The surface is left open where it meets their ends. */
    double behind, ahead;   /* how much is in view each way from the camera's travel */
    double cell;
    /* Fills density[i] for `count` points, at most WB_TERRAIN_BATCH. z is from the start of the track. Above
     * 0 is solid, and what is not finite is empty. A point must give the same whenever it is asked. */
    void (*density)(void *context, const float *x, const float *y, const float *z, size_t count,
                    float *density);
    void *context;
} wb_terrain_shape;

typedef struct {
    float position[3]; /* z is from its chunk's start */
    float openness;    /* ambient occlusion: from 0 in a cave to 1 in the open */
    float normal[3];
    float unused;
} wb_terrain_vertex;

#endif
