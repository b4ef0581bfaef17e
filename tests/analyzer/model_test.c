/* The C network against the trainer's answers, which analyzer/training/parity.py recorded. */
#include "analyzer/model/network.h"
#include "analyzer/signal/mel.h"
#include "base/numbers.h"
#include "host/system/file.h"
#include "tests/unit.h"

enum { FRAMES = 600, EVERY = 5 };

static void check_kernel(wb_dense_kernel *kernel) {
    wb_network network;
    wb_error error;
    wb_buffer expected;
    assert_true(wb_network_built_in(&network, &error));
    assert_true(wb_read_file("tests/analyzer/parity.txt", 1 << 20, &expected, &error));
    network.kernel = kernel;
    static float mel[FRAMES + 2 * WB_FRONT_REACH][WB_MEL_BANDS], summaries[FRAMES / 2 * WB_MODEL_WIDTH];
    static wb_event_frame events[FRAMES];
    static wb_pulse_frame pulse[FRAMES / 2];
    for (int frame = 0; frame < FRAMES + 2 * WB_FRONT_REACH; frame++)
        for (int band = 0; band < WB_MEL_BANDS; band++)
            mel[frame][band] =
                (float)((frame * 7 + band * 13) % 11 +
                        WB_MAX(90 - frame % 50 * 9 - abs(band - frame / 50 % 3 * 40), 0) + 20) /
                64;
    wb_network_front(&network, mel[WB_FRONT_REACH], FRAMES, events, summaries);
    wb_network_back(&network, summaries, FRAMES / 2, 2, pulse);
    char *at = expected.items;
    double highest = 0;
    for (size_t pair = 2; pair < FRAMES / 2; pair += EVERY) {
        for (int kind = 0; kind < WB_EVENT_KINDS; kind++)
            assert_near(events[2 * pair].chance[kind], strtod(at, &at), 1e-4);
        assert_near(pulse[pair].beat, strtod(at, &at), 1e-4);
        assert_near(pulse[pair].downbeat, strtod(at, &at), 1e-4);
        highest = fmax(highest, pulse[pair].beat);
    }
    assert_true(highest > 0.2); /* or agreeing would prove little */
    free(expected.items);
}

TEST(the_portable_kernel_matches_the_trainer) {
    check_kernel(wb_dense_portable);
}

TEST(the_best_kernel_matches_the_trainer) {
    check_kernel(wb_dense_best());
}

TEST(other_weights_are_refused) {
    static const float zeros[64];
    assert_false(wb_network_load(zeros, sizeof zeros, &(wb_network){0}, &(wb_error){0}));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_portable_kernel_matches_the_trainer),
                                       cmocka_unit_test(the_best_kernel_matches_the_trainer),
                                       cmocka_unit_test(other_weights_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
