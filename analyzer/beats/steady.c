/* Lines are grown from every even run of tracked beats. A Viterbi search then gives each beat to a line
 * or leaves it tracked, paying for each change, so that one line carries on through a break or a
 * confused passage, and a real change of tempo or a splice starts another. */
#include "analyzer/beats/steady.h"

#include "analyzer/beats/runs.h"
#include "base/numbers.h"

/* A run of marks seeds a line if it agrees with it this well, and with no other line nearly as well. */
#define SEED_AGREEMENT 0.75
#define SEED_LEAD 0.1
/* A mark this close to a line's beat or off-beat joins its fit. */
#define JOIN_SECONDS 0.03
/* The weight of missed marks, net of those that joined, at which a line stops growing. More carries a line
 * over longer breaks. */
#define MOST_MISSED_WEIGHT 24.0
/* Keeps a division safe. */
#define TINY_WEIGHT 1e-9

/* What a mark scores if it is left tracked. A line must agree better, which is about 20 ms of spread. */
#define TRACKED_AGREEMENT 0.75
/* In units of one sure beat that agrees fully. A tempo is likelier to change after a pause. */
#define CHANGE_COST 3.0
#define CHANGE_COST_AFTER_PAUSE 1.5
/* And many pieces slow down over their last marks. */
#define CLOSING_CHANGE_COST 1.0
/* A pause is this long with no onset, leaving out the mark's own. */
#define PAUSE_SECONDS 2.0
#define OWN_ONSET_SECONDS 0.03

enum {
    SEED_BEATS = 16,           /* four bars */
    CLOSING_BEATS = 32,        /* eight bars */
    LONGEST_DETOUR_BEATS = 32, /* eight bars */
    PERIOD_REACH = 2,          /* marks each way, whose gaps give the tempo there */
    FEWEST_SEED_BEATS = 6,     /* in a shorter track, any beats would look even */
    MOST_LINES = UINT8_MAX,    /* an owner is one byte, */
    TRACKED = MOST_LINES,      /* and this one means no line */
    ASSIGNMENT_PASSES = 2,     /* of giving marks to lines and fitting the lines again */
    REFIT_PASSES = 3,          /* since each fit changes which marks are close enough to join */
};

typedef struct {
    const wb_pulse *pulse;
    const wb_mark *marks;
    size_t mark_count;
    wb_line lines[MOST_LINES];
    size_t line_count;
    uint8_t *owners; /* for each mark the index of a line, or TRACKED */
} line_fitting;

/* One end of a line that is growing. */
typedef struct {
    long next_mark;
    long direction;
    double missed_weight;
} growing_end;

/* The mean gap over a few marks each way. There must be two marks. */
static double local_period(const line_fitting *fitting, const wb_mark *mark) {
    size_t index = (size_t)(mark - fitting->marks);
    size_t first = index - WB_MIN(index, (size_t)PERIOD_REACH);
    size_t last = WB_MIN(index + PERIOD_REACH, fitting->mark_count - 1);
    return (fitting->marks[last].time - fitting->marks[first].time) / (double)(last - first);
}

static double mean_agreement(const line_fitting *fitting, wb_line line, const wb_mark *marks, size_t count) {
    double sum = 0;
    double total_weight = TINY_WEIGHT;
    for (size_t i = 0; i < count; i++) {
        sum += marks[i].weight * wb_line_agreement(line, marks[i].time, local_period(fitting, &marks[i]));
        total_weight += marks[i].weight;
    }
    return sum / total_weight;
}

/* Adds a mark that lies on the line's beats or off-beats, and says whether it did. */
static bool join_mark(wb_line_fit *fit, wb_line line, const wb_mark *mark) {
    wb_line_place place = wb_line_nearest(line, mark->time, 2);
    double late = place.seconds_late;
    bool joins = fabs(late) < JOIN_SECONDS;
    if (joins) {
        double closeness = 1 - late * late / (JOIN_SECONDS * JOIN_SECONDS);
        wb_line_fit_add(fit, place.beat, mark->time, mark->weight * closeness);
    }
    return joins;
}

static bool can_grow(const line_fitting *fitting, const growing_end *end) {
    bool has_mark = end->next_mark >= 0 && end->next_mark < (long)fitting->mark_count;
    return has_mark && end->missed_weight <= MOST_MISSED_WEIGHT;
}

static void grow_by_one_mark(const line_fitting *fitting, growing_end *end, wb_line_fit *fit, wb_line *line) {
    const wb_mark *mark = &fitting->marks[end->next_mark];
    bool joined = join_mark(fit, *line, mark);
    end->missed_weight = fmax(0, end->missed_weight + (joined ? -mark->weight : mark->weight));
    wb_line_fit_solve(fit, line);
    end->next_mark += end->direction;
}

/* The ends take turns, and the line is solved after each mark, so that it never has to predict far. */
static void grow_line(const line_fitting *fitting, size_t seed_first, size_t seed_end, wb_line_fit *fit,
                      wb_line *line) {
    growing_end later = {.next_mark = (long)seed_end, .direction = 1};
    growing_end earlier = {.next_mark = (long)seed_first - 1, .direction = -1};
    while (can_grow(fitting, &later) || can_grow(fitting, &earlier)) {
        if (can_grow(fitting, &later))
            grow_by_one_mark(fitting, &later, fit, line);
        if (can_grow(fitting, &earlier))
            grow_by_one_mark(fitting, &earlier, fit, line);
    }
}

/* The newest lines are asked first, being the likeliest to explain the marks. */
static bool needs_own_line(const line_fitting *fitting, wb_line line, const wb_mark *marks, size_t count) {
    double agreement = line.period > 0 ? mean_agreement(fitting, line, marks, count) : 0;
    bool needed = agreement > SEED_AGREEMENT;
    for (size_t left = fitting->line_count; needed && left > 0; left--)
        needed = mean_agreement(fitting, fitting->lines[left - 1], marks, count) < agreement - SEED_LEAD;
    return needed;
}

/* The runs overlap by half. */
static void seed_lines(line_fitting *fitting) {
    size_t width = WB_MIN(fitting->mark_count, (size_t)SEED_BEATS);
    if (width < FEWEST_SEED_BEATS)
        return;
    for (size_t first = 0; first + width <= fitting->mark_count; first += width / 2) {
        if (fitting->line_count == MOST_LINES)
            return;
        const wb_mark *marks = fitting->marks + first;
        wb_line_fit fit = {0};
        for (size_t i = 0; i < width; i++)
            wb_line_fit_add(&fit, (double)i, marks[i].time, marks[i].weight);
        wb_line line = {0};
        wb_line_fit_solve(&fit, &line);
        if (!needs_own_line(fitting, line, marks, width))
            continue;
        grow_line(fitting, first, first + width, &fit, &line);
        fitting->lines[fitting->line_count] = line;
        fitting->line_count++;
    }
}

static bool follows_pause(const wb_onset_list *onsets, double time) {
    size_t next = wb_first_onset_from(onsets, time - PAUSE_SECONDS);
    return next == onsets->count || onsets->items[next].time > time - OWN_ONSET_SECONDS;
}

/* Moves the search on by one mark. There is a state for each line, and a last one for staying tracked.
 * `leader` is the best state so far, and the new one is returned. */
static size_t advance_scores(const line_fitting *fitting, const wb_mark *mark, size_t leader, double *scores,
                             uint8_t *came_from) {
    bool after_pause = follows_pause(fitting->pulse->onsets, mark->time);
    double change_cost = after_pause ? CHANGE_COST_AFTER_PAUSE : CHANGE_COST;
    bool is_closing = fitting->marks + fitting->mark_count - mark <= CLOSING_BEATS;
    double leading_score = scores[leader];
    double say = mark->weight * mark->weight; /* a faint beat may be anywhere, and proves little */
    size_t best = 0;
    for (size_t state = 0; state <= fitting->line_count; state++) {
        bool is_tracked = state == fitting->line_count;
        double score_after_change =
            leading_score - (is_tracked && is_closing ? CLOSING_CHANGE_COST : change_cost);
        double agreement = TRACKED_AGREEMENT;
        if (!is_tracked)
            agreement = wb_line_agreement(fitting->lines[state], mark->time, local_period(fitting, mark));
        bool changes = score_after_change > scores[state];
        came_from[state] = (uint8_t)(changes ? leader : state);
        scores[state] = fmax(scores[state], score_after_change) + say * agreement;
        if (scores[state] > scores[best])
            best = state;
    }
    return best;
}

static void assign_owners(line_fitting *fitting) {
    size_t states = fitting->line_count + 1;
    double scores[MOST_LINES + 1] = {0};
    uint8_t *came_from = WB_NEW(uint8_t, fitting->mark_count * states);
    size_t state = 0;
    for (size_t i = 0; i < fitting->mark_count; i++)
        state = advance_scores(fitting, &fitting->marks[i], state, scores, came_from + i * states);
    for (size_t left = fitting->mark_count; left > 0; left--) {
        size_t i = left - 1;
        fitting->owners[i] = (uint8_t)(state < fitting->line_count ? state : TRACKED);
        state = came_from[i * states + state];
    }
    wb_free(came_from);
}

/* `first` and `last` are the outermost marks that the line owns. */
static wb_line refit_line(const line_fitting *fitting, size_t index, size_t first, size_t last,
                          double track_period) {
    wb_line line = fitting->lines[index];
    for (int pass = 0; pass < REFIT_PASSES; pass++) {
        wb_line_fit fit = {0};
        for (size_t i = first; i <= last; i++)
            if (fitting->owners[i] == index)
                join_mark(&fit, line, &fitting->marks[i]);
        wb_line_fit_solve(&fit, &line);
    }
    /* A line that was seeded at half or double the tempo takes that of its marks, and then the track's. */
    double start = fitting->marks[first].time;
    double end = fitting->marks[last].time;
    double own_period = wb_typical_period(fitting->marks + first, last - first + 1);
    if (own_period > 0)
        wb_line_choose_beats(&line, fitting->pulse, own_period, start, end);
    wb_line_choose_beats(&line, fitting->pulse, track_period, start, end);
    return line;
}

/* Fits each line to the marks that it was given, and drops those that got none. That leaves the owners out of
 * date. */
static void refit_lines(line_fitting *fitting) {
    double track_period = wb_typical_period(fitting->marks, fitting->mark_count);
    size_t kept = 0;
    for (size_t index = 0; index < fitting->line_count; index++) {
        size_t first = 0;
        while (first < fitting->mark_count && fitting->owners[first] != index)
            first++;
        if (first == fitting->mark_count)
            continue;
        size_t last = fitting->mark_count - 1;
        while (fitting->owners[last] != index)
            last--;
        fitting->lines[kept] = refit_line(fitting, index, first, last, track_period);
        kept++;
    }
    fitting->line_count = kept;
}

/* Whether the marks after one mark lead back to its line on another, with no beat gained or lost. */
static bool returns_in_step(const line_fitting *fitting, size_t from, size_t to) {
    if (fitting->owners[from] == TRACKED || fitting->owners[to] != fitting->owners[from])
        return false;
    double seconds = fitting->marks[to].time - fitting->marks[from].time;
    return fabs(seconds - (double)(to - from) * fitting->lines[fitting->owners[from]].period) <
           2 * JOIN_SECONDS;
}

/* Players who stray from a click and come back to it have not changed the tempo. */
static void close_detours(line_fitting *fitting) {
    for (size_t from = 0; from + 1 < fitting->mark_count; from++) {
        size_t to = from + 1;
        while (to + 1 < fitting->mark_count && to - from < LONGEST_DETOUR_BEATS &&
               !returns_in_step(fitting, from, to))
            to++;
        if (returns_in_step(fitting, from, to) && fitting->owners[from + 1] != fitting->owners[from])
            memset(fitting->owners + from, fitting->owners[from], to - from);
    }
}

static wb_runs list_runs(const line_fitting *fitting) {
    wb_runs runs = {0};
    for (size_t i = 0; i < fitting->mark_count; i++) {
        uint8_t owner = fitting->owners[i];
        if (i == 0 || owner != fitting->owners[i - 1]) {
            wb_run run = {.first = i, .is_tracked = owner == TRACKED};
            if (!run.is_tracked)
                run.line = fitting->lines[owner];
            WB_PUSH(&runs, run);
        }
        WB_LAST(&runs)->end = i + 1;
    }
    return runs;
}

void wb_steady_marks(const wb_pulse *pulse, wb_marks *marks) {
    line_fitting fitting = {
        .pulse = pulse,
        .marks = marks->items,
        .mark_count = marks->count,
        .owners = WB_NEW(uint8_t, marks->count),
    };
    seed_lines(&fitting);
    assign_owners(&fitting);
    for (int pass = 0; pass < ASSIGNMENT_PASSES; pass++) {
        refit_lines(&fitting);
        assign_owners(&fitting);
    }

    close_detours(&fitting);
    wb_runs runs = list_runs(&fitting);
    wb_free(fitting.owners);
    wb_lay_runs(pulse, &runs, marks);
    WB_CLEAR(&runs);
}
