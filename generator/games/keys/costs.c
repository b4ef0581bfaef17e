/* A cost of 1 is about that of one note against the tune's direction, in a pattern that cares little for the
 * tune. They were set by reading charts. */
#include "generator/games/keys/costs.h"

#define UNPLAYABLE 1000.0
#define KEY_LEFT_OUT 6.0 /* of a chord. It is more than any one awkwardness. */

/* Luck settles what nothing else does, and is what a seed changes. */
#define LUCK 0.7
/* For each note that a lane has had over its share. At four or five it outweighs the drums' hands. */
#define OVERUSE 0.3

/* A key that is pressed again within this time is felt as a jack. A jack is easy if it takes this many times
 * the difficulty's limit; a player who is in a phrase of them is ready for quicker ones. */
#define JACK_SECONDS 0.65
#define EASY_JACK 1.6
#define EXPECTED_JACK 1.25
#define UNWANTED_JACK 2.5
#define HARD_JACK 5.0
#define SAME_KEY_AFTER_A_PAUSE 0.4

/* Steps that are quicker than one key allows are best played by each hand in turn. */
#define ONE_HAND_TWICE 0.5
#define UNDER_A_HOLD 0.6 /* a note for the hand that is holding */

#define ACCIDENTAL_TRILL 1.2
#define ACCIDENTAL_ROLL 0.6

/* Shares of the tune's weight. An interval over WIDEST_STEP semitones is a leap, and skips a lane if it can.
 */
#define REPEATED_NOTE_MOVES 0.5
#define CHANGED_NOTE_STAYS 0.8
#define WRONG_SIZE 0.15
#define OFF_REGISTER 0.3
enum { WIDEST_STEP = 4 };

/* How much each pattern cares for the tune's direction, for the drums' hands, and for its own figure. */
typedef struct {
    double tune;
    double drums;
    double figure;
} pattern_weights;

static const pattern_weights weights[WB_PATTERNS] = {
    [WB_PATTERN_MELODY] = {.tune = 4, .drums = 1.5},
    [WB_PATTERN_DRUMS] = {.tune = 1.5, .drums = 3},
    [WB_PATTERN_STREAM] = {.tune = 2.5, .drums = 2.2},
    [WB_PATTERN_ROLL] = {.tune = 1.2, .drums = 1, .figure = 3.5},
    [WB_PATTERN_TRILL] = {.tune = 1.2, .drums = 1, .figure = 3.5},
    [WB_PATTERN_JUMPS] = {.tune = 2.5, .drums = 2.2},
    [WB_PATTERN_JACKS] = {.tune = 1.5, .drums = 3.5, .figure = 3},
};

wb_hands wb_rested_hands(void) {
    wb_hands hands = {.leads = {WB_NOT_GIVEN, WB_NOT_GIVEN, WB_NOT_GIVEN}, .tune_lane = WB_NOT_GIVEN};
    for (int lane = 0; lane < WB_MOST_LANES; lane++) {
        hands.free_at[lane] = -INFINITY;
        hands.held_until[lane] = -INFINITY;
    }
    return hands;
}

static bool has_easy_jack(const wb_step_context *context, const wb_hands *hands) {
    double ease = context->pattern == WB_PATTERN_JACKS ? EXPECTED_JACK : EASY_JACK;
    return context->gap >= ease * context->same_key_seconds && !hands->has_just_repeated;
}

/* A sound that repeats may keep its key, and in jacks every second one does. */
static bool wants_jack(const wb_step_context *context, const wb_hands *hands) {
    bool repeats_pitch =
        context->step->pitch && context->interval == 0 && hands->tune_lane == hands->leads[0];
    bool is_in_jacks = context->pattern == WB_PATTERN_JACKS && context->place_in_run % 2 == 1;
    return has_easy_jack(context, hands) && (repeats_pitch || is_in_jacks);
}

static double jack_cost(const wb_step_context *context, const wb_hands *hands, int lane, bool is_lead) {
    if (!wb_has_lane(hands->last_keys, lane) || (is_lead && wants_jack(context, hands)))
        return 0;
    if (context->gap > JACK_SECONDS)
        return SAME_KEY_AFTER_A_PAUSE;
    return has_easy_jack(context, hands) ? UNWANTED_JACK : HARD_JACK;
}

static bool is_holding(const wb_step_context *context, const wb_hands *hands, wb_hand hand) {
    for (int lane = 0; lane < context->lanes; lane++)
        if (wb_hand_of(lane, context->lanes) == hand && hands->held_until[lane] > context->step->moment->time)
            return true;
    return false;
}

static double key_cost(const wb_step_context *context, const wb_hands *hands, int lane, bool is_lead) {
    if (hands->free_at[lane] > context->step->moment->time)
        return UNPLAYABLE;
    double share = (double)hands->note_count / wb_count_lanes(context->usable);
    double cost = LUCK * context->luck[lane] + OVERUSE * (hands->notes[lane] - share);
    if (is_holding(context, hands, wb_hand_of(lane, context->lanes)))
        cost += UNDER_A_HOLD;
    return cost + jack_cost(context, hands, lane, is_lead);
}

static double tune_cost(const wb_step_context *context, const wb_hands *hands, int lead) {
    if (!context->step->pitch)
        return 0;
    double cost = OFF_REGISTER * fabs((double)lead / (context->lanes - 1) - context->height);
    if (hands->tune_lane == WB_NOT_GIVEN)
        return cost;
    int move = lead - hands->tune_lane;
    if (context->interval == 0)
        return move == 0 ? cost : cost + REPEATED_NOTE_MOVES;
    if (move == 0)
        return cost + CHANGED_NOTE_STAYS;
    if (move * context->interval < 0)
        return cost + 1;
    bool is_leap = abs(context->interval) > WIDEST_STEP;
    return is_leap == (abs(move) > 1) ? cost : cost + WRONG_SIZE;
}

/* The low drum is on the left, as the low notes are. One key that is the tune's is not the drum's too. */
static double drum_cost(const wb_step_context *context, wb_lane_set keys) {
    const wb_step *step = context->step;
    wb_lane_set left_hand = wb_lane_bit(context->lanes / 2) - 1;
    bool is_one_key = wb_count_lanes(keys) == 1;
    if (is_one_key && step->pitch && context->pattern != WB_PATTERN_DRUMS)
        return 0;
    bool misses_kick = step->has_kick && !(keys & left_hand) && !(is_one_key && step->has_snare);
    bool misses_snare = step->has_snare && !(keys & ~left_hand);
    return misses_kick + misses_snare;
}

/* The next lane that can be used, going round at the edge. A held one is passed over. */
static int next_in_roll(const wb_step_context *context, const wb_hands *hands) {
    int lane = hands->leads[0];
    for (int tries = 0; tries < context->lanes; tries++) {
        lane = (lane + context->direction + context->lanes) % context->lanes;
        if (wb_has_lane(context->usable, lane) && hands->held_until[lane] <= context->step->moment->time)
            break;
    }
    return lane;
}

/* Each trill starts on other keys than the one before ended on. */
static bool breaks_trill(const wb_step_context *context, const wb_hands *hands, int lead) {
    bool goes_back = lead == hands->leads[1];
    return context->place_in_run >= 2 ? !goes_back : context->place_in_run == 0 && goes_back;
}

static bool breaks_figure(const wb_step_context *context, const wb_hands *hands, int lead) {
    switch (context->pattern) {
    case WB_PATTERN_ROLL:
        return context->place_in_run > 0 && lead != next_in_roll(context, hands);
    case WB_PATTERN_TRILL:
        return breaks_trill(context, hands, lead);
    case WB_PATTERN_JACKS:
        return wants_jack(context, hands) && lead != hands->leads[0];
    default:
        return false;
    }
}

/* A figure that the phrase is not about reads as a slip, and a chance trill tires one hand. */
static double accident_cost(const wb_step_context *context, const wb_hands *hands, int lead) {
    const int *leads = hands->leads;
    if (context->gap > JACK_SECONDS || leads[2] == WB_NOT_GIVEN)
        return 0;
    if (context->pattern != WB_PATTERN_TRILL && lead == leads[1] && leads[0] == leads[2])
        return ACCIDENTAL_TRILL;
    int move = lead - leads[0];
    bool rolls = abs(move) == 1 && leads[0] - leads[1] == move && leads[1] - leads[2] == move;
    return context->pattern == WB_PATTERN_STREAM && rolls ? ACCIDENTAL_ROLL : 0;
}

static double hand_cost(const wb_step_context *context, const wb_hands *hands, int lead) {
    bool is_quick = context->gap < 2 * context->same_key_seconds;
    if (!is_quick || lead == hands->leads[0] || context->pattern == WB_PATTERN_ROLL)
        return 0;
    return wb_hand_of(lead, context->lanes) == wb_hand_of(hands->leads[0], context->lanes) ? ONE_HAND_TWICE
                                                                                           : 0;
}

double wb_step_cost(const wb_step_context *context, const wb_hands *hands, int lead, wb_lane_set keys) {
    const pattern_weights *cares = &weights[context->pattern];
    double cost = KEY_LEFT_OUT * (context->step->size - wb_count_lanes(keys));
    for (int lane = 0; lane < context->lanes; lane++)
        if (wb_has_lane(keys, lane))
            cost += key_cost(context, hands, lane, lane == lead);
    cost += cares->tune * tune_cost(context, hands, lead);
    cost += cares->drums * drum_cost(context, keys);
    cost += cares->figure * breaks_figure(context, hands, lead);
    return cost + accident_cost(context, hands, lead) + hand_cost(context, hands, lead);
}

void wb_play_step(const wb_step_context *context, int lead, wb_lane_set keys, wb_hands *hands) {
    const wb_step *step = context->step;
    double time = step->moment->time;
    for (int lane = 0; lane < context->lanes; lane++) {
        if (!wb_has_lane(keys, lane))
            continue;
        hands->free_at[lane] = fmax(hands->free_at[lane], time + context->same_key_seconds - WB_MILLISECOND);
        hands->notes[lane]++;
        hands->note_count++;
    }
    if (step->hold > 0) {
        hands->held_until[lead] = time + step->hold + WB_LIFT_SECONDS;
        /* A key that has just been let go is as slow to press again as half a jack. */
        double rest = fmax(context->same_key_seconds / 2, WB_RELEASE_SECONDS + WB_MILLISECOND);
        hands->free_at[lead] = fmax(hands->free_at[lead], time + step->hold + rest);
    }
    if (step->pitch)
        hands->tune_lane = lead;
    hands->has_just_repeated = wb_has_lane(hands->last_keys, lead) && context->gap <= JACK_SECONDS;
    hands->last_keys = keys;
    hands->leads[2] = hands->leads[1];
    hands->leads[1] = hands->leads[0];
    hands->leads[0] = lead;
}
