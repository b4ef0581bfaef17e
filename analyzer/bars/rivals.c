/* A run is the steps between two breaks of the count. Its rivals are all the other unbroken counts, over the
 * whole run and over the part of it that suits each best. A rival's margin is the score that it loses by,
 * with the costs of breaking into and out of it. */
#include "analyzer/bars/rivals.h"

#include "base/numbers.h"

/* A passage that misleads does so all along, so beyond this many steps a margin counts only by the root of
 * its length. */
#define INDEPENDENT_STEPS 32.0
/* The log odds that each unit of such a margin is worth. It is under 1 because the witnesses hear the same
 * sound, so their scores overlap. docs/figures.md compares the confidence with the share that is right. */
#define MARGIN_SLOPE 0.6

enum { SHORTEST_PASSAGE_STEPS = 16 }; /* two bars of four */

typedef struct {
    const wb_count_problem *problem;
    const wb_count *counts;
    int laps;
    size_t first, end; /* the run's steps */
} count_run;

/* The cost of the count that was found, in reaching a step. */
static double own_cost(const count_run *run, size_t step) {
    if (step == 0 || step == run->problem->step_count)
        return 0;
    return wb_count_cost(&run->problem->steps[step], run->counts[step - 1], run->counts[step]);
}

/* A break need not fall exactly on the step, so one that is ruled out there costs what a short bar would. */
static double edge_cost(const count_run *run, size_t step, wb_count before, wb_count after) {
    const wb_step_evidence *evidence = &run->problem->steps[step];
    double cost = wb_count_cost(evidence, before, after);
    if (isfinite(cost))
        return cost;
    bool slips = (before.place + 1 - after.place) % 2 != 0;
    if (slips || before.length % 2 != after.length % 2)
        return evidence->slip_cost;
    return before.length != after.length ? evidence->both_cost : evidence->short_bar_cost;
}

/* What a rival pays beyond the found count, to start on a step with `rival`, or to end before one that it
 * would give `rival`. */
static double entry_cost(const count_run *run, size_t step, wb_count rival) {
    return step ? edge_cost(run, step, run->counts[step - 1], rival) - own_cost(run, step) : 0;
}

static double exit_cost(const count_run *run, size_t step, wb_count rival) {
    if (step == run->problem->step_count)
        return 0;
    wb_count last = wb_count_on(rival, (size_t)rival.length - 1);
    return edge_cost(run, step, last, run->counts[step]) - own_cost(run, step);
}

static double lead_at(const count_run *run, size_t step, wb_count rival) {
    const wb_step_evidence *evidence = &run->problem->steps[step];
    return wb_count_score(evidence, run->counts[step]) - wb_count_score(evidence, rival);
}

static double chance_of_margin(const count_run *run, double margin, size_t steps) {
    double steps_in_a_lap = (double)steps / run->laps;
    double worth = sqrt(fmin(INDEPENDENT_STEPS / steps_in_a_lap, 1)) / run->laps;
    return 1 / (1 + exp(-MARGIN_SLOPE * fmax(margin, 0) * worth));
}

/* `start` is the rival's count on the run's first step. */
static void try_passage(const count_run *run, wb_count start, size_t first, size_t end, double margin,
                        wb_rival *strongest) {
    double chance = chance_of_margin(run, margin, end - first);
    if (chance < strongest->chance)
        *strongest = (wb_rival){first, end, wb_count_on(start, first - run->first), chance};
}

/* One pass finds the part with the least margin, as Kadane's algorithm finds the largest sum. */
static void try_rival(const count_run *run, wb_count start, wb_rival *strongest) {
    double whole_margin = entry_cost(run, run->first, start);
    double open_margin = whole_margin;
    size_t open_first = run->first;
    wb_rival part = {0};
    double part_margin = INFINITY;
    wb_count rival = start;
    for (size_t step = run->first; step < run->end; step++) {
        double fresh_margin = rival.place == 0 ? entry_cost(run, step, rival) : INFINITY;
        if (fresh_margin < open_margin) {
            open_margin = fresh_margin;
            open_first = step;
        }
        double lead = lead_at(run, step, rival);
        whole_margin += lead;
        open_margin += lead;
        rival.place = rival.place + 1 < rival.length ? rival.place + 1 : 0;
        bool may_end = step + 1 == run->end || run->counts[step + 1].place == 0;
        if (!may_end || step + 1 - open_first < SHORTEST_PASSAGE_STEPS)
            continue;
        double margin = open_margin + exit_cost(run, step + 1, rival);
        if (margin < part_margin) {
            part_margin = margin;
            part = (wb_rival){.first = open_first, .end = step + 1};
        }
    }
    try_passage(run, start, run->first, run->end, whole_margin + exit_cost(run, run->end, rival), strongest);
    if (part.end)
        try_passage(run, start, part.first, part.end, part_margin, strongest);
}

/* Bars that are only halved or joined in pairs are the same reading, as half and double the tempo are. */
static bool is_same_reading(wb_count a, wb_count b) {
    int shorter = WB_MIN(a.length, b.length);
    int longer = WB_MAX(a.length, b.length);
    return (longer == shorter || longer == 2 * shorter) && a.place % shorter == b.place % shorter;
}

static wb_rival strongest_rival(const count_run *run) {
    wb_rival strongest = {.chance = 1};
    for (int length = 1; length <= WB_LONGEST_BAR; length++) {
        for (int place = 0; run->problem->has_length[length] && place < length; place++) {
            wb_count start = {length, place};
            if (!is_same_reading(start, run->counts[run->first]))
                try_rival(run, start, &strongest);
        }
    }
    return strongest;
}

void wb_find_rivals(const wb_count_problem *problem, const wb_count *counts, int laps, wb_rivals *rivals) {
    count_run run = {.problem = problem, .counts = counts, .laps = laps};
    for (run.first = 0; run.first < problem->step_count; run.first = run.end) {
        run.end = run.first + 1;
        while (run.end < problem->step_count &&
               wb_same_count(wb_count_on(counts[run.end - 1], 1), counts[run.end]))
            run.end++;
        bool is_whole = run.end - run.first == problem->step_count;
        if (!is_whole && run.end - run.first < SHORTEST_PASSAGE_STEPS)
            continue;
        wb_rival rival = strongest_rival(&run);
        if (rival.chance < 1)
            WB_PUSH(rivals, rival);
    }
}
