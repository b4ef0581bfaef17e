/* A Viterbi search over the place in the bar. */
#include "analyzer/grid/bars.h"

#include "base/numbers.h"

/* The model hears six seconds each way, so its mistakes come in runs. A broken bar must be borne out by
 * the bars that follow for longer than that. */
#define BROKEN_BAR_COST 24.0
#define JOINT_COST 3.0
#define TRIPLE_COST 0.04 /* for each beat: most music is in four */
#define SUREST 0.95

enum { MOST_STATES = WB_LONGEST_METER };

typedef struct {
    int meter, place;
} state;

static size_t list_states(int meter, state *states) {
    size_t count = 0;
    for (int own = meter ? meter : 3; own <= (meter ? meter : 4); own++)
        for (int place = 0; place < own; place++)
            states[count++] = (state){own, place};
    return count;
}

/* The chance that a beat is a downbeat. Without evidence it is a quarter. */
static double downbeat_chance(const wb_pulse *pulse, double time) {
    wb_pulse_frame near = wb_pulse_near(pulse, time);
    return wb_clamp((near.downbeat + 0.02) / (near.beat + 0.08), 1 - SUREST, SUREST);
}

int wb_find_downbeats(const wb_pulse *pulse, const wb_marks *marks, int meter, bool *is_downbeat) {
    state states[MOST_STATES] = {0};
    size_t count = list_states(meter, states), best = 0, triple_beats = 0;
    double scores[MOST_STATES] = {0}, next[MOST_STATES] = {0};
    uint8_t *came_from = WB_NEW(uint8_t, marks->count * count);
    for (size_t i = 0; i < marks->count; i++) {
        double chance = downbeat_chance(pulse, marks->items[i].time);
        bool joint = marks->items[i].joint;
        double broken = scores[best] - (joint ? JOINT_COST : meter ? INFINITY : BROKEN_BAR_COST);
        for (size_t at = 0; at < count; at++) {
            size_t before = states[at].place ? at - 1 : at + (size_t)states[at].meter - 1;
            bool breaks = (joint || !states[at].place) && broken > scores[before];
            came_from[i * count + at] = (uint8_t)(breaks ? best : before);
            next[at] = (breaks ? broken : scores[before]) + log(states[at].place ? 1 - chance : chance) -
                       (states[at].meter == 3 ? TRIPLE_COST : 0);
        }
        for (size_t at = 0; at < count; at++) {
            scores[at] = next[at];
            best = !at || scores[at] > scores[best] ? at : best;
        }
    }
    for (size_t i = marks->count; i--; best = came_from[i * count + best]) {
        is_downbeat[i] = !states[best].place;
        triple_beats += states[best].meter == 3;
    }
    wb_free(came_from);
    return meter ? meter : 2 * triple_beats > marks->count ? 3 : 4;
}
