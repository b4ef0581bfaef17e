/* One object that breaks into boxes, as a small ODE world that is stepped on demand and recorded. x is right,
 * y is up and z is ahead, in widths of the field. The floor is at y = 0. */
#ifndef WB_VIEWER_SIMULATION_DEBRIS_BURST_H
#define WB_VIEWER_SIMULATION_DEBRIS_BURST_H

#include <stdbool.h>
#include <stdint.h>

enum { WB_MOST_PIECES = 32 };
#define WB_MOST_BURST_SECONDS 6.0

/* Any numbers will do: each is brought within what can be simulated, and a NaN counts as 0. */
typedef struct {
    uint64_t key;
    int pieces;                   /* 1 to WB_MOST_PIECES */
    float origin[3], velocity[3]; /* of the whole. One that starts in the floor is lifted onto it. */
    float size;                   /* the radius of the whole */
    float force;                  /* the pieces' outward speed */
    float gravity;                /* downward */
    float bounce;                 /* 0 to 1 */
    float floor_speed; /* the floor's velocity along z, so negative in flight; it drags the pieces */
    float life;        /* in seconds; after it the pieces stay as they are */
} wb_burst_shape;

typedef struct {
    float position[3];
    float turn[4]; /* a quaternion: x, y, z, w */
    float half_size[3];
} wb_debris_piece;

typedef struct wb_burst wb_burst;

/* ODE must be initialised. */
wb_burst *wb_burst_create(const wb_burst_shape *shape);
void wb_burst_destroy(wb_burst *burst);
void wb_burst_pose(wb_burst *burst, double age, wb_debris_piece *pieces);

#endif
