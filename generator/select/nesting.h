/* One order of a phrase's moments for every rate and spacing, so that a sparser rhythm is a part of a denser.
 *
 * Taking the weightiest that have room does not give that: a moment that is free in a sparse rhythm may be
 * crowded out of a dense one, by a neighbour that the sparse one had no room for. Here a moment's room is
 * measured to all that come before it in the order, whether they are played or not. */
#ifndef WB_GENERATOR_SELECT_NESTING_H
#define WB_GENERATOR_SELECT_NESTING_H

#include "generator/select/moments.h"

typedef struct {
    size_t turn; /* from 0 for the first to be taken */
    double room; /* seconds to the nearest moment whose turn is earlier */
} wb_nested_place;

/* One for each moment, which the caller frees. Those before `boundary` also keep their room from that time.
 */
wb_nested_place *wb_nest_moments(const wb_grid *grid, const wb_moments *moments, double boundary);

#endif
