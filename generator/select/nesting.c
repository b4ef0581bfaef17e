#include "generator/select/nesting.h"

/* A moment with less room than this loses weight in proportion, so that the early turns go to moments that a
 * slow player has time for. It is the time between two presses of a beginner's. */
#define AMPLE_ROOM_SECONDS 0.3

#define NO_TURN SIZE_MAX

static size_t best_waiting(const wb_moments *moments, const wb_nested_place *places) {
    size_t best = 0;
    double best_worth = -1;
    for (size_t i = 0; i < moments->count; i++) {
        double worth = moments->items[i].weight * fmin(places[i].room, AMPLE_ROOM_SECONDS);
        if (places[i].turn == NO_TURN && worth > best_worth) {
            best = i;
            best_worth = worth;
        }
    }
    return best;
}

wb_nested_place *wb_nest_moments(const wb_moments *moments, double boundary) {
    wb_nested_place *places = WB_NEW(wb_nested_place, moments->count);
    for (size_t i = 0; i < moments->count; i++) {
        double time = moments->items[i].time;
        places[i] = (wb_nested_place){NO_TURN, time < boundary ? boundary - time : INFINITY};
    }
    for (size_t turn = 0; turn < moments->count; turn++) {
        size_t best = best_waiting(moments, places);
        places[best].turn = turn;
        for (size_t i = 0; i < moments->count; i++)
            if (places[i].turn == NO_TURN)
                places[i].room =
                    fmin(places[i].room, fabs(moments->items[i].time - moments->items[best].time));
    }
    return places;
}
