/* Tones that are tracked in parts are those of one pass, whatever sounds across the cuts. */
#include <stdatomic.h>

#include "analyzer/signal/rates.h"
#include "analyzer/tone_parts.h"
#include "base/random.h"
#include "tests/unit.h"

enum { FRAMES = 200 * WB_SLOW_RATE, VOICES = 10, MOST_THREADS = 9 };

typedef struct {
    size_t longest_note_frames;
    bool has_drone;
    atomic_size_t *frames_read;
} music;

/* Each voice has notes of its own length. They crowd into a few bands and waver, so that tones cross. */
static void add_points(const void *context, size_t frame, wb_tone_tracker *tracker) {
    const music *played = context;
    atomic_fetch_add(played->frames_read, 1);
    for (size_t voice = 0; voice < VOICES; voice++) {
        size_t note_frames = played->longest_note_frames / (voice + 1) + 1;
        uint64_t note = wb_key(voice, frame / note_frames);
        if (wb_random(note, 2 + frame) < 0.1)
            continue;
        double level = -20 - 20 * wb_random(note, 1);
        double band = 100 + floor(40 * wb_random(note, 0)) + floor(2 * wb_random(note, FRAMES + frame)) / 2;
        wb_tone_tracker_add(tracker, &(wb_tone_point){frame, band, level, 50 + level});
    }
    if (played->has_drone)
        wb_tone_tracker_add(tracker, &(wb_tone_point){frame, 20, -10, 30});
}

/* `frames_read` gets the work that was done. */
static wb_peak_list track(music played, int threads, size_t *frames_read) {
    atomic_size_t count = 0;
    played.frames_read = &count;
    wb_peak_list peaks =
        wb_track_tones(&(wb_tone_source){&(wb_onset_list){0}, FRAMES, add_points, &played}, threads);
    *frames_read = count;
    return peaks;
}

/* Returns the most frames that were read. */
static size_t assert_same_on_any_threads(music played) {
    size_t frames_read;
    size_t most_read = 0;
    wb_peak_list whole = track(played, 1, &frames_read);
    assert_int_equal(frames_read, FRAMES);
    assert_true(whole.count > 100);
    for (int threads = 2; threads <= MOST_THREADS; threads++) {
        wb_peak_list joined = track(played, threads, &frames_read);
        assert_int_equal(joined.count, whole.count);
        for (size_t i = 0; i < whole.count; i++) {
            assert_near(joined.items[i].time, whole.items[i].time, 0);
            assert_near(joined.items[i].duration, whole.items[i].duration, 0);
            assert_near(joined.items[i].frequency, whole.items[i].frequency, 0);
            assert_near(joined.items[i].strength, whole.items[i].strength, 0);
        }
        most_read = frames_read > most_read ? frames_read : most_read;
        WB_CLEAR(&joined);
    }
    WB_CLEAR(&whole);
    return most_read;
}

TEST(short_notes_are_joined_with_little_more_work) {
    size_t frames_read = assert_same_on_any_threads((music){.longest_note_frames = WB_SLOW_RATE});
    assert_true(frames_read > FRAMES);
    assert_true(frames_read < FRAMES * 3 / 2);
}

TEST(long_notes_are_joined) {
    assert_same_on_any_threads((music){.longest_note_frames = (size_t)40 * WB_SLOW_RATE});
}

TEST(a_drone_is_one_tone_across_every_cut) {
    assert_same_on_any_threads((music){.longest_note_frames = WB_SLOW_RATE, .has_drone = true});
}

TEST(a_point_carries_on_a_near_tone_in_any_band) {
    for (int tenths = 0; tenths < 10 * WB_SPECTRUM_BANDS; tenths++) {
        wb_tone_tracker tracker = {.onsets = &(wb_onset_list){0}};
        for (size_t frame = 0; frame < WB_SLOW_RATE; frame++) {
            wb_tone_tracker_advance(&tracker, frame);
            wb_tone_tracker_add(&tracker,
                                &(wb_tone_point){frame, tenths / 10.0 + (frame == 9) * 1.25, -20, 10});
            assert_int_equal(tracker.sounding.count, 1);
        }
        wb_tone_tracker_free(&tracker);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(short_notes_are_joined_with_little_more_work),
        cmocka_unit_test(long_notes_are_joined),
        cmocka_unit_test(a_drone_is_one_tone_across_every_cut),
        cmocka_unit_test(a_point_carries_on_a_near_tone_in_any_band),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
