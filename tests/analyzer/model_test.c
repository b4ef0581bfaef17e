/* The C network against the trainer's answers, which analyzer/training/parity.py recorded. */
#include <stdio.h>

#include "analyzer/model/network.h"
#include "analyzer/signal/mel.h"
#include "base/numbers.h"
#include "host/system/file.h"
#include "tests/unit.h"

/* The two sum in other orders, and the answers are recorded to five decimals. */
#define TOLERANCE 1e-4
#define COUNTER_TOLERANCE 2e-3 /* its answers are log odds, and may run to tens */
/* Some beat activation must pass this, or agreeing would prove little. */
#define CLEAR_BEAT 0.2

/* As in parity.py, which records every fifth pair of frames. */
enum { FRAMES = 600, PAIRS = FRAMES / 2, FIRST_RECORDED_PAIR = 2, RECORDED_PAIR_STEP = 5 };
enum { STEPS = 60, USED_COUNTER_OUTPUTS = 17 };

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

static void run_network(const wb_network *network, network_answers *answers) {
    static float mel[FRAMES + 2 * WB_FRONT_REACH][WB_MEL_BANDS];
    static float summaries[PAIRS * WB_MODEL_WIDTH];
    for (int frame = 0; frame < FRAMES + 2 * WB_FRONT_REACH; frame++)
        for (int band = 0; band < WB_MEL_BANDS; band++)
            mel[frame][band] = test_level(frame, band);
    wb_network_front(network, mel[WB_FRONT_REACH], FRAMES, answers->events, summaries);
    wb_network_back(network, summaries, PAIRS, 2, answers->pulse);
}

/* Compares with the next number of the text, and moves past it. */
static void check_next(double value, char **text) {
    double expected = strtod(*text, text);
    assert_near(value, expected, TOLERANCE);
}

static void check_counter(const wb_network *network, char **text) {
    static float inputs[STEPS][WB_COUNTER_INPUTS];
    static float outputs[STEPS][WB_COUNTER_OUTPUTS];
    for (int step = 0; step < STEPS; step++)
        for (int input = 0; input < WB_COUNTER_INPUTS; input++)
            inputs[step][input] = (float)((step * 7 + input * 13) % 11) / 32;
    wb_network_counter(network, inputs[0], STEPS, 1, outputs[0]);
    for (int step = 0; step < STEPS; step += RECORDED_PAIR_STEP)
        for (int output = 0; output < USED_COUNTER_OUTPUTS; output++)
            assert_near(outputs[step][output], strtod(*text, text), COUNTER_TOLERANCE);
}

static void check_kernel(wb_dense_kernel *kernel) {
    static network_answers answers;
    wb_network network;
    wb_error error;
    assert_true(wb_network_built_in(&network, &error));
    network.kernel = kernel;
    run_network(&network, &answers);
    wb_buffer recorded;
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
    check_counter(&network, &text);
    WB_CLEAR(&recorded);
}

TEST(the_portable_kernel_matches_the_trainer) {
    check_kernel(wb_dense_portable);
}

TEST(the_best_kernel_matches_the_trainer) {
    check_kernel(wb_dense_best());
}

/* A processor that has AVX-512 would never run it otherwise. */
TEST(the_avx2_kernel_matches_the_trainer) {
#ifdef __x86_64__
    if (wb_dense_best() != wb_dense_portable) {
        check_kernel(wb_dense_avx2);
        return;
    }
#endif
    skip();
}

static wb_buffer read_weights(void) {
    wb_buffer weights;
    assert_true(wb_read_file("analyzer/model/weights.bin", 1 << 24, &weights, &(wb_error){0}));
    return weights;
}

static void check_refusal(const wb_buffer *weights, size_t size, const char *reason) {
    wb_error error;
    assert_false(wb_network_load(weights->items, size, &(wb_network){0}, &error));
    assert_non_null(strstr(error.message, reason));
}

TEST(other_weights_are_refused) {
    static const float zeros[64];
    assert_false(wb_network_load(zeros, sizeof zeros, &(wb_network){0}, &(wb_error){0}));
    wb_buffer weights = read_weights();
    check_refusal(&weights, weights.count - sizeof(float), "cut short");
    *(char *)memmem(weights.items, weights.count, "gather", strlen("gather")) = 'f';
    check_refusal(&weights, weights.count, "gather");
    WB_CLEAR(&weights);
}

TEST(the_file_says_how_deep_the_network_is) {
    wb_buffer weights = read_weights();
    wb_network whole;
    wb_network shallower;
    wb_error error;
    assert_true(wb_network_load(weights.items, weights.count, &whole, &error));
    char last_block[32];
    snprintf(last_block, sizeof last_block, "back.%zu.wide", whole.back.count - 1);
    *(char *)memmem(weights.items, weights.count, last_block, strlen(last_block)) = 'x';
    assert_true(wb_network_load(weights.items, weights.count, &shallower, &error));
    assert_int_equal(shallower.back.count, whole.back.count - 1);
    WB_CLEAR(&weights);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_portable_kernel_matches_the_trainer),
                                       cmocka_unit_test(the_best_kernel_matches_the_trainer),
                                       cmocka_unit_test(the_avx2_kernel_matches_the_trainer),
                                       cmocka_unit_test(other_weights_are_refused),
                                       cmocka_unit_test(the_file_says_how_deep_the_network_is)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
