#include "generator/report/windows.h"

#include "base/statistics.h"

/* A window is a phrase of four bars, and never so short that one spawn makes it look dense. */
enum { WINDOW_BEATS = 16 };
#define LEAST_WINDOW_SECONDS 2.0

/* With nothing to face for this long, a player can relax. */
#define REST_SECONDS 3.0
/* Music this intense with nothing to do is likely a mistake. */
#define INTENSE 0.6

#define HUNDREDTHS 100
#define MILLISECOND 1e-3

double wb_count_in_window(const wb_doubles *times, double start, double end) {
    return (double)wb_count_between(times, start - MILLISECOND, end - MILLISECOND);
}

static double mean_intensity(const wb_level *level, double start, double end) {
    double intensity = 0;
    for (int beat = 0; beat < WINDOW_BEATS; beat++) {
        double time = wb_mix(start, end, (beat + 0.5) / WINDOW_BEATS);
        intensity += wb_level_envelope(level, WB_ENVELOPE_INTENSITY, time) / WINDOW_BEATS;
    }
    return intensity;
}

void wb_report_windows(const wb_doubles *moments, wb_strain_meter *strain_of, const void *context,
                       wb_report *report) {
    const wb_level *level = report->level;
    double duration = level->info.duration;
    report->rate = wb_round((double)moments->count / fmax(duration, MILLISECOND), HUNDREDTHS);
    double end_beat = wb_grid_bar_start(&level->grid, 1);
    double most_strain = 0;
    int empty_count = 0;
    double start = 0;
    while (start < duration) {
        end_beat += WINDOW_BEATS;
        double end = fmax(wb_grid_seconds(&level->grid, end_beat), start + LEAST_WINDOW_SECONDS);
        if (end > duration - LEAST_WINDOW_SECONDS)
            end = duration;
        double rate = wb_count_in_window(moments, start, end) / (end - start);
        double strain = strain_of(context, start, end);
        double intensity = mean_intensity(level, start, end);
        if (strain > most_strain) {
            most_strain = strain;
            report->hardest = report->windows.count;
        }
        if (rate == 0 && intensity > INTENSE && end - start >= 1 && empty_count < WB_MOST_OF_A_KIND) {
            wb_report_warn(report, start, "The music is intense here, but nothing spawns for %.0f s.",
                           end - start);
            empty_count++;
        }
        wb_report_window window = {.start = start,
                                   .end = end,
                                   .rate = wb_round(rate, HUNDREDTHS),
                                   .strain = wb_round(strain, HUNDREDTHS),
                                   .intensity = wb_round(intensity, HUNDREDTHS)};
        WB_PUSH(&report->windows, window);
        start = end;
    }
}

void wb_report_rest(wb_interval gap, wb_report *report) {
    if (gap.high - gap.low >= REST_SECONDS)
        WB_PUSH(&report->rests, gap);
}

void wb_report_rests(const wb_doubles *times, wb_report *report) {
    for (size_t i = 0; i <= times->count; i++) {
        double start = i ? fmax(times->items[i - 1], 0) : 0;
        double end = i < times->count ? times->items[i] : report->level->info.duration;
        wb_report_rest((wb_interval){start, end}, report);
    }
}
