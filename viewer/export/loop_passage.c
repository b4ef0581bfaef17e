#include "viewer/export/loop_passage.h"

#include "viewer/content/laps.h"

#define SHORTEST_SECONDS 3.0
#define LONGEST_SECONDS 8.0
#define SECONDS_WITHOUT_BARS 6.0 /* for music with no pulse, or with bars that are too long */
#define ROUNDING_SECONDS 1e-3    /* by which a bar line may miss a track's end or a section's */

/* Phrases come in powers of two, so those are tried first. */
static const int bar_counts[] = {16, 8, 4, 2, 1, 6, 3, 5, 7};

static double bar_line(const wb_level *level, int bar) {
    return wb_level_seconds(level, (wb_position){.bar = bar, .beat = 1});
}

/* Of those that are in the track. */
static int nearest_bar(const wb_level *level, double time) {
    int bar = wb_level_position(level, time).bar;
    double start = bar_line(level, bar);
    bool is_next_nearer = bar_line(level, bar + 1) - time < time - start;
    return is_next_nearer || start < -ROUNDING_SECONDS ? bar + 1 : bar;
}

/* How many bars from this one make a loop that ends by `latest`, or 0. */
static int count_bars(const wb_level *level, int bar, double latest, double fps) {
    for (size_t i = 0; i < WB_COUNT(bar_counts); i++) {
        double end = bar_line(level, bar + bar_counts[i]);
        double seconds = wb_round(end - bar_line(level, bar), fps);
        if (seconds >= SHORTEST_SECONDS && seconds <= LONGEST_SECONDS && end <= latest + ROUNDING_SECONDS)
            return bar_counts[i];
    }
    return 0;
}

/* A loop's end fades into what came before its start. So that the two are alike, it starts a loop's length
 * into the section, or at least a bar, if there is room. */
static int choose_first_bar(const wb_content *content, double latest, double fps) {
    const wb_level *level = content->level;
    int first = nearest_bar(level, content->preview_time);
    const wb_level_section *section = wb_level_section_at(level, content->preview_time + ROUNDING_SECONDS);
    double end = section ? fmin(section->end, latest) : latest;
    int bars = count_bars(level, first, latest, fps);
    if (bars > 0 && count_bars(level, first + bars, end, fps) == bars)
        return first + bars;
    return count_bars(level, first + 1, end, fps) > 0 ? first + 1 : first;
}

/* Returns false if no number of bars has the right length. If they would run past `latest`, the passage is
 * empty. */
static bool choose_bars(const wb_content *content, double from, double latest, double fps,
                        wb_interval *passage) {
    const wb_level *level = content->level;
    double lap_start = isnan(from) ? 0 : from - wb_time_in_lap(level, from);
    int first = isnan(from) ? choose_first_bar(content, latest, fps) : nearest_bar(level, from - lap_start);
    int bars = count_bars(level, first, latest - lap_start, fps);
    passage->low = fmax(lap_start + bar_line(level, first), 0);
    passage->high = bars > 0 ? lap_start + bar_line(level, first + bars) : passage->low;
    return count_bars(level, first, INFINITY, fps) > 0;
}

bool wb_choose_loop_passage(const wb_content *content, double from, double latest, double fps,
                            wb_interval *passage, wb_error *error) {
    bool has_bars =
        wb_level_about(content->level)->has_pulse && choose_bars(content, from, latest, fps, passage);
    if (!has_bars) {
        passage->low = isnan(from) ? content->preview_time : from;
        passage->high = fmin(passage->low + SECONDS_WITHOUT_BARS, latest);
    }
    if (wb_round(passage->high - passage->low, fps) < SHORTEST_SECONDS)
        return wb_fail(
            error,
            "%s: ends too soon after %.2f s for a loop of %g s or more; give an earlier --from, or --to",
            content->song->source, passage->low, SHORTEST_SECONDS);
    return true;
}
