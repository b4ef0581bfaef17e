#include "viewer/live/history.h"

#include <assert.h>

#include "base/numbers.h"
#include "viewer/live/frame_rate.h"

/* In widths of the field a second. That of a level whose objects take the usual 1.8 s to arrive. */
#define SCENERY_SPEED (WB_DRAWN_DEPTH / 1.8)
/* So that the clock of a frame falls in that frame however it was rounded. */
#define CLOCK_SLACK 1e-7

enum {
    KEPT_SECONDS = 32, /* a source promises 30, before a picture's clock, which may be a little behind */
    KEPT_FRAMES = KEPT_SECONDS * WB_FRAME_RATE,
    KEPT_SAMPLES = KEPT_SECONDS * WB_SAMPLE_RATE,
};

/* With no tune, the pitch is in the middle of its range, as it is before a track's first note. */
enum { MIDDLE_C = 60 };

/* Two rings. */
struct wb_live_history {
    wb_live_frame frames[KEPT_FRAMES];
    int64_t frame_count;
    float samples[KEPT_SAMPLES];
    int64_t sample_count;
};

wb_live_history *wb_live_history_create(const wb_live_frame *first) {
    wb_live_history *history = WB_NEW(wb_live_history, 1);
    wb_live_history_add_frame(history, first);
    return history;
}

void wb_live_history_destroy(wb_live_history *history) {
    wb_free(history);
}

void wb_live_history_add_sample(wb_live_history *history, float sample) {
    history->samples[history->sample_count++ % KEPT_SAMPLES] = sample;
}

void wb_live_history_add_frame(wb_live_history *history, const wb_live_frame *frame) {
    assert(history->sample_count == history->frame_count * WB_FRAME_HOP);
    history->frames[history->frame_count++ % KEPT_FRAMES] = *frame;
}

double wb_live_history_clock(const wb_live_history *history) {
    return (double)history->sample_count / WB_SAMPLE_RATE;
}

static int64_t frame_number_at(const wb_live_history *history, double clock) {
    double oldest = (double)WB_MAX(history->frame_count - KEPT_FRAMES, 0);
    double number = floor((clock + CLOCK_SLACK) * WB_FRAME_RATE);
    return (int64_t)wb_clamp(number, oldest, (double)(history->frame_count - 1));
}

const wb_live_frame *wb_live_frame_at(const wb_live_history *history, double clock) {
    return &history->frames[frame_number_at(history, clock) % KEPT_FRAMES];
}

/* The seconds since that frame. */
static double age_at(const wb_live_history *history, double clock) {
    return clock - (double)frame_number_at(history, clock) / WB_FRAME_RATE;
}

static double count_after(wb_running_count running, double age) {
    return running.count + running.rate * age;
}

static float fraction_of(double count) {
    /* Or rounding to a float could give 1. */
    return fminf((float)(count - floor(count)), nextafterf(1, 0));
}

static void read_hit(double since, double decay, float *pulse, float *seconds) {
    *seconds = (float)fmin(since, WB_NEVER);
    *pulse = (float)exp(-decay * since);
}

static void read_signals(const wb_music_source *source, double clock, wb_signals *signals) {
    const wb_live_frame *frame = wb_live_frame_at(source->context, clock);
    double age = age_at(source->context, clock);
    double later = fmax(age, 0);
    *signals = frame->signals;
    signals->time = (float)clock;
    signals->drive = (float)(frame->drive + later * signals->intensity * signals->intensity);

    const double *since = frame->since_hit;
    read_hit(since[WB_EVENT_KICK] + later, WB_KICK_DECAY, &signals->kick, &signals->since_kick);
    read_hit(since[WB_EVENT_SNARE] + later, WB_SNARE_DECAY, &signals->snare, &signals->since_snare);
    read_hit(since[WB_EVENT_HAT] + later, WB_HAT_DECAY, &signals->hat, &signals->since_hat);
    read_hit(since[WB_EVENT_ONSET] + later, WB_ONSET_DECAY, &signals->onset, &signals->since_onset);

    double beats = count_after(frame->beat.beats, age);
    double bars = count_after(frame->beat.bars, age);
    signals->beat = (float)beats;
    signals->bar = (float)bars;
    signals->beat_phase = fraction_of(beats);
    signals->bar_phase = fraction_of(bars);
    signals->bpm = (float)(60 / frame->beat.beat_seconds);
    signals->has_beats = frame->beat.is_heard;

    signals->pitch = 0.5F;
    signals->note = MIDDLE_C;
    signals->since_note = WB_NEVER;
    signals->since_section = (float)wb_clamp(clock, 0, WB_NEVER);
    signals->to_drop = WB_NEVER;
    signals->since_drop = WB_NEVER;
    signals->bars_to_drop = WB_NEVER;
    signals->travel = (float)(clock * SCENERY_SPEED);
    signals->speed = (float)SCENERY_SPEED;
}

static void read_moment(const wb_music_source *source, double clock, wb_music_moment *moment) {
    const wb_live_frame *frame = wb_live_frame_at(source->context, clock);
    double age = age_at(source->context, clock);
    for (int band = 0; band < WB_SPECTRUM_BANDS; band++) {
        moment->levels[band] = frame->bands.spectrum.levels[band];
        moment->relief[band] = (float)frame->bands.relief[band] / UINT8_MAX;
    }
    moment->beat = count_after(frame->beat.beats, age);
    moment->bar = count_after(frame->beat.bars, age);
    moment->intensity = frame->signals.intensity;
}

/* All of it is one section. */
static wb_music_section section_at(const wb_music_source *source, double clock) {
    const wb_live_frame *frame = wb_live_frame_at(source->context, clock);
    return (wb_music_section){.beat_seconds = frame->beat.beat_seconds, .label = "A"};
}

static void read_samples(const wb_music_source *source, double clock, size_t count, float *samples) {
    const wb_live_history *history = source->context;
    int64_t oldest = WB_MAX(history->sample_count - KEPT_SAMPLES, 0);
    int64_t first = llround(clock * WB_SAMPLE_RATE) - (int64_t)count;
    for (size_t i = 0; i < count; i++) {
        int64_t number = first + (int64_t)i;
        bool is_kept = number >= oldest && number < history->sample_count;
        samples[i] = is_kept ? history->samples[number % KEPT_SAMPLES] : 0;
    }
}

/* The scenery keeps one speed, so its travel is the clock. */
static double unchanged(const wb_music_source *source, double seconds) {
    (void)source;
    return seconds;
}

wb_music_source wb_live_source(const wb_live_history *history) {
    return (wb_music_source){
        .context = history,
        .is_live = true,
        .ceiling = WB_LIVE_CEILING,
        .typical_speed = SCENERY_SPEED,
        .travel_at = unchanged,
        .clock_at = unchanged,
        .read_signals = read_signals,
        .read_moment = read_moment,
        .section_at = section_at,
        .read_samples = read_samples,
    };
}
