/* The shapes that a placement gives to one phrase's line. */
#ifndef WB_GENERATOR_GAMES_SHIP_SHAPES_H
#define WB_GENERATOR_GAMES_SHIP_SHAPES_H

#include "generator/games/ship/line.h"

/* A Gray code visits this many evenly spread places. */
enum { WB_GRAY_CODES = 8 };

/* Sets each point's `flipped` and `key`, and its `x` as a share of the placement's range. `key` is the
 * phrase's. Returns the kind of shape, which is a sweep where there was no tune to follow. */
wb_place_kind wb_shape_phrase(const wb_ship_plan *plan, const wb_active_rule *active, const wb_place *place,
                              uint64_t key, wb_line *phrase);

/* Drums of a kit each follow a sequence of their own. This says which a moment belongs to. */
enum { WB_SEQUENCES = WB_MIDI_NOTES + 1 };
int wb_sequence_of(const wb_place *place, const wb_moment *moment);

#endif
