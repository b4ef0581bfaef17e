/* The clock against a simulated device, and the audible EQ. */
#include "base/random.h"
#include "tests/unit.h"
#include "viewer/sound/clock.h"
#include "viewer/sound/equalizer.h"

#define BUFFER (512 / 44100.0)

enum { BURST = 4 };

/* The device asks for four buffers at a time, up to 12 ms late, and frames come at uneven times. */
static void check_ten_minutes(double pace) {
    const double start = 1000, latency = (BURST + 2) * BUFFER;
    wb_clock clock;
    wb_clock_reset(&clock, 0);
    double now = start, last = 0, worst = 0, roughest = 0;
    for (uint64_t frame = 0, burst = 0; now < start + 600; frame++) {
        double elapsed = 0.004 + 0.026 * wb_random(1, frame), due;
        for (now += elapsed; (due = start + (double)burst * BURST * BUFFER / pace +
                                    0.012 * pow(wb_random(2, burst), 2)) < now;
             burst++)
            for (uint64_t i = 1; i <= BURST; i++)
                wb_clock_deliver(&clock, (double)(burst * BURST + i) * BUFFER, due);
        double time = wb_clock_read(&clock, now, latency), heard = (now - start) * pace - 2 * BUFFER;
        assert_true(time >= last);
        if (now > start + 1)
            worst = fmax(worst, fabs(time - heard)), roughest = fmax(roughest, fabs(time - last - elapsed));
        last = time;
    }
    assert_near(worst, 0, 0.005);
    assert_near(roughest, 0, 0.001);
}

TEST(the_clock_follows_a_bursty_drifting_device) {
    check_ten_minutes(1.001);
    check_ten_minutes(0.999);
}

TEST(the_clock_waits_for_sound_and_resets_on_a_seek) {
    wb_clock clock;
    wb_clock_reset(&clock, 30);
    assert_near(wb_clock_read(&clock, 5, 0), 30, 0);
    wb_clock_deliver(&clock, 30.02, 6);
    assert_near(wb_clock_read(&clock, 6, 0.02), 30, 1e-9);
    assert_true(wb_clock_read(&clock, 9, 0.02) < 30.2);
    wb_clock_reset(&clock, 10);
    wb_clock_deliver(&clock, 10.02, 9);
    assert_near(wb_clock_read(&clock, 9.01, 0.02), 10.01, 1e-9);
}

TEST(the_eq_sounds_as_it_is_written) {
    wb_eq eq;
    wb_equalizer equalizer;
    assert_true(wb_eq_parse("80:-12,300:0,4k:+6", &eq, &(wb_error){0}));
    for (int octave = 0; octave < 8; octave++) {
        double hz = 55 << octave, top = 0;
        wb_equalizer_design(&equalizer, &eq);
        for (int i = 0; i < 44100; i++) {
            float frame[2] = {(float)sin(2 * M_PI * hz * i / 44100)};
            wb_equalize(&equalizer, frame, 1);
            top = i > 22050 ? fmax(top, frame[0]) : 0;
        }
        assert_near(20 * log10(top), wb_eq_decibels(&eq, hz), 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_clock_follows_a_bursty_drifting_device),
                                       cmocka_unit_test(the_clock_waits_for_sound_and_resets_on_a_seek),
                                       cmocka_unit_test(the_eq_sounds_as_it_is_written)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
