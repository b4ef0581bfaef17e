/* The weights follow what players say is tiring, and are not fitted to recorded play. */
#include "rules/keys/strain.h"

#include "rules/keys/limits.h"

/* A finger or a hand that has had this long is rested. A quicker press costs more, in a straight line. */
#define FINGER_REST_SECONDS 0.4
#define HAND_REST_SECONDS 0.2

/* What a press with no rest at all would add. One finger twice is far harder than two of a hand in turn. */
#define FINGER_STRAIN 1.5
#define HAND_STRAIN 0.8
/* A further key of a chord is less work than a press of its own. */
#define CHORD_KEY_STRAIN 0.6
/* For letting go in time, and for a press by a hand that is holding another key. */
#define HOLD_STRAIN 0.3
#define HOLDING_HAND_STRAIN 0.5

typedef struct {
    double pressed;
    double held_until;
} hand_state;

static double tiredness(double rested_seconds, double needed_seconds) {
    return fmax(1 - rested_seconds / needed_seconds, 0);
}

static double strain_of_hand(const hand_state *hand, double time) {
    double rested = time - hand->pressed;
    if (rested <= WB_SAME_MOMENT)
        return 0;
    double holding = hand->held_until > time ? HOLDING_HAND_STRAIN : 0;
    return HAND_STRAIN * tiredness(rested, HAND_REST_SECONDS) + holding;
}

wb_doubles wb_note_strains(const wb_chart *chart, int lanes) {
    hand_state hands[WB_HANDS] = {{-INFINITY, -INFINITY}, {-INFINITY, -INFINITY}};
    double pressed[WB_MOST_LANES];
    for (int lane = 0; lane < WB_MOST_LANES; lane++)
        pressed[lane] = -INFINITY;
    double previous_time = -INFINITY;
    wb_doubles strains = {0};
    WB_EACH (note, chart) {
        hand_state *hand = &hands[wb_hand_of(note->lane, lanes)];
        double strain = note->time - previous_time <= WB_SAME_MOMENT ? CHORD_KEY_STRAIN : 1;
        strain += FINGER_STRAIN * tiredness(note->time - pressed[note->lane], FINGER_REST_SECONDS);
        strain += strain_of_hand(hand, note->time);
        if (wb_is_hold(note))
            strain += HOLD_STRAIN;
        WB_PUSH(&strains, strain);
        previous_time = note->time;
        pressed[note->lane] = note->time;
        *hand = (hand_state){note->time, fmax(hand->held_until, note->end)};
    }
    return strains;
}
