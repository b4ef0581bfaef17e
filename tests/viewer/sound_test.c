/* The clock against a simulated device, and the audible EQ. */
#include "base/random.h"
#include "tests/unit.h"
#include "viewer/sound/clock.h"
#include "viewer/sound/equalizer.h"

/* The simulated device asks for several buffers at a time, up to 12 ms late. */
#define BUFFER_SECONDS (512.0 / WB_SAMPLE_RATE)
#define MOST_LATENESS_SECONDS 0.012
#define START_WALL_TIME 1000.0
enum { BUFFERS_PER_BURST = 4, BUFFERS_IN_FLIGHT = 2 };

typedef struct {
    double pace; /* of its sample clock, against the wall */
    uint64_t next_burst;
} simulated_device;

static double next_burst_time(const simulated_device *device) {
    double prompt_time =
        START_WALL_TIME + (double)device->next_burst * BUFFERS_PER_BURST * BUFFER_SECONDS / device->pace;
    return prompt_time + MOST_LATENESS_SECONDS * pow(wb_random(2, device->next_burst), 2);
}

static void deliver_until(simulated_device *device, wb_audio_clock *clock, double now) {
    while (next_burst_time(device) < now) {
        for (uint64_t i = 1; i <= BUFFERS_PER_BURST; i++) {
            uint64_t buffers = device->next_burst * BUFFERS_PER_BURST + i;
            wb_audio_clock_deliver(clock, (double)buffers * BUFFER_SECONDS, next_burst_time(device));
        }
        device->next_burst++;
    }
}

/* Frames come at uneven times, from 4 to 30 ms apart. */
static void check_ten_minutes(double pace) {
    const double latency = (BUFFERS_PER_BURST + BUFFERS_IN_FLIGHT) * BUFFER_SECONDS;
    simulated_device device = {.pace = pace};
    wb_audio_clock clock;
    wb_audio_clock_reset(&clock, 0);
    double now = START_WALL_TIME;
    double last_reading = 0;
    double worst_error = 0;
    double worst_jitter = 0;
    for (uint64_t frame = 0; now < START_WALL_TIME + 600; frame++) {
        double elapsed = 0.004 + 0.026 * wb_random(1, frame);
        now += elapsed;
        deliver_until(&device, &clock, now);
        double reading = wb_audio_clock_read(&clock, now, latency);
        double heard = (now - START_WALL_TIME) * pace - BUFFERS_IN_FLIGHT * BUFFER_SECONDS;
        assert_true(reading >= last_reading);
        bool has_settled = now > START_WALL_TIME + 1;
        if (has_settled) {
            worst_error = fmax(worst_error, fabs(reading - heard));
            worst_jitter = fmax(worst_jitter, fabs(reading - last_reading - elapsed));
        }
        last_reading = reading;
    }
    assert_near(worst_error, 0, 0.005);
    assert_near(worst_jitter, 0, 0.001);
}

TEST(the_clock_follows_a_bursty_drifting_device) {
    check_ten_minutes(1.001);
    check_ten_minutes(0.999);
}

TEST(the_clock_waits_for_sound_and_resets_on_a_seek) {
    wb_audio_clock clock;
    wb_audio_clock_reset(&clock, 30);
    assert_near(wb_audio_clock_read(&clock, 5, 0), 30, 0);
    wb_audio_clock_deliver(&clock, 30.02, 6);
    assert_near(wb_audio_clock_read(&clock, 6, 0.02), 30, 1e-9);
    assert_true(wb_audio_clock_read(&clock, 9, 0.02) < 30.2);
    wb_audio_clock_reset(&clock, 10);
    wb_audio_clock_deliver(&clock, 10.02, 9);
    assert_near(wb_audio_clock_read(&clock, 9.01, 0.02), 10.01, 1e-9);
}

/* Plays a second of a sine, and measures its second half, when the filters have settled. */
static double measure_gain_decibels(const wb_eq *eq, double hz) {
    wb_equalizer equalizer;
    wb_equalizer_design(&equalizer, eq);
    double peak = 0;
    for (int i = 0; i < WB_SAMPLE_RATE; i++) {
        float frame[WB_STEREO_CHANNELS] = {(float)sin(2 * M_PI * hz * i / WB_SAMPLE_RATE)};
        wb_equalize(&equalizer, frame, 1);
        if (i > WB_SAMPLE_RATE / 2)
            peak = fmax(peak, frame[0]);
    }
    return 20 * log10(peak);
}

TEST(the_eq_sounds_as_it_is_written) {
    wb_eq eq;
    assert_true(wb_eq_parse("80:-12,300:0,4k:+6", &eq, &(wb_error){0}));
    for (int octave = 0; octave < 8; octave++) {
        double hz = 55 << octave;
        assert_near(measure_gain_decibels(&eq, hz), wb_eq_decibels(&eq, hz), 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_clock_follows_a_bursty_drifting_device),
                                       cmocka_unit_test(the_clock_waits_for_sound_and_resets_on_a_seek),
                                       cmocka_unit_test(the_eq_sounds_as_it_is_written)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
