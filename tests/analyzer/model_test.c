/* The C network against the trainer's answers, which analyzer/training/parity.py recorded. */
#include "analyzer/model/network.h"
#include "analyzer/signal/mel.h"
#include "base/numbers.h"
#include "host/system/file.h"
#include "tests/unit.h"

/* The two sum in other orders, and the answers are recorded to five decimals. */
#define TOLERANCE 1e-4
/* Some beat activation must pass this, or agreeing would prove little. */
#define CLEAR_BEAT 0.2

/* As in parity.py, which records every fifth pair of frames. */
enum { FRAMES = 600, PAIRS = FRAMES / 2, FIRST_RECORDED_PAIR = 2, RECORDED_PAIR_STEP = 5 };

typedef struct {
    wb_event_frame events[FRAMES];
    wb_pulse_frame pulse[PAIRS];
} network_answers;

/* parity.py's input: a ripple, and twice a second a decaying hit that moves between three bands. */
static float test_level(int frame, int band) {
    int ripple = (frame * 7 + band * 13) % 11;
    int frames_since_hit = frame % 50;
    int hit_band = frame / 50 % 3 * 40;
    int hit = WB_MAX(90 - frames_since_hit * 9 - abs(band - hit_band), 0);
    return (float)(ripple + hit + 20) / 64;
}

static void run_network(wb_dense_kernel *kernel, network_answers *answers) {
    static float mel[FRAMES + 2 * WB_FRONT_REACH][WB_MEL_BANDS];
    static float summaries[PAIRS * WB_MODEL_WIDTH];
    for (int frame = 0; frame < FRAMES + 2 * WB_FRONT_REACH; frame++)
        for (int band = 0; band < WB_MEL_BANDS; band++)
            mel[frame][band] = test_level(frame, band);
    wb_network network;
    wb_error error;
    assert_true(wb_network_built_in(&network, &error));
    network.kernel = kernel;
    wb_network_front(&network, mel[WB_FRONT_REACH], FRAMES, answers->events, summaries);
    wb_network_back(&network, summaries, PAIRS, 2, answers->pulse);
}

/* Compares with the next number of the text, and moves past it. */
static void check_next(double value, char **text) {
    double expected = strtod(*text, text);
    assert_near(value, expected, TOLERANCE);
}

static void check_kernel(wb_dense_kernel *kernel) {
    static network_answers answers;
    run_network(kernel, &answers);
    wb_buffer recorded;
    wb_error error;
    assert_true(wb_read_file("tests/analyzer/parity.txt", 1 << 20, &recorded, &error));
    char *text = recorded.items;
    double highest_beat = 0;
    for (size_t pair = FIRST_RECORDED_PAIR; pair < PAIRS; pair += RECORDED_PAIR_STEP) {
        for (int kind = 0; kind < WB_EVENT_KINDS; kind++)
            check_next(answers.events[2 * pair].chance[kind], &text);
        check_next(answers.pulse[pair].beat, &text);
        check_next(answers.pulse[pair].downbeat, &text);
        highest_beat = fmax(highest_beat, answers.pulse[pair].beat);
    }
    assert_true(highest_beat > CLEAR_BEAT);
    WB_CLEAR(&recorded);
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
