/* What the trainer calls besides the feature extractor: the whole analysis, with weights of its choice. */
#include "analyzer/analyze.h"
#include "base/json_write.h"
#include "host/audio/listen.h"

char *wb_training_analyze(const void *weights, size_t size, const char *path, double slowest_bpm);
void wb_training_free(char *text);

/* Returns the analysis as JSON, or NULL. A steady tempo under `slowest_bpm` is doubled. */
char *wb_training_analyze(const void *weights, size_t size, const char *path, double slowest_bpm) {
    wb_error error;
    wb_network network;
    wb_features features;
    wb_listen_options listening = wb_listen_defaults();
    listening.network = &network;
    listening.threads = 1;
    if (!wb_network_load(weights, size, &network, &error) || !wb_listen(path, &listening, &features, &error))
        return NULL;
    wb_analyze_options options = wb_analyze_defaults();
    wb_analysis analysis;
    wb_analyze(&features, &options, &analysis, &error);
    if (analysis.tempo.kind == WB_GRID_STEADY && analysis.tempo.bpm < slowest_bpm) {
        double confidence = analysis.tempo.confidence;
        options.corrections.bpm = 2 * analysis.tempo.bpm;
        wb_analysis_free(&analysis);
        wb_analyze(&features, &options, &analysis, &error);
        analysis.tempo.confidence = confidence;
    }
    json_t *json = wb_analysis_to_json(&analysis);
    wb_buffer text = {0};
    wb_json_write(json, &text);
    json_decref(json);
    wb_analysis_free(&analysis);
    wb_features_free(&features);
    return text.items;
}

void wb_training_free(char *text) {
    wb_free(text);
}
