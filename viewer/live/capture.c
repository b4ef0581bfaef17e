/* SDL's own thread queues what the device sends, so nothing here needs a lock, and nothing is lost while a
 * shader compiles. */
#include "viewer/live/capture.h"

#include <SDL.h>

#include "analyzer/signal/rates.h"
#include "base/numbers.h"
#include "host/system/process.h"
#include "viewer/live/device_choice.h"
#include "viewer/sound/stereo.h"

#define SILENT_AMPLITUDE 3e-4 /* -70 dB: over dither, and under the hiss of a room */
#define SILENT_SECONDS 3.0    /* longer than the gap between two songs */
#define STALLED_SECONDS 1.0   /* longer than a sleeping sound server takes to wake */
#define REOPEN_SECONDS 1.0

struct wb_capture {
    char *chosen_name; /* NULL for the system's usual input */
    char *shown_name;
    SDL_AudioDeviceID device; /* 0 while it is gone */
    bool is_stalled;
    bool has_had_sound;
    size_t silent_frames; /* in a row */
    /* On the wall clock. */
    double filled_until; /* samples, or silence in their place, have been given up to this */
    double next_attempt; /* to open it again */
};

static wb_texts list_devices(void) {
    wb_texts names = {0};
    int count = SDL_GetNumAudioDevices(SDL_TRUE);
    for (int i = 0; i < count; i++) {
        const char *name = SDL_GetAudioDeviceName(i, SDL_TRUE);
        if (name)
            WB_PUSH(&names, wb_copy_text(name));
    }
    return names;
}

/* It asks for stereo, because a sound server may make mono of a line input by dropping one side. */
static bool open_device(wb_capture *capture) {
    SDL_AudioSpec wanted = {
        .freq = WB_SAMPLE_RATE,
        .format = AUDIO_F32SYS,
        .channels = WB_STEREO_CHANNELS,
        .samples = WB_CAPTURE_FRAMES,
    };
    capture->device = SDL_OpenAudioDevice(capture->chosen_name, SDL_TRUE, &wanted, NULL, 0);
    if (!capture->device)
        return false;
    SDL_PauseAudioDevice(capture->device, 0);
    capture->filled_until = wb_now();
    return true;
}

static bool choose_name(wb_capture *capture, const char *wanted, wb_error *error) {
    wb_texts names = list_devices();
    const char *name = wanted ? wb_choose_device(wanted, &names, error) : NULL;
    capture->chosen_name = name ? wb_copy_text(name) : NULL;
    capture->shown_name = wb_clean_copy(name ? name : "the usual input");
    wb_texts_free(&names);
    return name || !wanted;
}

static bool start(wb_capture *capture, const char *wanted, wb_error *error) {
    /* So that a performer can show what the machine itself is playing. */
    SDL_SetHint("SDL_AUDIO_INCLUDE_MONITORS", "1");
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) != 0)
        return wb_fail_as(error, WB_ERROR_SYSTEM, "there is no sound system to listen through (%s)",
                          SDL_GetError());
    if (!choose_name(capture, wanted, error))
        return false;
    if (!open_device(capture))
        return wb_fail_as(error, WB_ERROR_SYSTEM, "cannot listen to %s (%s); is a microphone plugged in?",
                          capture->shown_name, SDL_GetError());
    return true;
}

wb_capture *wb_capture_open(const char *wanted, wb_error *error) {
    wb_capture *capture = WB_NEW(wb_capture, 1);
    if (start(capture, wanted, error))
        return capture;
    wb_capture_close(capture);
    return NULL;
}

void wb_capture_close(wb_capture *capture) {
    if (!capture)
        return;
    if (capture->device)
        SDL_CloseAudioDevice(capture->device);
    wb_free(capture->chosen_name);
    wb_free(capture->shown_name);
    wb_free(capture);
}

static void follow_plugging(wb_capture *capture) {
    if (capture->device && SDL_GetAudioDeviceStatus(capture->device) == SDL_AUDIO_STOPPED) {
        SDL_CloseAudioDevice(capture->device);
        capture->device = 0;
        capture->next_attempt = wb_now() + REOPEN_SECONDS;
    }
    if (!capture->device && wb_now() >= capture->next_attempt) {
        /* Only a fresh start makes SDL find a sound server that has been restarted. */
        SDL_QuitSubSystem(SDL_INIT_AUDIO);
        if (SDL_InitSubSystem(SDL_INIT_AUDIO) == 0)
            open_device(capture);
        capture->next_attempt = wb_now() + REOPEN_SECONDS;
    }
}

static size_t read_device(wb_capture *capture, float *samples, size_t most) {
    float frames[WB_CAPTURE_FRAMES][WB_STEREO_CHANNELS];
    size_t wanted = WB_MIN(most, WB_CAPTURE_FRAMES);
    size_t count = SDL_DequeueAudio(capture->device, frames, wanted * sizeof *frames) / sizeof *frames;
    for (size_t i = 0; i < count; i++) {
        samples[i] = (frames[i][0] + frames[i][1]) / 2;
        bool is_sound = fabsf(samples[i]) > SILENT_AMPLITUDE;
        capture->silent_frames = is_sound ? 0 : capture->silent_frames + 1;
        capture->has_had_sound = capture->has_had_sound || is_sound;
    }
    return count;
}

/* The picture runs on the count of samples, and must not freeze. */
static size_t make_silence(wb_capture *capture, float *samples, size_t most) {
    size_t count = (size_t)wb_clamp((wb_now() - capture->filled_until) * WB_SAMPLE_RATE, 0, (double)most);
    memset(samples, 0, count * sizeof *samples);
    capture->filled_until += (double)count / WB_SAMPLE_RATE;
    return count;
}

size_t wb_capture_read(wb_capture *capture, float *samples, size_t most) {
    follow_plugging(capture);
    size_t count = capture->device ? read_device(capture, samples, most) : 0;
    if (count > 0) {
        capture->is_stalled = false;
        capture->filled_until = wb_now();
        return count;
    }
    bool is_overdue = !capture->device || wb_now() - capture->filled_until > STALLED_SECONDS;
    if (is_overdue && !capture->is_stalled) {
        capture->is_stalled = true;
        capture->filled_until = wb_now();
    }
    return capture->is_stalled ? make_silence(capture, samples, most) : 0;
}

wb_input_state wb_capture_state(const wb_capture *capture) {
    if (!capture->device)
        return WB_INPUT_GONE;
    if (capture->is_stalled)
        return WB_INPUT_STALLED;
    bool is_silent = (double)capture->silent_frames > SILENT_SECONDS * WB_SAMPLE_RATE;
    return is_silent ? WB_INPUT_SILENT : WB_INPUT_SOUNDING;
}

bool wb_capture_has_had_sound(const wb_capture *capture) {
    return capture->has_had_sound;
}

const char *wb_capture_name(const wb_capture *capture) {
    return capture->shown_name;
}
