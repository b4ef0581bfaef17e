/* What the trainer calls besides the mel bands: the other features, and the whole analysis with weights of
 * its choice. analyzer/training/native.py finds these functions by name. */
#include "analyzer/analyze.h"
#include "analyzer/bars/steps.h"
#include "analyzer/feature_stream.h"
#include "base/json_write.h"
#include "base/numbers.h"

/* Half a window on each side of the samples must be readable. */
void wb_training_spectrum(const float *samples, size_t frames, wb_spectrum_frame *spectrum);
void wb_training_describe(wb_spectrum_frame *frames, size_t frame_count, int ceiling, const wb_step *steps,
                          size_t count, float *descriptions);
/* Returns features for wb_training_forget, or NULL. */
wb_features *wb_training_listen(const void *weights, size_t size, const float *samples, size_t count);
void wb_training_forget(wb_features *features);
/* Returns the analysis as JSON for wb_training_free, or NULL. A `bpm` of 0 leaves the tempo to be found. */
char *wb_training_analyze(const void *weights, size_t size, const wb_features *features, double bpm);
void wb_training_free(char *text);

typedef struct {
    const float *next;
    size_t left;
} sample_cursor;

void wb_training_spectrum(const float *samples, size_t frames, wb_spectrum_frame *spectrum) {
    wb_spectrogram *spectrogram = wb_spectrogram_create();
    for (size_t frame = 0; frame < frames; frame++) {
        wb_partial_frame unused;
        wb_spectrogram_frame(spectrogram, samples + frame * WB_SLOW_HOP, &spectrum[frame], &unused);
    }
    wb_spectrogram_destroy(spectrogram);
}

void wb_training_describe(wb_spectrum_frame *frames, size_t frame_count, int ceiling, const wb_step *steps,
                          size_t count, float *descriptions) {
    const wb_spectrum spectrum = {.items = frames, .count = frame_count};
    wb_describe_steps(&spectrum, ceiling, steps, count, 1, descriptions);
}

static bool read_samples(void *context, float *samples, size_t wanted, size_t *count, wb_error *error) {
    (void)error;
    sample_cursor *cursor = context;
    *count = WB_MIN(wanted, cursor->left);
    memcpy(samples, cursor->next, *count * sizeof *samples);
    cursor->next += *count;
    cursor->left -= *count;
    return true;
}

wb_features *wb_training_listen(const void *weights, size_t size, const float *samples, size_t count) {
    wb_error error;
    wb_network network;
    if (!wb_network_load(weights, size, &network, &error))
        return NULL;
    sample_cursor cursor = {samples, count};
    const wb_sample_reader reader = {read_samples, &cursor};
    wb_features *features = WB_NEW(wb_features, 1);
    if (wb_extract_features(&reader, &(wb_extract_options){.network = &network}, features, &error))
        return features;
    wb_free(features);
    return NULL;
}

void wb_training_forget(wb_features *features) {
    wb_features_free(features);
    wb_free(features);
}

char *wb_training_analyze(const void *weights, size_t size, const wb_features *features, double bpm) {
    wb_error error;
    wb_network network;
    wb_analysis analysis;
    wb_analyze_options options = wb_analyze_defaults();
    options.network = &network;
    options.corrections.bpm = bpm;
    if (!wb_network_load(weights, size, &network, &error) ||
        !wb_analyze(features, &options, &analysis, &error))
        return NULL;
    json_t *json = wb_analysis_to_json(&analysis);
    wb_buffer text = {0};
    wb_json_write(json, &text);
    json_decref(json);
    wb_analysis_free(&analysis);
    return text.items;
}

void wb_training_free(char *text) {
    wb_free(text);
}
