/* A host of our own, as a game would write one: it links the core and nothing of host/. It has one thread, a
 * plain Fourier transform, and memory that it can refuse and take back. */
#include "analyzer/analyze.h"
#include "analyzer/feature_stream.h"
#include "analyzer/signal/fft.h"
#include "generator/compile.h"
#include "generator/flatten.h"
#include "generator/generate.h"
#include "generator/level_json.h"
#include "tests/unit.h"

/* Memory: every block is on a ring, so that all can be freed after a refusal. */

typedef union block {
    struct {
        union block *previous;
        union block *next;
    };
    max_align_t alignment;
} block;

static block ring = {{&ring, &ring}};
static long requests;
static long refused_request = -1;
static jmp_buf recovery;

static void *add_to_ring(block *added) {
    added->previous = &ring;
    added->next = ring.next;
    ring.next->previous = added;
    ring.next = added;
    return added + 1;
}

static block *take_from_ring(void *memory) {
    block *taken = (block *)memory - 1;
    taken->previous->next = taken->next;
    taken->next->previous = taken->previous;
    return taken;
}

static bool refuses(void) {
    requests++;
    return requests == refused_request;
}

void *wb_host_allocate(size_t count, size_t size) {
    return refuses() ? NULL : add_to_ring(calloc(1, sizeof(block) + count * size));
}

void *wb_host_reallocate(void *memory, size_t size) {
    return refuses() ? NULL
                     : add_to_ring(realloc(memory ? take_from_ring(memory) : NULL, sizeof(block) + size));
}

void wb_host_free(void *memory) {
    if (memory)
        free(take_from_ring(memory));
}

void wb_host_out_of_memory(void) {
    longjmp(recovery, 1);
}

static void *allocate_for_jansson(size_t size) {
    return wb_must(wb_host_allocate(1, size));
}

static bool holds_memory(void) {
    return ring.next != &ring;
}

static void free_all_memory(void) {
    for (block *next = ring.next; next != &ring;) {
        block *freed = next;
        next = next->next;
        free(freed);
    }
    ring = (block){{&ring, &ring}};
}

void wb_host_parallel_for(size_t count, int threads, wb_parallel_work *work, void *context) {
    (void)threads;
    for (size_t i = 0; i < count; i++)
        work(context, i);
}

/* The transform: radix 2, by decimation in time. */

typedef struct {
    float real, imaginary;
} complex_number;

struct wb_host_fft_plan {
    size_t size;
    const float *input;
    float *output;
    complex_number *twiddles;
    complex_number *bins;
};

wb_host_fft_plan *wb_host_fft_create(size_t size, float *input, float *output) {
    wb_host_fft_plan *plan = WB_NEW(wb_host_fft_plan, 1);
    *plan =
        (wb_host_fft_plan){size, input, output, WB_NEW(complex_number, size), WB_NEW(complex_number, size)};
    for (size_t i = 0; i < size; i++) {
        double angle = -2 * M_PI * (double)i / (double)size;
        plan->twiddles[i] = (complex_number){(float)cos(angle), (float)sin(angle)};
    }
    return plan;
}

static void transform(const wb_host_fft_plan *plan, const float *input, size_t stride, complex_number *bins) {
    size_t half = plan->size / stride / 2;
    if (!half) {
        bins[0] = (complex_number){input[0], input[1]};
        return;
    }
    transform(plan, input, 2 * stride, bins);
    transform(plan, input + 2 * stride, 2 * stride, bins + half);
    for (size_t i = 0; i < half; i++) {
        complex_number even = bins[i];
        complex_number odd = bins[half + i];
        complex_number turn = plan->twiddles[i * stride];
        float real = odd.real * turn.real - odd.imaginary * turn.imaginary;
        float imaginary = odd.real * turn.imaginary + odd.imaginary * turn.real;
        bins[i] = (complex_number){even.real + real, even.imaginary + imaginary};
        bins[half + i] = (complex_number){even.real - real, even.imaginary - imaginary};
    }
}

void wb_host_fft_run(wb_host_fft_plan *plan) {
    transform(plan, plan->input, 1, plan->bins);
    memcpy(plan->output, plan->bins, plan->size * sizeof(complex_number));
}

void wb_host_fft_destroy(wb_host_fft_plan *plan) {
    wb_free(plan->twiddles);
    wb_free(plan->bins);
    wb_free(plan);
}

/* The music: a kick and a note on each beat of 120 BPM. */

enum { SECONDS = 6, BEAT_SAMPLES = WB_SAMPLE_RATE / 2 };

static bool read_music(void *context, float *samples, size_t wanted, size_t *count, wb_error *error) {
    (void)error;
    size_t *position = context;
    *count = WB_MIN(wanted, (size_t)SECONDS * WB_SAMPLE_RATE - *position);
    for (size_t i = 0; i < *count; i++) {
        size_t beat = (*position + i) / BEAT_SAMPLES;
        double time = (double)((*position + i) % BEAT_SAMPLES) / WB_SAMPLE_RATE;
        double kick = sin(2 * M_PI * (50 * time + 3 * (1 - exp(-40 * time)))) * exp(-14 * time);
        double note = sin(2 * M_PI * (440 + 110 * (double)(beat % 4)) * time) * exp(-8 * time);
        samples[i] = (float)(0.5 * kick + 0.25 * note);
    }
    *position += *count;
    return true;
}

/* The two halves of the work. Each leaves its result as text, outside the host's memory. */

static char analysis_text[1 << 16];
static char level_text[1 << 16];
static wb_progress progress;

static void keep_text(wb_buffer *text, char *kept, size_t size) {
    assert_true(text->count < size);
    memcpy(kept, text->items, text->count + 1);
    WB_CLEAR(text);
}

static bool analyze(wb_error *error) {
    size_t position = 0;
    wb_features features;
    if (!wb_extract_features(&(wb_sample_reader){read_music, &position},
                             &(wb_extract_options){.progress = progress}, &features, error))
        return false;
    wb_analyze_options options = wb_analyze_defaults();
    wb_analysis analysis;
    assert_true(wb_analyze(&features, &options, &analysis, error));
    wb_features_free(&features);
    json_t *json = wb_analysis_to_json(&analysis);
    wb_buffer text = {0};
    wb_json_write(json, &text);
    keep_text(&text, analysis_text, sizeof analysis_text);
    json_decref(json);
    wb_analysis_free(&analysis);
    return true;
}

static bool generate(wb_error *error) {
    json_t *json = wb_json_parse(analysis_text, strlen(analysis_text), error);
    wb_analysis analysis;
    assert_true(wb_analysis_from_json(json, &analysis, error));
    json_decref(json);
    wb_recipe_files files = {.flat = wb_load_recipe("assault@1", NULL, error), .difficulty = 2};
    wb_recipe recipe;
    const wb_game *game = wb_compile_recipe(&files, &recipe, error);
    assert_non_null(game);
    wb_generate_options options = {
        .analysis = &analysis, .recipe = &recipe, .game = game, .progress = progress};
    wb_level *level = wb_generate(&options, error);
    wb_recipe_free(&recipe);
    json_decref(files.flat);
    wb_analysis_free(&analysis);
    if (!level)
        return false;
    wb_buffer text = {0};
    wb_write_level_file(level, &text);
    keep_text(&text, level_text, sizeof level_text);
    wb_level_free(level);
    return true;
}

typedef bool job(wb_error *error);

/* Returns whether the job ran to its end. */
static bool run_refusing(job *work, long request) {
    requests = 0;
    refused_request = request;
    if (setjmp(recovery)) {
        free_all_memory();
        return false;
    }
    wb_error error;
    assert_true(work(&error));
    assert_false(holds_memory());
    return true;
}

TEST(samples_become_a_level_with_no_help_from_the_system) {
    assert_true(run_refusing(analyze, -1));
    assert_true(run_refusing(generate, -1));
    wb_level *level = wb_level_load(level_text, strlen(level_text), NULL, 0);
    assert_non_null(level);
    assert_near(wb_level_about(level)->bpm, 120, 0.5);
    assert_true(level->spawn_count >= 4);
    for (size_t i = 0; i < level->spawn_count; i++)
        assert_near(level->spawns[i].time, wb_round(level->spawns[i].time, 2), 0.02);
    wb_level_free(level);
}

/* At requests spread over the whole job, and at each of its last few hundred if it is quick. */
static void refuse_throughout(job *work, const char *result, long tries, long last_ones) {
    char hash_before[WB_HASH_SIZE];
    char hash_after[WB_HASH_SIZE];
    assert_true(run_refusing(work, -1));
    long total = requests;
    wb_hash_bytes(result, strlen(result), hash_before);
    for (long i = 0; i < tries; i++)
        assert_false(run_refusing(work, 1 + i * total / tries));
    for (long i = 0; i < last_ones; i++)
        assert_false(run_refusing(work, total - i));
    assert_true(run_refusing(work, -1));
    wb_hash_bytes(result, strlen(result), hash_after);
    assert_string_equal(hash_before, hash_after);
}

TEST(a_host_survives_running_out_of_memory_and_can_try_again) {
    refuse_throughout(analyze, analysis_text, 12, 0);
    refuse_throughout(generate, level_text, 200, 200);
}

static bool cancel_at_call(void *context, double share) {
    int *calls_left = context;
    assert_true(share >= 0 && share <= 1);
    *calls_left -= 1;
    return *calls_left > 0;
}

TEST(a_host_can_cancel_and_nothing_is_left_behind) {
    assert_true(run_refusing(analyze, -1));
    wb_error error;
    int calls_left = 1;
    progress = (wb_progress){cancel_at_call, &calls_left};
    assert_false(analyze(&error));
    assert_int_equal(error.kind, WB_ERROR_CANCELLED);
    assert_false(holds_memory());
    for (int call = 1; call <= 3; call++) {
        calls_left = call;
        assert_false(generate(&error));
        assert_int_equal(error.kind, WB_ERROR_CANCELLED);
        assert_false(holds_memory());
    }
    progress = (wb_progress){0};
}

TEST(a_host_that_runs_no_scripts_says_so) {
    wb_error error;
    wb_recipe recipe;
    wb_recipe_files files = {.flat = wb_load_recipe("hyperspace@1", NULL, &error), .script = {"wait()", 6}};
    assert_null(wb_compile_recipe(&files, &recipe, &error));
    assert_non_null(strstr(error.message, "has a script"));
    json_decref(files.flat);
}

int main(void) {
    json_set_alloc_funcs(allocate_for_jansson, wb_host_free);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_become_a_level_with_no_help_from_the_system),
        cmocka_unit_test(a_host_survives_running_out_of_memory_and_can_try_again),
        cmocka_unit_test(a_host_can_cancel_and_nothing_is_left_behind),
        cmocka_unit_test(a_host_that_runs_no_scripts_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
