/* A browser keeps 0.8 of the last frame's spectrum and adds 0.2 of the new one. Unrolled, that is a sum over
 * earlier frames with weights that die away. So a still needs no history, and a video finds all but the
 * newest spectrum in the cache. The constants are those of the Web Audio analyser that Shadertoy uses. */
#include "viewer/stage/plain_shader_audio.h"

#include "analyzer/signal/fft.h"
#include "analyzer/signal/rates.h"
#include "base/numbers.h"

#define SMOOTHING 0.8F
#define FLOOR_DB (-100.0)
#define CEILING_DB (-30.0)
/* So that a clock of n / 60 falls in frame n however it was rounded. */
#define FRAME_SLACK 1e-4

enum {
    WINDOW = 2048,
    SUMMED_FRAMES = 64, /* after these a full-scale tone is 37 dB under the floor */
    WAVEFORM_ZERO = 128,
};

typedef struct {
    bool is_known;
    int64_t frame;
    float magnitudes[WB_SHADER_AUDIO_WIDTH];
} cached_spectrum;

struct wb_shader_audio {
    _Alignas(WB_FFT_ALIGNMENT) float input[2 * WINDOW];
    _Alignas(WB_FFT_ALIGNMENT) float output[2 * WINDOW];
    wb_host_fft_plan *plan;
    float window[WINDOW];
    cached_spectrum cache[SUMMED_FRAMES];
    /* The samples of the last spectrum that was made. If that frame now sounds different, the track has
     * changed. */
    float last_samples[WINDOW];
    int64_t last_frame;
};

wb_shader_audio *wb_shader_audio_create(void) {
    wb_shader_audio *audio = wb_must(aligned_alloc(_Alignof(wb_shader_audio), sizeof *audio));
    memset(audio, 0, sizeof *audio);
    for (int i = 0; i < WINDOW; i++) {
        double angle = 2 * M_PI * i / WINDOW;
        double blackman = 0.42 - 0.5 * cos(angle) + 0.08 * cos(2 * angle);
        audio->window[i] = (float)(blackman / WINDOW);
    }
    audio->plan = wb_must(wb_host_fft_create(WINDOW, audio->input, audio->output));
    return audio;
}

void wb_shader_audio_destroy(wb_shader_audio *audio) {
    if (!audio)
        return;
    wb_host_fft_destroy(audio->plan);
    free(audio);
}

int64_t wb_shader_frame_at(double clock) {
    return (int64_t)floor(clock * WB_SHADER_FRAME_RATE + FRAME_SLACK);
}

static void read_window(const wb_music_source *music, int64_t frame, float samples[WINDOW]) {
    music->read_samples(music, (double)frame / WB_SHADER_FRAME_RATE, WINDOW, samples);
}

static void forget_other_music(wb_shader_audio *audio, const wb_music_source *music) {
    float samples[WINDOW];
    read_window(music, audio->last_frame, samples);
    bool is_same = true;
    for (int i = 0; i < WINDOW; i++)
        is_same = is_same && samples[i] == audio->last_samples[i];
    if (!is_same)
        memset(audio->cache, 0, sizeof audio->cache);
}

static const float *magnitudes_of(wb_shader_audio *audio, const wb_music_source *music, int64_t frame) {
    cached_spectrum *cached = &audio->cache[(uint64_t)frame % SUMMED_FRAMES];
    if (cached->is_known && cached->frame == frame)
        return cached->magnitudes;

    read_window(music, frame, audio->last_samples);
    audio->last_frame = frame;
    for (int i = 0; i < WINDOW; i++) {
        audio->input[2 * i] = audio->last_samples[i] * audio->window[i];
        audio->input[2 * i + 1] = 0;
    }
    wb_host_fft_run(audio->plan);
    for (int bin = 0; bin < WB_SHADER_AUDIO_WIDTH; bin++)
        cached->magnitudes[bin] = hypotf(audio->output[2 * bin], audio->output[2 * bin + 1]);
    cached->is_known = true;
    cached->frame = frame;
    return cached->magnitudes;
}

static uint8_t to_byte(double value) {
    return (uint8_t)fmin(fmax(value, 0), UINT8_MAX);
}

void wb_shader_audio_read(wb_shader_audio *audio, const wb_music_source *music, double clock,
                          wb_shader_audio_rows *rows) {
    /* A live source never changes what it has said. */
    if (!music->is_live)
        forget_other_music(audio, music);

    float smoothed[WB_SHADER_AUDIO_WIDTH] = {0};
    int64_t newest = wb_shader_frame_at(clock);
    for (int64_t frame = newest - SUMMED_FRAMES + 1; frame <= newest; frame++) {
        const float *magnitudes = magnitudes_of(audio, music, frame);
        for (int bin = 0; bin < WB_SHADER_AUDIO_WIDTH; bin++)
            smoothed[bin] = SMOOTHING * smoothed[bin] + (1 - SMOOTHING) * magnitudes[bin];
    }

    float samples[WB_SHADER_AUDIO_WIDTH];
    music->read_samples(music, clock, WB_SHADER_AUDIO_WIDTH, samples);
    for (int i = 0; i < WB_SHADER_AUDIO_WIDTH; i++) {
        double decibels = 20 * log10((double)smoothed[i]);
        rows->spectrum[i] = to_byte(UINT8_MAX * (decibels - FLOOR_DB) / (CEILING_DB - FLOOR_DB));
        rows->waveform[i] = to_byte(WAVEFORM_ZERO * (1.0 + samples[i]));
    }
}
