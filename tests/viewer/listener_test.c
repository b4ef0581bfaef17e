/* The live listener, on drums that are made here. Every delay is counted in samples. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/numbers.h"
#include "viewer/live/capture.h"
#include "viewer/live/device_choice.h"
#include "viewer/live/listener.h"

enum { RATE = WB_SAMPLE_RATE, LONGEST_SECONDS = 34, LEAD_IN = RATE / 3 };

/* What is played, and the sample on which each eighth note starts. */
typedef struct {
    float samples[LONGEST_SECONDS * RATE];
    size_t count;
    WB_LIST(size_t) eighths;
    uint32_t seed;
    wb_listener *listener;
    wb_music_source source;
} stage;

static int set_up(void **state) {
    stage *band = WB_NEW(stage, 1);
    wb_error error;
    band->count = LEAD_IN;
    band->listener = wb_listener_create(&error);
    band->source = wb_live_source(wb_listener_history(band->listener));
    *state = band;
    return 0;
}

static int tear_down(void **state) {
    stage *band = *state;
    wb_listener_destroy(band->listener);
    WB_CLEAR(&band->eighths);
    wb_free(band);
    return 0;
}

static double noise(stage *band) {
    band->seed = band->seed * 1664525U + 1013904223U;
    return band->seed / 2147483648.0 - 1;
}

/* A kick on beats 1 and 3, a snare on 2 and 4, a hi-hat between them, and a chord that changes each bar. */
static void play_eighth(stage *band, size_t length, double loudness) {
    static const double roots_hz[] = {220, 174.6, 261.6, 196};
    size_t number = band->eighths.count;
    double root_hz = roots_hz[number / 8 % 4];
    double last_noise = 0;
    double dull_noise = 0;
    WB_PUSH(&band->eighths, band->count);
    for (size_t i = 0; i < length; i++) {
        double time = (double)i / RATE;
        double fresh_noise = noise(band);
        dull_noise = wb_mix(dull_noise, fresh_noise, 0.4);
        double drum;
        if (number % 2 == 1)
            drum = 0.05 * (fresh_noise - last_noise) * exp(-60 * time);
        else if (number % 4 == 0)
            drum = 0.7 * sin(2 * M_PI * (50 * time + 2 * (1 - exp(-35 * time)))) * exp(-20 * time);
        else
            drum = (0.7 * dull_noise + 0.2 * sin(2 * M_PI * 220 * time)) * exp(-25 * time);
        last_noise = fresh_noise;

        double in_bar = (double)(number % 8 * length + i) / RATE;
        double angle = 2 * M_PI * root_hz * in_bar;
        double chord = 0.06 * (sin(angle) + sin(1.5 * angle) + sin(2.52 * angle)) * exp(-2 * in_bar);
        band->samples[band->count++] = (float)(loudness * (drum + chord));
    }
}

static void play_bars(stage *band, double bpm, int bars, double loudness) {
    for (int eighth = 0; eighth < 8 * bars; eighth++)
        play_eighth(band, (size_t)lround(30 * RATE / bpm), loudness);
}

/* Over all that has been played, and for some seconds more: hum at -43 dB, hiss, and a constant. */
static void add_bad_wiring(stage *band, int seconds) {
    band->count += (size_t)seconds * RATE;
    for (size_t i = 0; i < band->count; i++) {
        double angle = 2 * M_PI * 50 * (double)i / RATE;
        band->samples[i] += (float)(0.01 * sin(angle) + 0.003 * sin(3 * angle) + 0.001 * noise(band) + 0.05);
    }
}

static void hear_all(stage *band) {
    wb_listener_hear(band->listener, band->samples, band->count);
}

static wb_signals signals_at(const stage *band, size_t sample) {
    wb_signals signals;
    band->source.read_signals(&band->source, (double)sample / RATE, &signals);
    return signals;
}

/* From an eighth to the end of the capture buffer in which a pulse first shows it. */
static size_t delay_of(const stage *band, size_t eighth, size_t pulse_offset) {
    size_t start = band->eighths.items[eighth];
    size_t end = start / WB_CAPTURE_FRAMES * WB_CAPTURE_FRAMES;
    float pulse = 0;
    while (pulse < 0.8F && end < start + RATE / 10) {
        end += WB_CAPTURE_FRAMES;
        wb_signals signals = signals_at(band, end);
        memcpy(&pulse, (const char *)&signals + pulse_offset, sizeof pulse);
    }
    return end - start;
}

static void assert_in_step(const stage *band, size_t first_bar, size_t end_bar, double bpm) {
    for (size_t eighth = 8 * first_bar; eighth < 8 * end_bar; eighth += 2) {
        wb_signals signals = signals_at(band, band->eighths.items[eighth]);
        assert_true(signals.has_beats);
        assert_float_equal(signals.bpm, bpm, (0.015 * bpm));
        assert_float_equal((remainder(signals.beat_phase, 1) * 60 / bpm), 0, 0.03);
        assert_float_equal((remainder(signals.bar_phase - (double)(eighth % 8) / 8, 1) * 240 / bpm), 0, 0.03);
    }
}

static void assert_counts_never_jump(const stage *band) {
    const size_t step = 100;
    wb_signals last = signals_at(band, 0);
    for (size_t sample = step; sample < band->count; sample += step) {
        wb_signals next = signals_at(band, sample);
        assert_true(next.beat > last.beat && next.beat < last.beat + 0.03);
        assert_true(next.bar > last.bar && next.bar < last.bar + 0.01);
        assert_true(next.drive >= last.drive && next.drive < last.drive + 0.003);
        last = next;
    }
}

static void each_hit_shows_in_time_as_its_own_drum(void **state) {
    stage *band = *state;
    play_bars(band, 127, 4, 1);
    hear_all(band);
    size_t longest_onset = 0;
    size_t longest_drum = 0;
    for (size_t eighth = 0; eighth < band->eighths.count; eighth++) {
        size_t drum = eighth % 4 == 0 ? offsetof(wb_signals, kick) : offsetof(wb_signals, snare);
        if (eighth % 2 == 1)
            drum = offsetof(wb_signals, hat);
        longest_onset = WB_MAX(longest_onset, delay_of(band, eighth, offsetof(wb_signals, onset)));
        longest_drum = WB_MAX(longest_drum, delay_of(band, eighth, drum));

        wb_signals later = signals_at(band, band->eighths.items[eighth] + RATE / 5);
        assert_true(later.since_onset > 0.15);
        assert_int_equal(later.since_kick < 0.2, eighth % 4 == 0);
        if (eighth > 2) /* until a snare has been heard, nothing says that a hi-hat is not one */
            assert_int_equal(later.since_snare < 0.2, eighth % 4 == 2);
    }
    print_message("longest delays: onset %.1f ms, drum %.1f ms\n", 1e3 * (double)longest_onset / RATE,
                  1e3 * (double)longest_drum / RATE);
    /* Which leaves a 60th of a second of the 50 ms for drawing. */
    assert_in_range(longest_onset, 0, RATE / 30);
    assert_in_range(longest_drum, 0, RATE / 30);
}

static wb_music_moment moment_at(const stage *band, size_t sample) {
    wb_music_moment moment;
    band->source.read_moment(&band->source, (double)sample / RATE, &moment);
    return moment;
}

static void a_tone_shows_in_time_where_a_track_has_it(void **state) {
    stage *band = *state;
    /* A prime spacing puts each at another place among the frames and the buffers. */
    enum { TONES = 20, LENGTH = RATE / 10, SPACING = 8191 };
    for (int tone = 0; tone < TONES; tone++)
        for (int i = 0; i < LENGTH; i++)
            band->samples[LEAD_IN + tone * SPACING + i] = (float)(0.4 * sin(2 * M_PI * 1000 * i / RATE));
    band->count += TONES * SPACING;
    hear_all(band);

    int tone_band = (int)lround(wb_frequency_band(1000));
    double level = (20 * log10(0.4) - WB_SPECTRUM_FLOOR_DB) / WB_SPECTRUM_STEP_DB;
    wb_music_moment first = moment_at(band, LEAD_IN + LENGTH);
    assert_float_equal(first.levels[tone_band], level, 2);
    assert_true(first.levels[tone_band + WB_BANDS_PER_OCTAVE] < level - 100);
    assert_true(first.relief[tone_band] > 0.9 && first.relief[0] == 0);

    size_t longest = 0;
    for (size_t start = LEAD_IN; start < band->count; start += SPACING) {
        float nearly_full = moment_at(band, start + LENGTH).levels[tone_band] - 6 / WB_SPECTRUM_STEP_DB;
        size_t end = (start / WB_CAPTURE_FRAMES + 1) * WB_CAPTURE_FRAMES;
        while (moment_at(band, end).levels[tone_band] < nearly_full)
            end += WB_CAPTURE_FRAMES;
        longest = WB_MAX(longest, end - start);
    }
    print_message("longest delay: tone %.1f ms\n", 1e3 * (double)longest / RATE);
    assert_in_range(longest + WB_CAPTURE_FRAMES, 0, RATE / 20);
}

static void the_beat_is_found_and_follows_changes_of_tempo(void **state) {
    stage *band = *state;
    play_bars(band, 96, 4, 1);
    play_bars(band, 128, 5, 1);
    play_bars(band, 160, 7, 1);
    hear_all(band);
    assert_in_step(band, 2, 4, 96);
    assert_in_step(band, 7, 9, 128);
    assert_in_step(band, 13, 16, 160);
    assert_counts_never_jump(band);
}

static void quiet_playing_is_turned_up_and_hum_is_not(void **state) {
    stage *band = *state;
    play_bars(band, 140, 5, 0.1);
    size_t stop = band->count;
    add_bad_wiring(band, 10);
    hear_all(band);
    assert_in_step(band, 3, 5, 140);
    assert_true(signals_at(band, stop).intensity > 0.6);
    assert_float_equal(signals_at(band, stop).mid_att, 1, 0.5);

    wb_signals after = signals_at(band, band->count);
    assert_true(wb_listener_gain(band->listener)->decibels == 0);
    assert_true(after.since_onset > 9.9 && after.since_kick > 9.9 && after.since_hat > 9.9);
    assert_true(!after.has_beats && after.intensity < 0.1 && after.bass < 0.4 && after.treb < 0.2);
    assert_counts_never_jump(band);
}

static void silence_and_a_drivers_faults_give_a_still_picture(void **state) {
    stage *band = *state;
    band->count = 2 * RATE;
    band->samples[1000] = NAN;
    band->samples[2000] = INFINITY;
    hear_all(band);
    wb_signals signals = signals_at(band, band->count);
    assert_true(signals.since_onset == WB_NEVER && signals.to_drop == WB_NEVER);
    assert_true(signals.onset + signals.bass + signals.mid_level + signals.intensity + signals.has_beats ==
                0);
    wb_signals before;
    band->source.read_signals(&band->source, -5, &before);
    assert_true(before.kick == 0 && before.beat < 0 && before.beat_phase >= 0);
}

static void what_was_said_of_a_moment_never_changes(void **state) {
    stage *band = *state;
    play_bars(band, 150, 3, 1);
    wb_error error;
    wb_listener *other = wb_listener_create(&error);
    wb_music_source present = wb_live_source(wb_listener_history(other));
    hear_all(band);
    const size_t piece = 1000;
    for (size_t end = piece; end <= band->count; end += piece) {
        wb_listener_hear(other, band->samples + end - piece, piece);
        double clock = wb_live_history_clock(wb_listener_history(other));
        wb_signals then;
        present.read_signals(&present, clock, &then);
        wb_signals now = signals_at(band, end);
        assert_memory_equal(&then, &now, sizeof now);
        float samples[2][64];
        present.read_samples(&present, clock, WB_COUNT(*samples), samples[0]);
        band->source.read_samples(&band->source, clock, WB_COUNT(*samples), samples[1]);
        assert_memory_equal(samples[0], samples[1], sizeof *samples);
    }
    wb_listener_destroy(other);
}

static void the_last_thirty_seconds_are_kept(void **state) {
    (void)state;
    wb_live_frame frame = {0};
    wb_live_history *history = wb_live_history_create(&frame);
    wb_music_source source = wb_live_source(history);
    for (int number = 1; number <= 70 * WB_FRAME_RATE; number++) {
        for (int i = 0; i < WB_FRAME_HOP; i++)
            wb_live_history_add_sample(history, (float)number);
        frame.drive = number;
        wb_live_history_add_frame(history, &frame);
    }
    float sample;
    source.read_samples(&source, 40, 1, &sample);
    assert_true(sample == 4000 && wb_live_frame_at(history, 40)->drive == 4000);
    source.read_samples(&source, 10, 1, &sample);
    assert_true(sample == 0 && wb_live_frame_at(history, 10)->drive < 4000);
    wb_live_history_destroy(history);
}

static void an_input_is_chosen_by_number_or_by_name(void **state) {
    (void)state;
    char *items[] = {"Monitor of Built-in Audio", "Built-in Audio", "Scarlett 2i2 USB 7"};
    const wb_texts names = {.items = items, .count = WB_COUNT(items)};
    wb_error error;
    assert_ptr_equal(wb_choose_device("2", &names, &error), items[1]);
    assert_ptr_equal(wb_choose_device("built-in audio", &names, &error), items[1]);
    assert_ptr_equal(wb_choose_device("2I2", &names, &error), items[2]);
    assert_null(wb_choose_device("7", &names, &error));
    assert_null(wb_choose_device("0", &names, &error));
    assert_null(wb_choose_device("built", &names, &error));
    assert_non_null(strstr(error.message, "2 inputs"));
}

#define ON_STAGE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_STAGE(each_hit_shows_in_time_as_its_own_drum),
        ON_STAGE(a_tone_shows_in_time_where_a_track_has_it),
        ON_STAGE(the_beat_is_found_and_follows_changes_of_tempo),
        ON_STAGE(quiet_playing_is_turned_up_and_hum_is_not),
        ON_STAGE(silence_and_a_drivers_faults_give_a_still_picture),
        ON_STAGE(what_was_said_of_a_moment_never_changes),
        cmocka_unit_test(the_last_thirty_seconds_are_kept),
        cmocka_unit_test(an_input_is_chosen_by_number_or_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
