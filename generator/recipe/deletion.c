#include "generator/recipe/deletion.h"

/* Two grids may snap a sound 40 ms opposite ways. */
#define SOUND_SECONDS 0.08
/* A boss enters on a bar line, which a new grid may move by half a bar. */
#define ENTRANCE_SECONDS 1.5

/* A neighbour is known again this far to the side, which is more than a nudge of the grid moves it. */
#define SAME_PLACE 0.03
/* Widths of the field that count for as much as a second, between two spawns on one sound. */
#define WIDTHS_TO_A_SECOND 0.5

double wb_deletion_reach(bool crosses) {
    return crosses ? SOUND_SECONDS : ENTRANCE_SECONDS;
}

static double distance_to(const wb_spawn_mark *mark, const wb_origin *origin, const wb_spawn *spawn) {
    if (mark->role != spawn->prototype->role)
        return INFINITY;
    return fabs(mark->x - spawn->x) +
           WIDTHS_TO_A_SECOND * fabs(wb_when_seconds(mark->at, origin) - spawn->time);
}

bool wb_deletes(const wb_deletion *deletion, const wb_origin *origin, const wb_spawn *spawn) {
    double own_distance = distance_to(&deletion->deleted, origin, spawn);
    if (!deletion->crosses && isinf(own_distance)) /* so long a reach must not take what was never there */
        return false;
    for (size_t i = 0; i < deletion->neighbour_count; i++) {
        const wb_spawn_mark *neighbour = &deletion->neighbours[i];
        if (fabs(neighbour->x - spawn->x) <= SAME_PLACE &&
            distance_to(neighbour, origin, spawn) < own_distance)
            return false;
    }
    return true;
}
