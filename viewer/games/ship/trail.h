/* The trail of a pickup that stands for a long note. It follows the pickup, and its end reaches the ship's
 * line as the note ends. */
#ifndef WB_VIEWER_GAMES_SHIP_TRAIL_H
#define WB_VIEWER_GAMES_SHIP_TRAIL_H

#include "viewer/games/ship/field.h"

typedef struct {
    double time;       /* in the pickup's own lap */
    double height;     /* of the pickup's centre */
    wb_colour colour;  /* of its edges */
    bool is_collected; /* it burns on at the ship's line; one that was missed fades */
} wb_trail;

/* Adds nothing for a spawn that has no trail. */
void wb_add_trail(const wb_level *level, const wb_spawn *spawn, wb_trail trail, wb_sprites *sprites);

#endif
