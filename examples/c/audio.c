/* SDL does not say what is playing. So the clock counts the frames that the device has asked for, and between
 * two requests it runs on the system's time. A frame here is one sample of each channel. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier): for fmemopen */
#include "audio.h"

#include <SDL.h>
#include <vorbis/vorbisfile.h>

enum { BUFFER_FRAMES = 1024, LITTLE_ENDIAN_SAMPLES = 0, SIGNED_SAMPLES = 1 };

struct audio {
    OggVorbis_File file;
    bool loops;
    double rate;
    SDL_AudioDeviceID device;
    /* The device's thread writes these. */
    Uint64 frames_asked;
    Uint64 asked_at; /* by SDL's performance counter */
};

static long decode(audio *self, Uint8 *buffer, int length) {
    return ov_read(&self->file, (char *)buffer, length, LITTLE_ENDIAN_SAMPLES, sizeof(Sint16), SIGNED_SAMPLES,
                   NULL);
}

static void fill_buffer(void *context, Uint8 *buffer, int length) {
    audio *self = context;
    self->frames_asked += BUFFER_FRAMES;
    self->asked_at = SDL_GetPerformanceCounter();
    SDL_memset(buffer, 0, (size_t)length);
    for (int filled = 0; filled < length;) {
        long count = decode(self, buffer + filled, length - filled);
        if (count == 0 && self->loops && ov_pcm_seek(&self->file, 0) == 0)
            count = decode(self, buffer + filled, length - filled);
        if (count <= 0)
            return;
        filled += (int)count;
    }
}

static bool open_device(audio *self) {
    const vorbis_info *info = ov_info(&self->file, -1);
    self->rate = (double)info->rate;
    SDL_AudioSpec wanted = {
        .freq = (int)info->rate,
        .format = AUDIO_S16LSB,
        .channels = (Uint8)info->channels,
        .samples = BUFFER_FRAMES,
        .callback = fill_buffer,
        .userdata = self,
    };
    if (SDL_Init(SDL_INIT_AUDIO) == 0)
        self->device = SDL_OpenAudioDevice(NULL, 0, &wanted, NULL, 0);
    return self->device != 0;
}

audio *start_audio(bytes ogg, bool loops) {
    audio *self = calloc(1, sizeof *self);
    FILE *memory = self && ogg.count > 0 ? fmemopen(ogg.items, ogg.count, "rb") : NULL;
    if (!memory || ov_open(memory, &self->file, NULL, 0) != 0) {
        fputs("there is no Ogg Vorbis audio\n", stderr);
        if (memory)
            fclose(memory);
        free(self);
        return NULL;
    }
    self->loops = loops;
    printf("audio %.1f s\n", ov_time_total(&self->file, -1));
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1"); /* so that Ctrl+C ends this example */
    if (!open_device(self)) {
        fprintf(stderr, "there is no sound device: %s\n", SDL_GetError());
        stop_audio(self);
        return NULL;
    }
    SDL_PauseAudioDevice(self->device, 0);
    return self;
}

void stop_audio(audio *self) {
    if (!self)
        return;
    SDL_Quit();
    ov_clear(&self->file);
    free(self);
}

double audio_seconds(audio *self) {
    SDL_LockAudioDevice(self->device);
    double seconds_asked = (double)self->frames_asked / self->rate;
    Uint64 ticks_since = SDL_GetPerformanceCounter() - self->asked_at;
    SDL_UnlockAudioDevice(self->device);

    /* When the device asks for a buffer, it is starting to play the one before. */
    double buffer_seconds = BUFFER_FRAMES / self->rate;
    double seconds_since = (double)ticks_since / (double)SDL_GetPerformanceFrequency();
    return seconds_asked - 2 * buffer_seconds + SDL_min(seconds_since, buffer_seconds);
}
