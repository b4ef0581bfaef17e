#include "viewer/sound/player.h"

#include <SDL.h>
#include <pthread.h>

#include "analyzer/signal/rates.h"
#include "base/numbers.h"
#include "host/system/process.h"
#include "viewer/sound/clock.h"
#include "viewer/sound/equalizer.h"

#define HEADROOM 0.8 /* for the game's sounds */

enum { BUFFER_FRAMES = 512, BUFFERS_AHEAD = 2, FADE_FRAMES = 128 };

struct wb_player {
    SDL_AudioDeviceID device;
    pthread_mutex_t lock;
    const wb_tape *tape;
    int64_t position, started_at;
    double gain, wall_start;
    bool playing, equalizing;
    wb_clock clock;
    wb_equalizer equalizer;
    wb_voices voices;
    wb_doubles clicks;
};

static void play_track(wb_player *self, float *frames, size_t count) {
    if (self->tape && !wb_tape_read(self->tape, self->position, count, frames))
        return;
    if (self->equalizing)
        wb_equalize(&self->equalizer, frames, count);
    for (size_t i = 0; i < 2 * count; i++) {
        int64_t played = self->position - self->started_at + (int64_t)(i / 2);
        frames[i] *=
            (float)(self->gain * HEADROOM * (self->started_at ? fmin((double)played / FADE_FRAMES, 1) : 1));
    }
    double start = (double)self->position / WB_SAMPLE_RATE,
           end = (double)(self->position += (int64_t)count) / WB_SAMPLE_RATE;
    for (size_t i = wb_count_below(self->clicks.items, self->clicks.count, sizeof(double), start);
         i < self->clicks.count && self->clicks.items[i] < end; i++)
        wb_voices_add(&self->voices, WB_SOUND_CLICK, 0.5,
                      lround((self->clicks.items[i] - start) * WB_SAMPLE_RATE));
    wb_clock_deliver(&self->clock, end, wb_now());
}

static void fill(void *context, Uint8 *bytes, int size) {
    wb_player *self = context;
    float *frames = (float *)bytes;
    size_t count = (size_t)size / (2 * sizeof *frames);
    memset(bytes, 0, (size_t)size);
    pthread_mutex_lock(&self->lock);
    if (self->playing)
        play_track(self, frames, count);
    wb_voices_mix(&self->voices, frames, count);
    pthread_mutex_unlock(&self->lock);
    for (size_t i = 0; i < 2 * count; i++)
        frames[i] = (float)wb_clamp(frames[i], -1, 1);
}

wb_player *wb_player_open(void) {
    wb_player *self = WB_NEW(wb_player, 1);
    pthread_mutex_init(&self->lock, NULL);
    SDL_AudioSpec wanted = {.freq = WB_SAMPLE_RATE,
                            .format = AUDIO_F32SYS,
                            .channels = 2,
                            .samples = BUFFER_FRAMES,
                            .callback = fill,
                            .userdata = self};
    if (!SDL_InitSubSystem(SDL_INIT_AUDIO) && (self->device = SDL_OpenAudioDevice(NULL, 0, &wanted, NULL, 0)))
        SDL_PauseAudioDevice(self->device, 0);
    return self;
}

void wb_player_close(wb_player *player) {
    if (player->device)
        SDL_CloseAudioDevice(player->device);
    free(player->clicks.items);
    free(player);
}

bool wb_player_is_silent(const wb_player *player) {
    return !player->device;
}

void wb_player_set_tape(wb_player *player, const wb_tape *tape, double gain) {
    pthread_mutex_lock(&player->lock);
    player->tape = tape, player->gain = gain;
    pthread_mutex_unlock(&player->lock);
}

void wb_player_set_eq(wb_player *player, const wb_eq *eq) {
    wb_equalizer equalizer;
    wb_equalizer_design(&equalizer, eq ? eq : &(wb_eq){0});
    pthread_mutex_lock(&player->lock);
    player->equalizer = equalizer, player->equalizing = eq != NULL;
    pthread_mutex_unlock(&player->lock);
}

void wb_player_set_clicks(wb_player *player, wb_doubles times) {
    pthread_mutex_lock(&player->lock);
    double *old = player->clicks.items;
    player->clicks = times;
    pthread_mutex_unlock(&player->lock);
    free(old);
}

void wb_player_seek(wb_player *player, double time, bool playing) {
    pthread_mutex_lock(&player->lock);
    player->position = player->started_at = llround(time * WB_SAMPLE_RATE);
    player->playing = playing, player->wall_start = wb_now() - time;
    wb_clock_reset(&player->clock, time);
    pthread_mutex_unlock(&player->lock);
}

double wb_player_time(wb_player *player, double latency) {
    pthread_mutex_lock(&player->lock);
    double now = wb_now();
    if (!player->device && player->playing)
        wb_clock_deliver(&player->clock, now - player->wall_start, now);
    double time =
        wb_clock_read(&player->clock, now,
                      player->device ? latency + (double)BUFFERS_AHEAD * BUFFER_FRAMES / WB_SAMPLE_RATE : 0);
    pthread_mutex_unlock(&player->lock);
    return time;
}

void wb_player_sound(wb_player *player, wb_sound_kind kind, double pan) {
    pthread_mutex_lock(&player->lock);
    wb_voices_add(&player->voices, kind, pan, 0);
    pthread_mutex_unlock(&player->lock);
}
