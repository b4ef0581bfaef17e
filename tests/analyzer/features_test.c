/* Features from the core alone, against those from a file and its threads; and cancelling. */
#include "analyzer/analyze.h"
#include "analyzer/feature_stream.h"
#include "base/numbers.h"
#include "host/audio/listen.h"
#include "tests/unit.h"

#define SAMPLE_TRACK "samples/slipstream.ogg"

#define assert_lists_equal(a, b) \
    do { \
        assert_int_equal((a).count, (b).count); \
        assert_memory_equal((a).items, (b).items, (a).count * sizeof *(a).items); \
    } while (0)

typedef struct {
    int calls;
    int cancel_at; /* the call that cancels, from 1; or 0 */
    double share;
} progress_log;

static bool log_progress(void *context, double share) {
    progress_log *log = context;
    assert_true(share >= log->share && share <= 1);
    log->share = share;
    log->calls++;
    return log->calls != log->cancel_at;
}

static bool read_audio(void *audio, float *samples, size_t wanted, size_t *count, wb_error *error) {
    return wb_audio_read(audio, samples, wanted, count, error);
}

/* `context` points at the number of samples that are left. */
static bool read_sawtooth(void *context, float *samples, size_t wanted, size_t *count, wb_error *error) {
    (void)error;
    size_t *left = context;
    *count = WB_MIN(wanted, *left);
    for (size_t i = 0; i < *count; i++)
        samples[i] = (float)((*left - i) % 100) / 100;
    *left -= *count;
    return true;
}

static bool extract_sawtooth(size_t length, progress_log *log, wb_features *features, wb_error *error) {
    wb_extract_options options = {.progress = {log_progress, log}, .expected_samples = length};
    return wb_extract_features(&(wb_sample_reader){read_sawtooth, &length}, &options, features, error);
}

TEST(the_core_alone_gives_the_features_that_listening_does) {
    wb_error error;
    wb_listen_options listening = wb_listen_defaults();
    listening.threads = 3;
    listening.audio.channels = 1;
    wb_features listened;
    assert_true(wb_listen(SAMPLE_TRACK, &listening, &listened, &error));

    wb_audio *audio = wb_audio_open(SAMPLE_TRACK, &listening.audio, &error);
    assert_non_null(audio);
    wb_sample_reader reader = {read_audio, audio};
    wb_features extracted;
    assert_true(wb_extract_features(&reader, &(wb_extract_options){0}, &extracted, &error));
    wb_audio_close(audio);

    assert_true(extracted.events.count > 2 * WB_CHUNK_FRAMES);
    assert_near(extracted.track.duration, listened.track.duration, 0);
    assert_lists_equal(extracted.events, listened.events);
    assert_lists_equal(extracted.energy, listened.energy);
    assert_lists_equal(extracted.pulse, listened.pulse);
    assert_lists_equal(extracted.spectrum, listened.spectrum);
    assert_lists_equal(extracted.partials, listened.partials);
    assert_lists_equal(extracted.attacks, listened.attacks);
    wb_features_free(&listened);
    wb_features_free(&extracted);
}

TEST(a_stream_may_end_anywhere_around_a_chunks_edge) {
    const size_t lengths[] = {1, WB_CHUNK_SAMPLES, WB_CHUNK_SAMPLES + 1, WB_CHUNK_SAMPLES + WB_CHUNK_MARGIN};
    for (size_t i = 0; i < WB_COUNT(lengths); i++) {
        wb_error error;
        wb_features features;
        progress_log log = {0};
        assert_true(extract_sawtooth(lengths[i], &log, &features, &error));
        assert_int_equal(features.pulse.count, (lengths[i] + WB_SLOW_HOP - 1) / WB_SLOW_HOP);
        assert_near(log.share, 1, 0);

        wb_analyze_options options = wb_analyze_defaults();
        wb_analysis analysis;
        assert_true(wb_analyze(&features, &options, &analysis, &error));
        wb_analysis_free(&analysis);
        wb_features_free(&features);
    }
}

TEST(no_samples_are_an_error) {
    wb_error error;
    wb_features features;
    assert_false(extract_sawtooth(0, &(progress_log){0}, &features, &error));
    assert_int_equal(error.kind, WB_ERROR_INPUT);
}

TEST(extraction_stops_when_it_is_cancelled) {
    wb_error error;
    wb_features features;
    progress_log log = {.cancel_at = 2};
    assert_false(extract_sawtooth(10 * WB_CHUNK_SAMPLES, &log, &features, &error));
    assert_int_equal(error.kind, WB_ERROR_CANCELLED);
    assert_int_equal(log.calls, 2);
    assert_near(log.share, 0.2, 0.01);
    assert_null(features.events.items);
}

TEST(analysis_stops_at_any_stage_when_it_is_cancelled) {
    enum { REPORTS = 3 };
    wb_error error;
    wb_features features;
    assert_true(extract_sawtooth(WB_SAMPLE_RATE, &(progress_log){0}, &features, &error));
    for (int stage = 1; stage <= REPORTS; stage++) {
        progress_log log = {.cancel_at = stage};
        wb_analyze_options options = wb_analyze_defaults();
        options.progress = (wb_progress){log_progress, &log};
        wb_analysis analysis;
        assert_false(wb_analyze(&features, &options, &analysis, &error));
        assert_int_equal(error.kind, WB_ERROR_CANCELLED);
        assert_int_equal(log.calls, stage);
        assert_null(analysis.intensity.items);
    }
    wb_features_free(&features);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_core_alone_gives_the_features_that_listening_does),
        cmocka_unit_test(a_stream_may_end_anywhere_around_a_chunks_edge),
        cmocka_unit_test(no_samples_are_an_error),
        cmocka_unit_test(extraction_stops_when_it_is_cancelled),
        cmocka_unit_test(analysis_stops_at_any_stage_when_it_is_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
