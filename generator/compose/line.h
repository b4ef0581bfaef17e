/* Where across the field a phrase's moments fall. */
#ifndef WB_GENERATOR_COMPOSE_LINE_H
#define WB_GENERATOR_COMPOSE_LINE_H

#include "generator/compose/moments.h"

/* Sets each moment's `x`, `flipped` and `key`. `key` belongs to the phrase's origin. */
void wb_draw_line(const wb_voice *voice, const wb_phrase *phrase, const wb_place *place, uint64_t key,
                  wb_moments *moments);

/* The range that a placement has for a moment. */
wb_interval wb_place_range(const wb_voice *voice, const wb_place *place, const wb_moment *moment);

/* Where a frequency falls in a placement that gives its "hz". */
double wb_pitch_position(wb_interval hz, wb_interval range, double frequency);

/* Pulls `moment` toward its neighbour until a ship can fly between them with the effort that is set. */
void wb_keep_in_reach(const wb_voice *voice, const wb_moment *neighbour, wb_moment *moment);

#endif
