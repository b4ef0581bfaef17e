/* The feature cache: what is saved comes back, and a file of another format or model is stale. */
#include <unistd.h>

#include "analyzer/feature_stream.h"
#include "base/numbers.h"
#include "host/audio/feature_cache.h"
#include "host/system/file.h"
#include "tests/unit.h"

/* The offsets that feature_cache.h documents. */
enum {
    NAME_AT = 0,
    VERSION_AT = 8,
    REVISION_AT = 12,
    DIGEST_AT = 16,
    ITEM_SIZES_AT = 80,
    COUNTS_AT = 144,
    TRACK_AT = 208,
    LISTS_AT = 824,
};

static char *path;
static wb_features saved;
static wb_buffer saved_bytes;

/* Gives a second of clicks, which is less than one read asks for. */
static bool read_clicks(void *context, float *samples, size_t wanted, size_t *count, wb_error *error) {
    (void)context;
    (void)error;
    *count = WB_MIN(wanted, (size_t)WB_SAMPLE_RATE);
    for (size_t i = 0; i < *count; i++)
        samples[i] = i % 10000 == 0 ? 1 : 0;
    return true;
}

static int save_features(void **state) {
    (void)state;
    wb_error error;
    path = wb_temporary_name();
    int descriptor = mkstemp(path);
    assert_true(descriptor >= 0);
    close(descriptor);
    wb_sample_reader reader = {read_clicks, NULL};
    assert_true(wb_extract_features(&reader, &(wb_extract_options){0}, &saved, &error));
    memcpy(saved.track.title, "Clicks", sizeof "Clicks");
    WB_PUSH(&saved.warnings, wb_copy_text("The first warning."));
    WB_PUSH(&saved.warnings, wb_copy_text("The second."));
    assert_true(wb_features_save(&saved, path, &error));
    assert_true(wb_read_file(path, 1 << 20, &saved_bytes, &error));
    return 0;
}

static int remove_features(void **state) {
    (void)state;
    unlink(path);
    free(path);
    wb_features_free(&saved);
    WB_CLEAR(&saved_bytes);
    return 0;
}

static void write_cache(const char *bytes, size_t count) {
    assert_true(wb_write_file(path, bytes, count, &(wb_error){0}));
}

static void assert_stale(void) {
    wb_error error;
    wb_feature_cache cache;
    assert_false(wb_features_are_current(path));
    assert_false(wb_feature_cache_open(path, &cache, &error));
    assert_int_equal(error.kind, WB_ERROR_STALE);
}

/* Saving what is loaded gives the first file's bytes again. */
static void assert_loads_as_saved(void) {
    wb_error error;
    wb_feature_cache cache;
    assert_true(wb_features_are_current(path));
    assert_true(wb_feature_cache_open(path, &cache, &error));
    const wb_features features = cache.features;
    assert_string_equal(features.track.title, "Clicks");
    assert_int_equal(features.warnings.count, 2);
    assert_string_equal(features.warnings.items[1], "The second.");
    assert_memory_equal(features.pulse.items, saved.pulse.items, saved.pulse.count * sizeof(wb_pulse_frame));

    wb_buffer again;
    assert_int_equal(unlink(path), 0); /* the mapping outlasts the name */
    assert_true(wb_features_save(&features, path, &error));
    assert_true(wb_read_file(path, 1 << 20, &again, &error));
    assert_int_equal(again.count, saved_bytes.count);
    assert_memory_equal(again.items, saved_bytes.items, again.count);
    WB_CLEAR(&again);
    wb_feature_cache_close(&cache);
}

TEST(saved_features_come_back) {
    write_cache(saved_bytes.items, saved_bytes.count);
    assert_loads_as_saved();
}

TEST(the_header_is_as_documented) {
    wb_error error;
    char digest[WB_HASH_SIZE];
    assert_true(wb_hash_file("analyzer/model/weights.bin", digest, &error));
    assert_memory_equal(saved_bytes.items + NAME_AT, "WBFEATUR", 8);
    assert_memory_equal(saved_bytes.items + VERSION_AT, &(uint32_t){3}, 4);
    assert_memory_equal(saved_bytes.items + REVISION_AT, &(uint32_t){WB_EXTRACTION_REVISION}, 4);
    assert_memory_equal(saved_bytes.items + DIGEST_AT, digest, 64);
    assert_memory_equal(saved_bytes.items + LISTS_AT, saved.events.items, sizeof(wb_event_frame));
}

TEST(a_change_to_any_byte_before_the_track_makes_a_file_stale) {
    for (size_t at = 0; at < TRACK_AT; at++) {
        saved_bytes.items[at] ^= 1;
        write_cache(saved_bytes.items, saved_bytes.count);
        saved_bytes.items[at] ^= 1;
        assert_stale();
    }
}

TEST(a_file_of_the_wrong_length_is_stale) {
    /* The last length takes in the NUL that follows a buffer. */
    const size_t lengths[] = {
        0, VERSION_AT, COUNTS_AT, LISTS_AT, saved_bytes.count - 1, saved_bytes.count + 1};
    for (size_t i = 0; i < WB_COUNT(lengths); i++) {
        write_cache(saved_bytes.items, lengths[i]);
        assert_stale();
    }
}

TEST(a_file_of_release_1_is_stale) {
    wb_buffer old = {0};
    wb_append(&old, "WBHEARD1", 8);
    wb_append(&old, saved_bytes.items + ITEM_SIZES_AT, saved_bytes.count - ITEM_SIZES_AT);
    write_cache(old.items, old.count);
    WB_CLEAR(&old);
    assert_stale();
}

TEST(a_file_that_cannot_be_read_is_a_system_error) {
    const char *paths[] = {"tests/analyzer/no-such-file", "tests/analyzer"};
    for (size_t i = 0; i < WB_COUNT(paths); i++) {
        wb_error error;
        wb_feature_cache cache;
        assert_false(wb_features_are_current(paths[i]));
        assert_false(wb_feature_cache_open(paths[i], &cache, &error));
        assert_int_equal(error.kind, WB_ERROR_SYSTEM);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(saved_features_come_back),
        cmocka_unit_test(the_header_is_as_documented),
        cmocka_unit_test(a_change_to_any_byte_before_the_track_makes_a_file_stale),
        cmocka_unit_test(a_file_of_the_wrong_length_is_stale),
        cmocka_unit_test(a_file_of_release_1_is_stale),
        cmocka_unit_test(a_file_that_cannot_be_read_is_a_system_error),
    };
    return cmocka_run_group_tests(tests, save_features, remove_features);
}
