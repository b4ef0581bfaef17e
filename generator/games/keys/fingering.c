/* A beam search: at each step it keeps the few cheapest ways to have played the phrase so far. Looking ahead
 * is what lets a rising tune start on the left, and the note before a chord keep off the chord's keys. */
#include "generator/games/keys/fingering.h"

#include <assert.h>

#include "base/random.h"
#include "generator/games/keys/costs.h"

/* Enough to keep each lane open for the tune over a few notes in between. */
enum { BEAM_WIDTH = 16 };

/* Steps this close are heard as one run. A figure starts afresh with each bar, and after as many steps as a
 * hand can trill without tiring. */
#define RUN_SECONDS 0.65
enum { LONGEST_FIGURE = 8 };

/* A tune that moves by less than this many semitones over a phrase still uses only the middle lanes. */
enum { NARROWEST_REGISTER = 5 };

/* Sixteenths and triplets both lie on twelfths of a beat. */
#define STEPS_IN_A_BEAT 12
enum { DRAW_DIRECTION = WB_MOST_LANES };

typedef struct {
    double cost;
    size_t parent; /* among the ways of the step before */
    int lead;
    wb_lane_set keys;
} way;

/* The cheapest first. */
typedef struct {
    way items[BEAM_WIDTH];
    size_t count;
} beam;

static void offer(beam *ways, way offered) {
    if (ways->count == BEAM_WIDTH && offered.cost >= WB_LAST(ways)->cost)
        return;
    size_t place = WB_MIN(ways->count, (size_t)BEAM_WIDTH - 1);
    ways->count = place + 1;
    for (; place > 0 && ways->items[place - 1].cost > offered.cost; place--)
        ways->items[place] = ways->items[place - 1];
    ways->items[place] = offered;
}

static void offer_keys(const wb_step_context *context, const wb_hands *hands, way so_far, beam *ways) {
    /* This goes through every set of the usable lanes. */
    for (wb_lane_set keys = context->usable; keys; keys = (keys - 1) & context->usable) {
        if (wb_count_lanes(keys) > context->step->size)
            continue;
        for (int lead = 0; lead < context->lanes; lead++)
            if (wb_has_lane(keys, lead))
                offer(ways, (way){so_far.cost + wb_step_cost(context, hands, lead, keys), so_far.parent, lead,
                                  keys});
    }
}

static wb_interval register_of(const wb_steps *steps) {
    wb_interval pitches = {INFINITY, -INFINITY};
    WB_EACH (step, steps)
        if (step->pitch)
            pitches = (wb_interval){fmin(pitches.low, step->pitch), fmax(pitches.high, step->pitch)};
    double missing = fmax(NARROWEST_REGISTER - (pitches.high - pitches.low), 0);
    return (wb_interval){pitches.low - missing / 2, pitches.high + missing / 2};
}

/* The way that most of the tune's intervals go in the figure that starts here, or else as luck has it. */
static int roll_direction(const wb_steps *steps, size_t first, uint64_t key) {
    int rises = 0;
    int last_pitch = 0;
    size_t end = WB_MIN(first + LONGEST_FIGURE, steps->count);
    for (size_t i = first; i < end && steps->items[i].bar == steps->items[first].bar; i++) {
        int pitch = steps->items[i].pitch;
        if (pitch && last_pitch)
            rises += WB_COMPARE(pitch, last_pitch);
        last_pitch = pitch ? pitch : last_pitch;
    }
    if (rises == 0)
        return wb_random(key, DRAW_DIRECTION) < 0.5 ? -1 : 1;
    return WB_COMPARE(rises, 0);
}

typedef struct {
    const wb_steps *steps;
    uint64_t key;
    wb_interval pitches;
    int last_pitch;
    wb_step_context context;
} step_reader;

/* Luck is keyed by the place in the phrase, so a step that comes or goes leaves the others theirs. */
static void read_step(step_reader *reader, size_t index) {
    const wb_step *step = &reader->steps->items[index];
    wb_step_context *context = &reader->context;
    uint64_t key = wb_key(reader->key, (uint64_t)llround(step->beat * STEPS_IN_A_BEAT));
    context->step = step;
    context->gap = index ? step->moment->time - step[-1].moment->time : INFINITY;
    bool goes_on = context->gap <= RUN_SECONDS && step->bar == step[-1].bar;
    context->place_in_run = goes_on ? (context->place_in_run + 1) % LONGEST_FIGURE : 0;
    if (context->place_in_run == 0)
        context->direction = roll_direction(reader->steps, index, key);
    if (step->pitch) {
        context->interval = step->pitch - reader->last_pitch;
        context->height = (step->pitch - reader->pitches.low) / (reader->pitches.high - reader->pitches.low);
        reader->last_pitch = step->pitch;
    }
    for (int lane = 0; lane < context->lanes; lane++)
        context->luck[lane] = wb_random(key, (uint64_t)lane);
}

/* `hands` are those of each of the earlier ways, and become those of the new ones. */
static void take_step(const wb_step_context *context, const beam *earlier, wb_hands hands[BEAM_WIDTH],
                      beam *ways) {
    for (size_t i = 0; i < earlier->count; i++)
        offer_keys(context, &hands[i], (way){.cost = earlier->items[i].cost, .parent = i}, ways);
    assert(ways->count > 0);
    wb_hands played[BEAM_WIDTH];
    for (size_t i = 0; i < ways->count; i++) {
        played[i] = hands[ways->items[i].parent];
        wb_play_step(context, ways->items[i].lead, ways->items[i].keys, &played[i]);
    }
    memcpy(hands, played, ways->count * sizeof *hands);
}

void wb_choose_fingering(const wb_keys_plan *plan, const wb_active_rule *active, const wb_passage *passage,
                         wb_steps *steps) {
    const wb_keys_rule *rule = active->rule->game;
    step_reader reader = {.steps = steps,
                          .key = wb_phrase_key(active, passage->seed, passage->phrase),
                          .pitches = register_of(steps),
                          .context = {.pattern = passage->pattern,
                                      .lanes = plan->lanes,
                                      .usable = rule->lanes,
                                      .same_key_seconds = plan->limits.same_key_seconds}};
    /* Beam i holds the ways to have played i steps. */
    beam *beams = WB_NEW(beam, steps->count + 1);
    beams[0].count = 1;
    wb_hands hands[BEAM_WIDTH] = {wb_rested_hands()};
    for (size_t i = 0; i < steps->count; i++) {
        read_step(&reader, i);
        take_step(&reader.context, &beams[i], hands, &beams[i + 1]);
    }
    size_t best = 0;
    for (size_t i = steps->count; i > 0; i--) {
        const way *chosen = &beams[i].items[best];
        steps->items[i - 1].lead = chosen->lead;
        steps->items[i - 1].keys = chosen->keys;
        best = chosen->parent;
    }
    wb_free(beams);
}
