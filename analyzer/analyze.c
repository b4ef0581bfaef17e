#include "analyzer/analyze.h"

#include "analyzer/balance.h"
#include "analyzer/dynamics.h"
#include "analyzer/form/sections.h"
#include "analyzer/grid/grid.h"
#include "analyzer/grid/replace.h"
#include "analyzer/onsets.h"
#include "base/host.h"
#include "base/numbers.h"

/* A rough share of the work, for the progress only. */
#define ONSETS_PROGRESS_SHARE 0.1

typedef struct {
    const wb_features *features;
    const wb_analyze_options *options;
    wb_analysis *analysis;
} analysis_job;

wb_analyze_options wb_analyze_defaults(void) {
    return (wb_analyze_options){.peaks = wb_peak_defaults(), .threads = 1};
}

/* From the first onset to the last, and through whatever is still audible beyond them. */
static wb_pulse sounding_pulse(const wb_analysis *analysis, const wb_pulse_frame *frames, size_t count) {
    const double blur = 1.0, audible = 0.05; /* the intensity curve is smoothed over about a second */
    wb_pulse pulse = {frames, count, &analysis->onsets, INFINITY, 0};
    for (size_t i = 0; i < analysis->intensity.count; i++)
        if (analysis->intensity.items[i] > audible) {
            pulse.start = fmin(pulse.start, (double)i / WB_INTENSITY_RATE + blur);
            pulse.end = (double)i / WB_INTENSITY_RATE - (i + 1 < analysis->intensity.count ? blur : -blur);
        }
    if (analysis->onsets.count) {
        pulse.start = fmin(pulse.start, analysis->onsets.items[0].time);
        pulse.end = fmax(pulse.end, analysis->onsets.items[analysis->onsets.count - 1].time + 0.05);
    }
    pulse.end = fmin(pulse.end, analysis->track.duration);
    pulse.start = fmin(pulse.start, pulse.end);
    return pulse;
}

/* The two halves share only the onsets. */
static void run_half(void *context, size_t half) {
    const analysis_job *job = context;
    wb_analysis *analysis = job->analysis;
    if (half) {
        wb_find_peaks(job->features, &analysis->onsets, &job->options->peaks, &analysis->peaks);
        wb_measure_balance(&job->features->spectrum, analysis);
        return;
    }
    wb_measure_dynamics(job->features, analysis);
    wb_pulse pulse = sounding_pulse(analysis, job->features->pulse.items, job->features->pulse.count);
    wb_fit_grid(&pulse, analysis);
    wb_find_sections(job->features, analysis);
}

static bool run_stages(analysis_job *job, wb_error *error) {
    const wb_progress *progress = &job->options->progress;
    if (!wb_report_progress(progress, 0, error))
        return false;
    wb_find_onsets(job->features, &job->analysis->onsets);
    if (!wb_report_progress(progress, ONSETS_PROGRESS_SHARE, error))
        return false;
    wb_host_parallel_for(2, job->options->threads, run_half, job);
    return wb_report_progress(progress, 1, error);
}

bool wb_analyze(const wb_features *features, const wb_analyze_options *options, wb_analysis *analysis,
                wb_error *error) {
    *analysis = (wb_analysis){
        .track = features->track,
        .corrections = options->corrections,
        .peaks_per_second = options->peaks.per_second,
        .eq = options->peaks.eq,
    };
    if (!wb_check_corrections(&options->corrections, features->track.duration, error))
        return false;
    WB_EACH (warning, &features->warnings)
        WB_PUSH(&analysis->warnings, wb_copy_text(*warning));
    analysis_job job = {features, options, analysis};
    if (!run_stages(&job, error)) {
        wb_analysis_free(analysis);
        return false;
    }
    return true;
}

void wb_override_corrections(wb_corrections *base, const wb_corrections *top) {
    base->bpm = top->bpm > 0 ? top->bpm : base->bpm;
    base->meter = top->meter ? top->meter : base->meter;
    base->offset = top->has_offset ? top->offset : base->offset;
    base->has_offset |= top->has_offset;
}

bool wb_regrid(wb_analysis *analysis, const wb_corrections *corrections, wb_error *error) {
    wb_corrections was = analysis->corrections, wanted = was;
    wb_override_corrections(&wanted, corrections);
    if (wanted.bpm == was.bpm && wanted.meter == was.meter && wanted.has_offset == was.has_offset &&
        wanted.offset == was.offset)
        return true;
    if (!wb_check_corrections(&wanted, analysis->track.duration, error))
        return false;
    size_t count;
    wb_pulse_frame *frames = wb_pulse_from_analysis(analysis, &count);
    wb_pulse pulse = sounding_pulse(analysis, frames, analysis->beats.count || wanted.bpm > 0 ? count : 0);
    wb_analysis old = wb_take_grid(analysis);
    analysis->corrections = wanted;
    if (wanted.bpm == 0 && old.tempo.kind == WB_GRID_STEADY && old.tempo.bpm >= WB_LOWEST_BPM)
        analysis->corrections.bpm = old.tempo.bpm; /* a tempo that was not corrected stays exactly as found */
    wb_fit_grid(&pulse, analysis);
    analysis->corrections = wanted;
    wb_carry_form(&old, analysis);
    wb_free(frames);
    return true;
}
