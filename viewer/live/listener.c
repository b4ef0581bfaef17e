#include "viewer/live/listener.h"

#include "analyzer/signal/fft.h"
#include "base/numbers.h"
#include "viewer/live/dynamics.h"
#include "viewer/live/frame_rate.h"
#include "viewer/live/hits.h"

/* Cheap microphones add a constant to every sample. This takes out what is under 5 Hz. */
#define OFFSET_WEIGHT (2 * M_PI * 5 / WB_SAMPLE_RATE)
/* A driver's floats may pass full scale, but one that is further out than this is a fault. */
#define LARGEST_SAMPLE 4.0

/* Something is being played if there are this many onsets a second, which a door or a cough does not make,
 * and the last was no longer ago than a slow bar. */
#define PLAYING_ONSET_RATE 0.6
#define ONSET_RATE_SECONDS 4.0
#define LONGEST_REST_SECONDS 4.0

enum { WINDOW = WB_LIVE_SPECTRUM_SAMPLES }; /* the longest that any part asks for */

struct wb_listener {
    double offset;
    float window[WINDOW]; /* before the gain; its last hop is being filled */
    int hop_length;       /* so far */

    wb_gain gain;
    double gain_factor;
    double onset_rate;
    wb_fft *fft;
    wb_hit_finder *hits;
    wb_live_dynamics dynamics;
    wb_live_spectrum *spectrum;
    wb_pulse_finder *pulse;

    wb_live_frame frame; /* the newest */
    wb_live_history *history;
};

wb_listener *wb_listener_create(wb_error *error) {
    wb_pulse_finder *pulse = wb_pulse_finder_create(error);
    if (!pulse)
        return NULL;
    wb_listener *listener = WB_NEW(wb_listener, 1);
    listener->pulse = pulse;
    listener->gain = wb_gain_start();
    listener->gain_factor = 1;
    listener->fft = wb_fft_create(WB_HITS_WINDOW);
    listener->hits = wb_hit_finder_create();
    listener->spectrum = wb_live_spectrum_create();
    listener->frame.beat = wb_running_beat_start();
    for (int kind = 0; kind < WB_EVENT_KINDS; kind++)
        listener->frame.since_hit[kind] = WB_NEVER;
    listener->history = wb_live_history_create(&listener->frame);
    return listener;
}

void wb_listener_destroy(wb_listener *listener) {
    if (!listener)
        return;
    wb_fft_destroy(listener->fft);
    wb_hit_finder_destroy(listener->hits);
    wb_live_spectrum_destroy(listener->spectrum);
    wb_pulse_finder_destroy(listener->pulse);
    wb_live_history_destroy(listener->history);
    wb_free(listener);
}

static const float *newest_samples(const wb_listener *listener, int count) {
    return listener->window + WINDOW - count;
}

static bool is_playing(const wb_listener *listener) {
    return listener->onset_rate > PLAYING_ONSET_RATE &&
           listener->frame.since_hit[WB_EVENT_ONSET] < LONGEST_REST_SECONDS;
}

static void step_gain(wb_listener *listener) {
    const float *hop = newest_samples(listener, WB_FRAME_HOP);
    double sum = 0;
    for (int i = 0; i < WB_FRAME_HOP; i++)
        sum += (double)hop[i] * hop[i];
    wb_gain_step(&listener->gain, sum / WB_FRAME_HOP, is_playing(listener));
    listener->gain_factor = pow(10, listener->gain.decibels / 20);
}

static void step_hits(wb_listener *listener, const float *bins) {
    bool hits[WB_EVENT_KINDS];
    wb_find_hits(listener->hits, bins, listener->gain.loud_db, hits);
    double *since = listener->frame.since_hit;
    for (int kind = 0; kind < WB_EVENT_KINDS; kind++)
        since[kind] = hits[kind] ? 0 : since[kind] + WB_FRAME_SECONDS;
    double rate = hits[WB_EVENT_ONSET] ? WB_FRAME_RATE : 0;
    listener->onset_rate = wb_follow(listener->onset_rate, rate, ONSET_RATE_SECONDS);
}

static void step_frame(wb_listener *listener) {
    wb_live_frame *frame = &listener->frame;
    const wb_gain *gain = &listener->gain;
    step_gain(listener);
    const float *bins = wb_fft_power(listener->fft, newest_samples(listener, WB_HITS_WINDOW / 2));
    step_hits(listener, bins);

    frame->drive += WB_FRAME_SECONDS * frame->signals.intensity * frame->signals.intensity;
    wb_live_dynamics_step(&listener->dynamics, bins, gain->decibels, listener->onset_rate, &frame->signals);
    wb_live_spectrum_step(listener->spectrum, newest_samples(listener, WB_LIVE_SPECTRUM_SAMPLES),
                          gain->decibels, is_playing(listener), &frame->bands);
    const wb_recent_pulse *pulse =
        wb_pulse_finder_step(listener->pulse, newest_samples(listener, WB_MEL_WINDOW), gain->loud_db);
    wb_running_beat_step(&frame->beat, pulse, is_playing(listener));
    wb_live_history_add_frame(listener->history, frame);
}

void wb_listener_hear(wb_listener *listener, const float *samples, size_t count) {
    for (size_t i = 0; i < count; i++) {
        double sample = isfinite(samples[i]) ? wb_clamp(samples[i], -LARGEST_SAMPLE, LARGEST_SAMPLE) : 0;
        listener->offset = wb_mix(listener->offset, sample, OFFSET_WEIGHT);
        sample -= listener->offset;
        listener->window[WINDOW - WB_FRAME_HOP + listener->hop_length++] = (float)sample;
        wb_live_history_add_sample(listener->history, (float)wb_clamp(sample * listener->gain_factor, -1, 1));
        if (listener->hop_length < WB_FRAME_HOP)
            continue;
        step_frame(listener);
        memmove(listener->window, listener->window + WB_FRAME_HOP,
                (WINDOW - WB_FRAME_HOP) * sizeof *listener->window);
        listener->hop_length = 0;
    }
}

const wb_live_history *wb_listener_history(const wb_listener *listener) {
    return listener->history;
}

const wb_gain *wb_listener_gain(const wb_listener *listener) {
    return &listener->gain;
}
