/* What the trainer calls besides the mel bands: the whole analysis, with weights of its choice.
 * analyzer/training/native.py finds these functions by name. */
#include "analyzer/analyze.h"
#include "base/json_write.h"
#include "host/audio/listen.h"

/* Returns the analysis as JSON for wb_training_free, or NULL. A steady tempo under
 * `slowest_bpm` is doubled. */
char *wb_training_analyze(const void *weights, size_t size, const char *path, double slowest_bpm);
void wb_training_free(char *text);

static bool analyze_no_slower_than(const wb_features *features, double slowest_bpm, wb_analysis *analysis,
                                   wb_error *error) {
    wb_analyze_options options = wb_analyze_defaults();
    if (!wb_analyze(features, &options, analysis, error))
        return false;
    bool too_slow = analysis->tempo.kind == WB_GRID_STEADY && analysis->tempo.bpm < slowest_bpm;
    if (!too_slow)
        return true;
    /* The model does not believe in the added beats, so the confidence stays that of the grid it found. */
    double confidence = analysis->tempo.confidence;
    options.corrections.bpm = 2 * analysis->tempo.bpm;
    wb_analysis_free(analysis);
    if (!wb_analyze(features, &options, analysis, error))
        return false;
    analysis->tempo.confidence = confidence;
    return true;
}

static char *analysis_text(const wb_analysis *analysis) {
    json_t *json = wb_analysis_to_json(analysis);
    wb_buffer text = {0};
    wb_json_write(json, &text);
    json_decref(json);
    return text.items;
}

char *wb_training_analyze(const void *weights, size_t size, const char *path, double slowest_bpm) {
    wb_error error;
    wb_network network;
    if (!wb_network_load(weights, size, &network, &error))
        return NULL;
    wb_listen_options listening = wb_listen_defaults();
    listening.network = &network;
    listening.threads = 1;
    wb_features features;
    if (!wb_listen(path, &listening, &features, &error))
        return NULL;
    char *text = NULL;
    wb_analysis analysis;
    if (analyze_no_slower_than(&features, slowest_bpm, &analysis, &error)) {
        text = analysis_text(&analysis);
        wb_analysis_free(&analysis);
    }
    wb_features_free(&features);
    return text;
}

void wb_training_free(char *text) {
    wb_free(text);
}
