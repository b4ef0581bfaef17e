/* The line: where across the field a rule's moments fall. For a rule with formations it is where the ship is
 * meant to fly. */
#ifndef WB_GENERATOR_GAMES_SHIP_LINE_H
#define WB_GENERATOR_GAMES_SHIP_LINE_H

#include "generator/games/ship/palette.h"

typedef struct {
    const wb_moment *moment;
    const wb_phrase *phrase;
    const wb_formation *formation;
    wb_guests guests;
    double x;
    double trail_seconds; /* for which the line stays here under a long note, or 0 */
    bool flipped;         /* its phrase is mirrored */
    uint64_t key;         /* for its random choices */
} wb_line_point;

typedef WB_LIST(wb_line_point) wb_line;

/* A point for each moment that is played, in order of time. The caller clears it. */
wb_line wb_draw_line(const wb_ship_plan *plan, const wb_active_rule *active, const wb_passages *passages);

/* The part of the field that a placement has for a moment. */
wb_interval wb_place_range(const wb_active_rule *active, const wb_place *place, const wb_moment *moment);

#endif
