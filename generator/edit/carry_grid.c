#include "generator/edit/carry_grid.h"

/* Beats this close are the same beat, and a passage whose beats are this close to even is steady. */
#define SAME_BEAT_SECONDS 0.02
#define STEADY_SECONDS 0.004
/* The share of a passage's beats that may differ, as those beside a splice do. */
#define MOST_DIFFERING 0.1

#define BPM_STEPS 1e4

/* Whole old bars of one meter and one tempo, within a span. */
typedef struct {
    const wb_matched_span *span;
    double first_beat, end_beat;
    int meter;
    double beat_seconds;
} bar_run;

typedef WB_LIST(bar_run) run_list;

static void add_bar(const wb_grid *grid, bar_run bar, run_list *runs) {
    bar_run *last = runs->count ? WB_LAST(runs) : NULL;
    double end = wb_grid_seconds(grid, bar.end_beat);
    if (last && last->span == bar.span && last->meter == bar.meter && last->end_beat == bar.first_beat) {
        double start = wb_grid_seconds(grid, last->first_beat);
        if (fabs(start + last->beat_seconds * (bar.end_beat - last->first_beat) - end) < STEADY_SECONDS) {
            last->end_beat = bar.end_beat;
            last->beat_seconds = (end - start) / (last->end_beat - last->first_beat);
            return;
        }
    }
    bar.beat_seconds = (end - wb_grid_seconds(grid, bar.first_beat)) / bar.meter;
    WB_PUSH(runs, bar);
}

static run_list list_runs(const wb_mix_map *map) {
    const wb_grid *grid = &map->old_mix.grid;
    run_list runs = {0};
    WB_EACH (span, &map->spans) {
        if (!span->is_by_clock || !wb_grid_has_pulse(grid))
            break;
        double end_beat = fmin(span->end_beat, (double)grid->count);
        for (int bar = wb_grid_position(grid, span->first_beat).bar;
             wb_grid_bar_start(grid, bar + 1) <= end_beat; bar++) {
            bar_run own = {.span = span,
                           .first_beat = wb_grid_bar_start(grid, bar),
                           .end_beat = wb_grid_bar_start(grid, bar + 1)};
            own.meter = (int)(own.end_beat - own.first_beat);
            bool is_in_both =
                own.first_beat >= fmax(span->first_beat, 0) &&
                wb_grid_seconds(grid, own.first_beat) + span->shift_seconds > -SAME_BEAT_SECONDS;
            if (is_in_both && own.meter >= WB_SHORTEST_METER && own.meter <= WB_LONGEST_METER)
                add_bar(grid, own, &runs);
        }
    }
    return runs;
}

static double new_seconds(const wb_mix_map *map, const bar_run *run, double old_beat) {
    return wb_grid_seconds(&map->old_mix.grid, old_beat) + run->span->shift_seconds;
}

static bool differs(const wb_mix_map *map, const bar_run *run) {
    const wb_grid *grid = &map->new_mix.grid;
    int count = (int)(run->end_beat - run->first_beat);
    int differing = 0;
    for (int i = 0; i < count; i++) {
        double time = new_seconds(map, run, run->first_beat + i);
        double beat = round(wb_grid_beats(grid, time));
        bool is_same = fabs(wb_grid_seconds(grid, beat) - time) < SAME_BEAT_SECONDS &&
                       wb_grid_position(grid, beat).beat == i % run->meter + 1;
        differing += !is_same || !wb_grid_has_pulse(grid);
    }
    return differing > MOST_DIFFERING * count;
}

static double bpm_of(const bar_run *run) {
    return wb_clamp(wb_round(60 / run->beat_seconds, BPM_STEPS), WB_LOWEST_BPM, WB_HIGHEST_BPM);
}

bool wb_carry_whole_grid(const wb_mix_map *map, wb_corrections *corrections) {
    run_list runs = list_runs(map);
    const bar_run *longest = runs.items;
    WB_EACH (run, &runs)
        if (run->end_beat - run->first_beat > longest->end_beat - longest->first_beat)
            longest = run;
    const wb_analysis *old = map->old_mix.analysis;
    bool is_one_grid =
        old->tempo.kind == WB_GRID_STEADY || (old->corrections.bpm > 0 && old->corrections.has_offset);
    bool is_carried = longest && is_one_grid && differs(map, longest);
    if (is_carried) {
        double downbeat = fmax(new_seconds(map, longest, longest->first_beat), 0);
        corrections->bpm = bpm_of(longest);
        corrections->meter = longest->meter;
        corrections->has_offset = true;
        corrections->offset = wb_round(fmod(downbeat, longest->meter * longest->beat_seconds), WB_TIME_STEPS);
    }
    WB_CLEAR(&runs);
    return is_carried;
}

bool wb_carry_passage_grids(const wb_mix_map *map, wb_corrections *corrections) {
    double duration = map->new_mix.analysis->track.duration;
    size_t count_before = corrections->change_count;
    run_list runs = list_runs(map);
    /* A grid that follows the players has too many runs to be written down. */
    bool can_be_written = map->old_mix.analysis->tempo.kind != WB_GRID_TRACKED;
    WB_EACH (run, &runs) {
        double start = wb_round(fmax(new_seconds(map, run, run->first_beat), 0), WB_TIME_STEPS);
        double end = wb_round(new_seconds(map, run, run->end_beat), WB_TIME_STEPS);
        if (!can_be_written || corrections->change_count == WB_MOST_GRID_CHANGES || start >= duration ||
            !differs(map, run))
            continue;
        bool reaches_the_end = end > duration - run->meter * run->beat_seconds;
        corrections->changes[corrections->change_count] = (wb_grid_change){.from = start,
                                                                           .to = reaches_the_end ? 0 : end,
                                                                           .bpm = bpm_of(run),
                                                                           .offset = start,
                                                                           .has_offset = true,
                                                                           .meter = run->meter};
        corrections->change_count++;
    }
    WB_CLEAR(&runs);
    return corrections->change_count > count_before;
}

bool wb_grids_differ(const wb_mix_map *map) {
    run_list runs = list_runs(map);
    bool any_differs = false;
    WB_EACH (run, &runs)
        any_differs |= differs(map, run);
    WB_CLEAR(&runs);
    return any_differs;
}
