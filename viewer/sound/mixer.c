#include "viewer/sound/mixer.h"

#include <SDL.h>
#include <assert.h>
#include <pthread.h>

#include "base/numbers.h"
#include "host/system/process.h"
#include "viewer/sound/clock.h"
#include "viewer/sound/equalizer.h"

#define TRACK_GAIN 0.8 /* leaves headroom for the game's sounds */
#define CENTRE_X 0.5

enum {
    BUFFER_FRAMES = 512, /* 12 ms; fewer would make the game's sounds prompter, and dropouts likelier */
    BUFFERS_AHEAD = 2,   /* taken to lie between the end of a callback's buffer and the speaker */
    FADE_FRAMES = 128,   /* after a seek, so that starting in the middle of a wave does not click */
};

struct wb_mixer {
    SDL_AudioDeviceID device; /* 0 if there is none */

    pthread_mutex_t lock; /* guards all that follows, which SDL's audio thread shares */
    const wb_pcm_cache *track;
    double gain;
    bool playing;
    int64_t lap_frames; /* 0 unless the track loops */
    int64_t next_frame; /* of the track, counted on from lap to lap */
    int64_t seek_frame; /* where the last seek went */
    double wall_start;  /* the wall time at which the track would have started, for when there is no device */
    wb_audio_clock clock;
    bool equalizing;
    wb_equalizer equalizer;
    wb_voices voices;
    wb_doubles click_times;
};

static void apply_gain(const wb_mixer *mixer, float *frames, size_t count) {
    for (size_t i = 0; i < count; i++) {
        int64_t since_seek = mixer->next_frame - mixer->seek_frame + (int64_t)i;
        double fade = 1;
        if (mixer->seek_frame != 0)
            fade = fmin((double)since_seek / FADE_FRAMES, 1);
        float gain = (float)(mixer->gain * TRACK_GAIN * fade);
        frames[WB_STEREO_CHANNELS * i] *= gain;
        frames[WB_STEREO_CHANNELS * i + 1] *= gain;
    }
}

/* Frames of the track that follow each other. A buffer that holds the seam of a loop has two. */
typedef struct {
    int64_t first; /* in the track */
    size_t offset; /* in the buffer */
    size_t count;
} track_piece;

/* The piece that starts at `offset` in a buffer of `count` frames. */
static track_piece piece_at(const wb_mixer *mixer, size_t offset, size_t count) {
    track_piece piece = {mixer->next_frame + (int64_t)offset, offset, count - offset};
    if (mixer->lap_frames > 0 && piece.first >= 0) {
        piece.first %= mixer->lap_frames;
        piece.count = WB_MIN(piece.count, (size_t)(mixer->lap_frames - piece.first));
    }
    return piece;
}

static void start_clicks(wb_mixer *mixer, track_piece piece) {
    double start = (double)piece.first / WB_SAMPLE_RATE;
    double end = (double)(piece.first + (int64_t)piece.count) / WB_SAMPLE_RATE;
    const wb_doubles *times = &mixer->click_times;
    size_t first = wb_count_below(times->items, times->count, sizeof *times->items, start);
    for (size_t i = first; i < times->count && times->items[i] < end; i++) {
        long delay_frames = (long)piece.offset + lround((times->items[i] - start) * WB_SAMPLE_RATE);
        wb_voices_add(&mixer->voices, WB_SOUND_CLICK, CENTRE_X, 1, delay_frames);
    }
}

/* If the decoder has not got this far, the frames stay silent and the clock waits. */
static void play_track(wb_mixer *mixer, float *frames, size_t count) {
    for (size_t offset = 0; offset < count;) {
        track_piece piece = piece_at(mixer, offset, count);
        float *target = frames + WB_STEREO_CHANNELS * offset;
        if (mixer->track && !wb_pcm_cache_read(mixer->track, piece.first, piece.count, target))
            return;
        start_clicks(mixer, piece);
        offset += piece.count;
    }
    if (mixer->equalizing)
        wb_equalize(&mixer->equalizer, frames, count);
    apply_gain(mixer, frames, count);

    mixer->next_frame += (int64_t)count;
    wb_audio_clock_deliver(&mixer->clock, (double)mixer->next_frame / WB_SAMPLE_RATE, wb_now());
}

static void audio_callback(void *context, Uint8 *bytes, int size) {
    wb_mixer *mixer = context;
    float *frames = (float *)bytes;
    size_t count = (size_t)size / (WB_STEREO_CHANNELS * sizeof *frames);
    memset(bytes, 0, (size_t)size);

    pthread_mutex_lock(&mixer->lock);
    if (mixer->playing)
        play_track(mixer, frames, count);
    wb_voices_mix(&mixer->voices, frames, count);
    pthread_mutex_unlock(&mixer->lock);

    for (size_t i = 0; i < WB_STEREO_CHANNELS * count; i++)
        frames[i] = (float)wb_clamp(frames[i], -1, 1);
}

bool wb_mixer_find_device(wb_mixer *mixer) {
    assert(!mixer->device);
    /* It is started afresh, since its link to a sound server may have died with the device. */
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) != 0)
        return false;

    SDL_AudioSpec wanted = {
        .freq = WB_SAMPLE_RATE,
        .format = AUDIO_F32SYS,
        .channels = WB_STEREO_CHANNELS,
        .samples = BUFFER_FRAMES,
        .callback = audio_callback,
        .userdata = mixer,
    };
    mixer->device = SDL_OpenAudioDevice(NULL, 0, &wanted, NULL, 0);
    if (mixer->device)
        SDL_PauseAudioDevice(mixer->device, 0);
    return mixer->device != 0;
}

wb_mixer *wb_mixer_open(void) {
    wb_mixer *mixer = WB_NEW(wb_mixer, 1);
    pthread_mutex_init(&mixer->lock, NULL);
    wb_mixer_find_device(mixer);
    return mixer;
}

bool wb_mixer_drop_dead_device(wb_mixer *mixer) {
    if (!mixer->device || SDL_GetAudioDeviceStatus(mixer->device) != SDL_AUDIO_STOPPED)
        return false;
    SDL_CloseAudioDevice(mixer->device);
    mixer->device = 0;
    mixer->voices.count = 0;
    return true;
}

void wb_mixer_close(wb_mixer *mixer) {
    if (mixer->device)
        SDL_CloseAudioDevice(mixer->device); /* waits for the audio thread */
    pthread_mutex_destroy(&mixer->lock);
    WB_CLEAR(&mixer->click_times);
    free(mixer);
}

bool wb_mixer_has_device(const wb_mixer *mixer) {
    return mixer->device != 0;
}

void wb_mixer_set_track(wb_mixer *mixer, const wb_pcm_cache *track, double gain) {
    assert(gain >= 0 && gain <= 1);
    pthread_mutex_lock(&mixer->lock);
    mixer->track = track;
    mixer->gain = gain;
    pthread_mutex_unlock(&mixer->lock);
}

void wb_mixer_set_loop(wb_mixer *mixer, double seconds) {
    assert(seconds >= 0);
    pthread_mutex_lock(&mixer->lock);
    mixer->lap_frames = llround(seconds * WB_SAMPLE_RATE);
    pthread_mutex_unlock(&mixer->lock);
}

void wb_mixer_set_eq(wb_mixer *mixer, const wb_eq *eq) {
    /* Designing is slow, so it is done outside the lock. */
    wb_equalizer equalizer = {0};
    if (eq)
        wb_equalizer_design(&equalizer, eq);

    pthread_mutex_lock(&mixer->lock);
    mixer->equalizer = equalizer;
    mixer->equalizing = eq != NULL;
    pthread_mutex_unlock(&mixer->lock);
}

void wb_mixer_set_clicks(wb_mixer *mixer, wb_doubles times) {
    pthread_mutex_lock(&mixer->lock);
    wb_doubles old_times = mixer->click_times;
    mixer->click_times = times;
    pthread_mutex_unlock(&mixer->lock);
    WB_CLEAR(&old_times);
}

void wb_mixer_seek(wb_mixer *mixer, double time, bool playing) {
    pthread_mutex_lock(&mixer->lock);
    mixer->seek_frame = llround(time * WB_SAMPLE_RATE);
    mixer->next_frame = mixer->seek_frame;
    mixer->playing = playing;
    mixer->wall_start = wb_now() - time;
    wb_audio_clock_reset(&mixer->clock, time);
    pthread_mutex_unlock(&mixer->lock);
}

double wb_mixer_time(wb_mixer *mixer, double latency) {
    pthread_mutex_lock(&mixer->lock);
    double now = wb_now();
    double whole_latency = 0;
    if (mixer->device)
        whole_latency = latency + (double)BUFFERS_AHEAD * BUFFER_FRAMES / WB_SAMPLE_RATE;
    else if (mixer->playing)
        wb_audio_clock_deliver(&mixer->clock, now - mixer->wall_start, now);
    double time = wb_audio_clock_read(&mixer->clock, now, whole_latency);
    pthread_mutex_unlock(&mixer->lock);
    return time;
}

void wb_mixer_play_sound(wb_mixer *mixer, wb_sound_kind kind, double x, double gain) {
    pthread_mutex_lock(&mixer->lock);
    if (mixer->device) /* or they would all sound at once when one is found */
        wb_voices_add(&mixer->voices, kind, x, gain, 0);
    pthread_mutex_unlock(&mixer->lock);
}
