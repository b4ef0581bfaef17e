#include "generator/select/nesting.h"

/* A moment with less room than this loses weight in proportion, so that the early turns go to moments that a
 * slow player has time for. It is the time between two presses of a beginner's. */
#define AMPLE_ROOM_SECONDS 0.3

/* The order goes by room in these steps of a beat. Seconds would settle a tie by how the times happen to be
 * rounded, and the same music would get another rhythm after a longer intro. */
#define STEPS_IN_A_BEAT 48

#define NO_TURN SIZE_MAX

static size_t best_waiting(const wb_moments *moments, const wb_nested_place *places,
                           const double *steps_of_room) {
    size_t best = 0;
    double best_worth = -1;
    for (size_t i = 0; i < moments->count; i++) {
        double worth = moments->items[i].weight * steps_of_room[i];
        if (places[i].turn == NO_TURN && worth > best_worth) {
            best = i;
            best_worth = worth;
        }
    }
    return best;
}

static double steps_between(double beats, double other_beats) {
    return round(fabs(beats - other_beats) * STEPS_IN_A_BEAT);
}

wb_nested_place *wb_nest_moments(const wb_grid *grid, const wb_moments *moments, double boundary) {
    wb_nested_place *places = WB_NEW(wb_nested_place, moments->count);
    double *steps_of_room = WB_NEW(double, moments->count);
    for (size_t i = 0; i < moments->count; i++) {
        const wb_moment *moment = &moments->items[i];
        double room = moment->time < boundary ? boundary - moment->time : INFINITY;
        double ample_until = moment->time + fmin(room, AMPLE_ROOM_SECONDS);
        places[i] = (wb_nested_place){NO_TURN, room};
        steps_of_room[i] = steps_between(wb_grid_beats(grid, moment->time), wb_grid_beats(grid, ample_until));
    }
    for (size_t turn = 0; turn < moments->count; turn++) {
        size_t best = best_waiting(moments, places, steps_of_room);
        const wb_moment *taken = &moments->items[best];
        places[best].turn = turn;
        for (size_t i = 0; i < moments->count; i++) {
            if (places[i].turn != NO_TURN)
                continue;
            places[i].room = fmin(places[i].room, fabs(moments->items[i].time - taken->time));
            steps_of_room[i] = fmin(steps_of_room[i], steps_between(moments->items[i].beats, taken->beats));
        }
    }
    wb_free(steps_of_room);
    return places;
}
