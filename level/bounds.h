/* The bounds on a level's numbers. A level may be hostile, so the loader holds it to them, and a recipe is
 * held to the same ones so that what it makes will load. They are far beyond any game's needs, and keep every
 * sum finite. */
#ifndef WB_LEVEL_BOUNDS_H
#define WB_LEVEL_BOUNDS_H

enum {
    WB_MOST_SPAWNS = 200000,       /* 27 a second for two hours, the longest track */
    WB_MOST_LAPS_IN_FLIGHT = 1000, /* of a loop, that one spawn may last */
    WB_FEWEST_LANES = 2,           /* in the keys game: one for each hand */
    WB_MOST_LANES = 8,             /* and one for each finger */
    WB_MOST_LEGS = 64,             /* in a path */
    WB_MOST_CURVES = 64,           /* in a leg */
    WB_MOST_LEG_POINTS = 3 * WB_MOST_CURVES + 1,
};

#define WB_FARTHEST 1000.0 /* any coordinate */
#define WB_LATEST 1e6      /* any time, in seconds */

#define WB_SHORTEST_LOOP 0.1 /* seconds */

#define WB_SMALLEST_RADIUS 1e-3
#define WB_LARGEST_RADIUS 2.0
#define WB_LARGEST_SHIP_RADIUS 0.5
#define WB_SLOWEST_SHIP 0.01 /* its speed and its acceleration */
#define WB_FASTEST_SHIP 100.0
#define WB_HARDEST_ACCELERATION 1e4
#define WB_HIGHEST_SCORE 1e6
#define WB_MOST_HEALTH 1e4

/* For collecting a pickup or destroying an enemy, unless its prototype says otherwise. */
enum { WB_USUAL_SCORE = 100 };

#endif
