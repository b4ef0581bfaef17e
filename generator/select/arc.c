#include "generator/select/arc.h"

#include "base/statistics.h"

/* A track's quiet and loud levels are the intensities that these shares of its time lie under. A narrower
 * range than this is not stretched, or a steady track would lurch. */
#define QUIET_SHARE 0.1
#define LOUD_SHARE 0.85
#define LEAST_RANGE 0.2

/* The share of drive that comes from the tempo. */
#define TEMPO_SHARE 0.25
/* Drive takes this long to change fully: before a drop, and after the start of a break. Any quicker, and
 * objects would overtake each other. */
#define RAMP_SECONDS 2.5

/* In shares of the loud level. A phrase under the first is calm. One under the second is a rest if it follows
 * a fall, and one under the third always is. */
#define CALM_SHARE 0.8
#define REST_SHARE 0.72
#define HUSH_SHARE 0.3
/* The fall in intensity into a rest. It is counted over two phrases, since a break may start within one. */
#define REST_FALL 0.15
/* A long break turns into calm play after this. */
#define LONGEST_REST_SECONDS 10.0

/* A set piece needs this long to be fought, and this much play before it. A shorter track has none. */
#define CLIMAX_SECONDS 20.0
#define LEAST_CLIMAX_SECONDS 11.0
#define EARLIEST_CLIMAX_SECONDS 21.0
/* In units of intensity. Of like passages, the climax is one that the music rises into, that starts a
 * section, and that comes late. One in the first half must be plainly the loudest. */
#define RISE_WEIGHT 0.25
#define SECTION_BONUS 0.03
#define LATENESS_WEIGHT 0.06
#define FIRST_HALF_PENALTY 0.2
/* For each second by which a rest or the end of the track cuts it short. */
#define SHORTNESS_PENALTY 0.015
/* Sections are compared this far to each side of a phrase's start. */
#define SECTION_PROBE_SECONDS 0.1

/* An idea is developed once it has been played this long, which is about a phrase, and gives way after about
 * two. */
#define SECONDS_TO_LEARN 5.0
#define SECONDS_IN_A_TURN 11.0
/* Ideas are combined from this share of the track on, and none is new after that share. */
#define COMBINING_FROM 0.35
#define LAST_NEW_IDEA 0.8

#define FINE_STEPS 1e6

static double length_of(const wb_plan *plan, const wb_phrase *phrase) {
    return fmax(fmin(phrase->end, plan->analysis->track.duration) - fmax(phrase->start, 0), 0);
}

static wb_interval intensity_range(const wb_plan *plan) {
    wb_doubles seconds = {0};
    WB_EACH (phrase, &plan->phrases)
        for (int second = 0; second < length_of(plan, phrase); second++)
            if (phrase->intensity >= plan->tuning.moments.least_audible_intensity)
                WB_PUSH(&seconds, phrase->intensity);
    double loud = wb_quantile(seconds.items, seconds.count, LOUD_SHARE);
    double quiet = wb_quantile(seconds.items, seconds.count, QUIET_SHARE);
    WB_CLEAR(&seconds);
    return (wb_interval){fmin(quiet, loud - LEAST_RANGE), loud};
}

static bool starts_section(const wb_plan *plan, const wb_phrase *phrase) {
    return wb_section_index(plan->analysis, phrase->start + SECTION_PROBE_SECONDS) !=
           wb_section_index(plan->analysis, phrase->start - SECTION_PROBE_SECONDS);
}

static void mark_rests(wb_plan *plan, double loud) {
    double rest_start = -INFINITY;
    for (size_t i = 0; i < plan->phrases.count; i++) {
        wb_phrase *phrase = &plan->phrases.items[i];
        bool is_low = phrase->intensity < REST_SHARE * loud;
        bool follows_rest = i > 0 && phrase[-1].occasion == WB_FOR_LULL;
        double before = i > 0 ? phrase[-1].intensity : 0;
        if (i > 1)
            before = fmax(before, phrase[-2].intensity);
        bool falls = !follows_rest && before - phrase->intensity > REST_FALL;
        if (is_low && falls)
            rest_start = phrase->start;
        bool goes_on = follows_rest && phrase->end - rest_start < LONGEST_REST_SECONDS;
        if ((is_low && (falls || goes_on)) || phrase->intensity < HUSH_SHARE * loud)
            phrase->occasion = WB_FOR_LULL;
    }
}

/* How good a climax the phrases from `first` make, and where they end. -INFINITY if they are too few. */
static double score_climax(const wb_plan *plan, size_t first, size_t *end) {
    const wb_phrase *phrases = plan->phrases.items;
    double seconds = 0;
    double sum = 0;
    for (*end = first; *end < plan->phrases.count && seconds < CLIMAX_SECONDS; ++*end) {
        if (phrases[*end].occasion == WB_FOR_LULL)
            break;
        seconds += length_of(plan, &phrases[*end]);
        sum += length_of(plan, &phrases[*end]) * phrases[*end].intensity;
    }
    if (seconds < LEAST_CLIMAX_SECONDS || phrases[first].start < EARLIEST_CLIMAX_SECONDS)
        return -INFINITY;
    double lateness = phrases[first].start / plan->analysis->track.duration;
    double score = sum / seconds + LATENESS_WEIGHT * lateness;
    score += RISE_WEIGHT * fmax(phrases[first].intensity - phrases[first - 1].intensity, 0);
    score -= SHORTNESS_PENALTY * fmax(CLIMAX_SECONDS - seconds, 0);
    if (starts_section(plan, &phrases[first]))
        score += SECTION_BONUS;
    return lateness > 0.5 ? score : score - FIRST_HALF_PENALTY;
}

static void mark_climax(wb_plan *plan) {
    double best_score = -INFINITY;
    size_t best_first = 0;
    size_t best_end = 0;
    for (size_t first = 1; first < plan->phrases.count; first++) {
        size_t end;
        double score = score_climax(plan, first, &end);
        if (score > best_score) {
            best_score = score;
            best_first = first;
            best_end = end;
        }
    }
    for (size_t i = best_first; i < best_end; i++)
        plan->phrases.items[i].is_in_climax = true;
}

/* What the player has met so far. */
typedef struct {
    double seconds_played[WB_IDEAS];
    double last_played[WB_IDEAS]; /* the time at which each last ended */
    int current;                  /* or WB_NO_IDEA */
    double turn_seconds;          /* for which it has been playing */
} idea_history;

/* The first idea of a kind that has not been played, or else the one that has waited longest. */
static int next_idea(const idea_history *history, bool is_calm, bool may_be_new) {
    int first = is_calm ? 0 : WB_CALM_IDEAS;
    int end = is_calm ? WB_CALM_IDEAS : WB_IDEAS;
    int best = first;
    for (int idea = first; idea < end; idea++) {
        if (history->seconds_played[idea] == 0)
            return may_be_new ? idea : best;
        if (history->last_played[idea] < history->last_played[best])
            best = idea;
    }
    return best;
}

static int choose_idea(const wb_plan *plan, const idea_history *history, const wb_phrase *phrase,
                       bool is_calm) {
    int current = history->current;
    if (current != WB_NO_IDEA && (current < WB_CALM_IDEAS) == is_calm) {
        double turn = starts_section(plan, phrase) ? SECONDS_TO_LEARN : SECONDS_IN_A_TURN;
        if (history->turn_seconds < turn)
            return current;
    }
    bool may_be_new = !phrase->is_in_climax && phrase->start < LAST_NEW_IDEA * plan->analysis->track.duration;
    return next_idea(history, is_calm, may_be_new);
}

/* The other driving idea that was played last, if the player has learnt it. */
static int choose_partner(const idea_history *history, int own_idea) {
    int best = WB_NO_IDEA;
    for (int idea = WB_CALM_IDEAS; idea < WB_IDEAS; idea++) {
        if (idea == own_idea || history->seconds_played[idea] < SECONDS_TO_LEARN)
            continue;
        if (best == WB_NO_IDEA || history->last_played[idea] > history->last_played[best])
            best = idea;
    }
    return best;
}

/* Returning music keeps its idea and its partner, so a later stage only adds to what the player knows of it.
 */
static void give_part(const wb_plan *plan, const idea_history *history, wb_phrase *phrase, bool is_calm) {
    const wb_phrase *original = &plan->phrases.items[phrase->original];
    bool is_known = phrase->returns && original->occasion != WB_FOR_LULL;
    phrase->idea = is_known ? original->idea : choose_idea(plan, history, phrase, is_calm);
    phrase->partner = is_known ? original->partner : WB_NO_IDEA;
    double played = history->seconds_played[phrase->idea];
    bool may_combine = !is_calm && !phrase->is_in_climax && played >= SECONDS_IN_A_TURN &&
                       phrase->start > COMBINING_FROM * plan->analysis->track.duration;
    if (phrase->partner == WB_NO_IDEA && may_combine)
        phrase->partner = choose_partner(history, phrase->idea);
    phrase->stage = played < SECONDS_TO_LEARN && plan->loop_seconds == 0 ? WB_INTRODUCE : WB_DEVELOP;
    if (phrase->partner != WB_NO_IDEA)
        phrase->stage = WB_COMBINE;
}

static void give_parts(wb_plan *plan, double loud) {
    idea_history history = {.current = WB_NO_IDEA};
    double intensity_sums[2] = {0}; /* of the driving phrases, and of the calm */
    double seconds[2] = {0};
    WB_EACH (phrase, &plan->phrases) {
        bool is_calm = phrase->intensity < CALM_SHARE * loud;
        give_part(plan, &history, phrase, is_calm);
        if (phrase->occasion == WB_FOR_LULL)
            continue;
        double length = length_of(plan, phrase);
        history.turn_seconds = length + (phrase->idea == history.current ? history.turn_seconds : 0);
        history.current = phrase->idea;
        history.seconds_played[phrase->idea] += length;
        history.last_played[phrase->idea] = phrase->end;
        intensity_sums[is_calm] += length * phrase->intensity;
        seconds[is_calm] += length;
    }
    plan->character.driving_intensity =
        wb_round(seconds[false] > 0 ? intensity_sums[false] / seconds[false] : loud, FINE_STEPS);
    plan->character.calm_intensity =
        wb_round(seconds[true] > 0 ? intensity_sums[true] / seconds[true] : REST_SHARE * loud, FINE_STEPS);
}

void wb_plan_arc(wb_plan *plan) {
    wb_interval range = intensity_range(plan);
    if (plan->tuning.phrases.rests_with_the_music)
        mark_rests(plan, range.high);
    mark_climax(plan);
    give_parts(plan, range.high);
    WB_EACH (phrase, &plan->phrases) {
        double relative = wb_clamp((phrase->intensity - range.low) / (range.high - range.low), 0, 1);
        phrase->drive =
            wb_mix(phrase->is_in_climax ? 1 : relative, plan->character.traits[WB_TRAIT_TEMPO], TEMPO_SHARE);
    }
}

void wb_trace_arc(wb_plan *plan) {
    double duration = plan->analysis->track.duration;
    size_t count = (size_t)(duration * WB_INTENSITY_RATE) + 2;
    WB_RESERVE(&plan->drive, count);
    plan->drive.count = count;
    memset(plan->drive.items, 0, count * sizeof(double));
    plan->climax = (wb_interval){INFINITY, -INFINITY};
    WB_EACH (phrase, &plan->phrases) {
        size_t i = (size_t)(wb_clamp(phrase->start - RAMP_SECONDS, 0, duration) * WB_INTENSITY_RATE);
        for (; i < count && (double)i / WB_INTENSITY_RATE < phrase->end + RAMP_SECONDS; i++) {
            double time = (double)i / WB_INTENSITY_RATE;
            double distance = fabs(time - wb_clamp(time, phrase->start, phrase->end));
            plan->drive.items[i] = fmax(plan->drive.items[i], phrase->drive - distance / RAMP_SECONDS);
        }
        if (phrase->is_in_climax)
            plan->climax = (wb_interval){fmin(plan->climax.low, phrase->start), fmin(phrase->end, duration)};
    }
}
