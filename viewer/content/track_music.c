#include "viewer/content/track_music.h"

#include <stdio.h>

#include "analyzer/signal/rates.h"
#include "viewer/content/laps.h"
#include "viewer/content/track_signals.h"

/* A moment is placed to this many parts of a frame, so that one that is on a frame shows it exactly. */
#define FRAME_PARTS 256.0

typedef struct {
    wb_music_source source; /* comes first, so that each is the other's address */
    const wb_song *song;
    const wb_hearing *hearing;
    const wb_pace *pace;
    wb_track_signals signals;
    float eq_gains[WB_SPECTRUM_BANDS]; /* in levels */

    /* A song that is not being played has no samples until a plain shader asks for them. */
    wb_audio_options audio;
    wb_pcm_cache *own_samples;
    bool has_tried_samples;
} track_music;

static track_music *track_of(const wb_music_source *source) {
    return (track_music *)source->context;
}

static double travel_at(const wb_music_source *source, double clock) {
    return wb_pace_travel(track_of(source)->pace, clock);
}

static double clock_at(const wb_music_source *source, double travel) {
    return wb_pace_clock(track_of(source)->pace, travel);
}

static void read_signals(const wb_music_source *source, double clock, wb_signals *signals) {
    const track_music *track = track_of(source);
    wb_read_track_signals(&track->signals, clock, signals);
    signals->travel = (float)(travel_at(source, clock) * source->typical_speed);
    signals->speed = (float)(WB_DRAWN_DEPTH * wb_pace_speed(track->pace, clock));
}

static void read_moment(const wb_music_source *source, double clock, wb_music_moment *moment) {
    const track_music *track = track_of(source);
    const wb_level *level = track->signals.level;
    double time = wb_time_in_lap(level, clock);
    *moment = (wb_music_moment){
        .beat = wb_track_beat_at(&track->signals, clock),
        .bar = wb_track_bar_at(&track->signals, clock),
        .intensity = wb_level_envelope(level, WB_ENVELOPE_INTENSITY, time),
    };

    const wb_spectrum *spectrum = &track->hearing->track.features.spectrum;
    double frame = wb_round(time * WB_SLOW_RATE, FRAME_PARTS);
    if (frame < 0 || frame >= (double)spectrum->count)
        return;
    size_t before = (size_t)frame;
    size_t after = WB_MIN(before + 1, spectrum->count - 1);
    for (int band = 0; band < WB_SPECTRUM_BANDS; band++) {
        double heard = wb_mix(spectrum->items[before].levels[band], spectrum->items[after].levels[band],
                              frame - (double)before);
        moment->levels[band] = (float)heard + track->eq_gains[band];
        moment->relief[band] =
            (float)wb_clamp(1 + (heard - track->hearing->loud_levels[band]) / WB_RELIEF_LEVELS, 0, 1);
    }
}

static wb_music_section section_at(const wb_music_source *source, double clock) {
    return wb_track_section_at(&track_of(source)->signals, clock);
}

static const wb_pcm_cache *find_samples(track_music *track) {
    const wb_song *song = track->song;
    if (song->samples)
        return song->samples;
    if (!track->has_tried_samples) {
        wb_error error;
        track->has_tried_samples = true;
        track->own_samples = wb_pcm_cache_open(song->path, track->audio, song->duration, &error);
        if (!track->own_samples)
            fprintf(stderr, "warpbeat: warning: the shader will hear silence: %s\n", error.message);
    }
    return track->own_samples;
}

static void read_samples(const wb_music_source *source, double clock, size_t count, float *samples) {
    track_music *track = track_of(source);
    const wb_pcm_cache *cache = find_samples(track);
    memset(samples, 0, count * sizeof *samples);
    if (!cache)
        return;
    const wb_level *level = track->signals.level;
    int64_t first = llround(wb_time_in_lap(level, clock) * WB_SAMPLE_RATE) - (int64_t)count;
    wb_pcm_cache_read_mono(cache, first, count, samples);
    if (first < 0 && wb_lap_number(level, clock) > 0) {
        int64_t lap = llround(wb_level_about(level)->duration * WB_SAMPLE_RATE);
        wb_pcm_cache_read_mono(cache, lap + first, WB_MIN((size_t)-first, count), samples);
    }
}

wb_music_source *wb_track_music_create(const wb_song *song, const wb_hearing *hearing,
                                       const wb_analysis *analysis, const wb_level *level,
                                       const wb_pace *pace, wb_audio_options audio) {
    track_music *track = WB_NEW(track_music, 1);
    track->song = song;
    track->hearing = hearing;
    track->pace = pace;
    track->signals = wb_prepare_track_signals(analysis, level);
    track->audio = audio;
    track->audio.name = song->source;
    for (int band = 0; band < WB_SPECTRUM_BANDS; band++)
        track->eq_gains[band] =
            (float)wb_eq_decibels(&analysis->eq, wb_band_frequency(band)) / WB_SPECTRUM_STEP_DB;
    track->source = (wb_music_source){
        .context = track,
        .ceiling = hearing->track.features.ceiling,
        .cover = song->cover,
        .typical_speed = WB_DRAWN_DEPTH * pace->typical_speed,
        .travel_at = travel_at,
        .clock_at = clock_at,
        .read_signals = read_signals,
        .read_moment = read_moment,
        .section_at = section_at,
        .read_samples = read_samples,
    };
    return &track->source;
}

void wb_track_music_destroy(wb_music_source *source) {
    if (!source)
        return;
    track_music *track = track_of(source);
    wb_pcm_cache_close(track->own_samples);
    wb_track_signals_free(&track->signals);
    free(track);
}
