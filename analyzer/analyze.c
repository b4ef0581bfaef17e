#include "analyzer/analyze.h"

#include <assert.h>

#include "analyzer/dynamics.h"
#include "analyzer/form/sections.h"
#include "analyzer/grid/grid.h"
#include "analyzer/grid/replace.h"
#include "analyzer/melody/melody.h"
#include "analyzer/mix/balance.h"
#include "analyzer/onsets.h"
#include "base/host.h"
#include "base/numbers.h"

/* A rough share of the work, for the progress only. */
#define ONSETS_PROGRESS_SHARE 0.1
/* An intensity over this counts as sound. Any sound that is not fading out has a little more. */
#define AUDIBLE_INTENSITY 0.05
/* The intensity curve is smoothed, which spreads a sound by about this much each way. */
#define INTENSITY_BLUR_SECONDS 1.0
/* The sound lasts at least this long after the last onset, so that a beat on that onset is kept. */
#define LAST_ONSET_SECONDS 0.05

/* A file starts in silence if its first frame has under this share of the power at its first onset. */
#define SILENT_START_SHARE 0.02F

enum { ONSET_RISE_FRAMES = 2 }; /* from an onset to a frame that is full of it */

/* After the onsets the work forks into two branches, which write different parts of the analysis. */
enum { GRID_BRANCH, PEAKS_BRANCH, BRANCH_COUNT };

typedef struct {
    const wb_features *features;
    const wb_analyze_options *options;
    const wb_network *network;
    wb_analysis *analysis;
} analysis_job;

wb_analyze_options wb_analyze_defaults(void) {
    return (wb_analyze_options){.peaks = wb_peak_defaults(), .threads = 1};
}

/* The sound runs from the first onset to the last, and through whatever is still audible beyond them. */
static wb_pulse sounding_pulse(const wb_analysis *analysis, const wb_pulse_frame *frames, size_t count) {
    const wb_onset_list *onsets = &analysis->onsets;
    wb_pulse pulse = {.frames = frames, .count = count, .onsets = onsets, .start = INFINITY, .end = 0};
    for (size_t i = 0; i < analysis->intensity.count; i++) {
        if (analysis->intensity.items[i] <= AUDIBLE_INTENSITY)
            continue;
        double time = (double)i / WB_INTENSITY_RATE;
        bool lasts_to_the_end = i + 1 == analysis->intensity.count;
        pulse.start = fmin(pulse.start, time + INTENSITY_BLUR_SECONDS);
        pulse.end = lasts_to_the_end ? time + INTENSITY_BLUR_SECONDS : time - INTENSITY_BLUR_SECONDS;
    }
    if (onsets->count) {
        pulse.start = fmin(pulse.start, onsets->items[0].time);
        pulse.end = fmax(pulse.end, WB_LAST(onsets)->time + LAST_ONSET_SECONDS);
    }
    pulse.end = fmin(pulse.end, analysis->track.duration);
    pulse.start = fmin(pulse.start, pulse.end);
    return pulse;
}

static bool starts_silent(const wb_features *features, const wb_onset_list *onsets) {
    if (!onsets->count)
        return true;
    size_t frame = (size_t)lround(onsets->items[0].time * WB_FRAME_RATE) + ONSET_RISE_FRAMES;
    float at_first_onset = wb_frame_power(&features->energy.items[WB_MIN(frame, features->energy.count - 1)]);
    return wb_frame_power(&features->energy.items[0]) < SILENT_START_SHARE * at_first_onset;
}

static void fit_grid_and_form(const analysis_job *job, int threads, wb_marks *heard) {
    const wb_features *features = job->features;
    assert(features->ceiling > 0);
    wb_pulse pulse = sounding_pulse(job->analysis, features->pulse.items, features->pulse.count);
    pulse.starts_silent = starts_silent(features, pulse.onsets);
    pulse.spectrum = &features->spectrum;
    pulse.ceiling = features->ceiling;
    pulse.seam = features->seam.items;
    pulse.network = job->network;
    pulse.threads = threads;
    wb_fit_grid(&pulse, heard, job->analysis);
    wb_find_sections(features, threads, job->analysis);
}

static void run_branch(void *context, size_t branch) {
    const analysis_job *job = context;
    const wb_features *features = job->features;
    wb_analysis *analysis = job->analysis;
    if (branch == GRID_BRANCH) {
        wb_measure_dynamics(features, analysis);
        fit_grid_and_form(job, 1, NULL);
    } else {
        wb_find_peaks(features, &analysis->onsets, &job->options->peaks, 1, &analysis->peaks);
        wb_find_melody(features, analysis);
    }
}

static bool run_stages(analysis_job *job, wb_error *error) {
    const wb_progress *progress = &job->options->progress;
    if (!wb_report_progress(progress, 0, error))
        return false;
    wb_find_onsets(job->features, &job->analysis->onsets);
    if (!wb_report_progress(progress, ONSETS_PROGRESS_SHARE, error))
        return false;
    wb_host_parallel_for(BRANCH_COUNT, job->options->threads, run_branch, job);
    wb_measure_balance(&job->features->spectrum, job->options->threads, job->analysis);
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
    wb_network built_in;
    if (!options->network && !wb_network_built_in(&built_in, error))
        return false;
    WB_EACH (warning, &features->warnings)
        WB_PUSH(&analysis->warnings, wb_copy_text(*warning));
    analysis_job job = {features, options, options->network ? options->network : &built_in, analysis};
    if (!run_stages(&job, error)) {
        wb_analysis_free(analysis);
        return false;
    }
    return true;
}

bool wb_refit_grid(const wb_features *features, const wb_corrections *corrections, int threads,
                   wb_marks *heard, wb_analysis *analysis, wb_error *error) {
    wb_network network;
    if (!wb_check_corrections(corrections, features->track.duration, error) ||
        !wb_network_built_in(&network, error))
        return false;
    wb_analysis old = wb_take_grid(analysis);
    wb_analysis_free(&old);
    WB_CLEAR(&analysis->sections);
    WB_CLEAR(&analysis->phrases);
    analysis->corrections = *corrections;
    analysis_job job = {.features = features, .network = &network, .analysis = analysis};
    fit_grid_and_form(&job, threads, heard);
    wb_measure_balance_of_sections(&features->spectrum, threads, analysis);
    return true;
}

bool wb_regrid(wb_analysis *analysis, const wb_corrections *corrections, wb_error *error) {
    wb_corrections wanted = analysis->corrections;
    if (!wb_override_corrections(&wanted, corrections, error))
        return false;
    bool has_new_changes = wanted.change_count > analysis->corrections.change_count;
    if (wb_same_whole_grid(&wanted, &analysis->corrections) && !has_new_changes)
        return true;
    if (wanted.loop != analysis->corrections.loop)
        return wb_fail(error, "hearing a loop needs the audio; give the track, not its analysis, or ask for "
                              "the loop when you analyse it");
    if (!wb_check_corrections(&wanted, analysis->track.duration, error))
        return false;

    size_t frame_count;
    wb_pulse_frame *frames = wb_pulse_from_analysis(analysis, &frame_count);
    wb_pulse pulse = sounding_pulse(analysis, frames, frame_count);
    wb_analysis old = wb_take_grid(analysis);
    analysis->corrections = wanted;
    wb_correct_grid(&pulse, &old, analysis);
    wb_carry_form(&old, analysis);
    wb_free(frames);
    return true;
}
