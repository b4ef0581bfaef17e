/* libwarpbeat through its header: the game's memory, threads and progress, and its mistakes. */
#include <fenv.h>
#include <jansson.h>

#include "tests/library/threads.h"
#include "tests/unit.h"

/* The music: a kick and a note on each beat of 120 BPM. It is over a chunk long, and must be resampled. */

enum { RATE = 32000, SECONDS = 9, FRAMES = RATE * SECONDS, BEAT_FRAMES = RATE / 2, CHANNELS = 2 };

static int16_t integers[FRAMES * CHANNELS];
static float floats[FRAMES * CHANNELS];
static char *usual_analysis;
static char *usual_level;

static void compose_music(void) {
    for (size_t i = 0; i < FRAMES * CHANNELS; i++) {
        size_t beat = i / CHANNELS / BEAT_FRAMES;
        double time = (double)(i / CHANNELS % BEAT_FRAMES) / RATE;
        double kick = sin(2 * M_PI * (50 * time + 3 * (1 - exp(-40 * time)))) * exp(-14 * time);
        double note = sin(2 * M_PI * (440 + 110 * (double)(beat % 4)) * time) * exp(-8 * time);
        integers[i] = (int16_t)(16000 * kick + 8000 * note);
        floats[i] = (float)integers[i] / 32768;
    }
}

static warpbeat_listener *start_listening(const warpbeat_host *host, warpbeat_error *error) {
    warpbeat_track track = warpbeat_default_track(RATE, CHANNELS);
    track.seconds = SECONDS;
    return warpbeat_listen(&track, host, error);
}

typedef char *job(const warpbeat_host *host, warpbeat_error *error);

static char *analyze(const warpbeat_host *host, warpbeat_error *error) {
    warpbeat_listener *listener = start_listening(host, error);
    char *analysis = NULL;
    if (listener && warpbeat_feed(listener, floats, FRAMES, error))
        analysis = warpbeat_analyze(listener, NULL, error);
    warpbeat_listener_free(listener);
    return analysis;
}

static char *generate(const warpbeat_host *host, warpbeat_error *error) {
    return warpbeat_generate(usual_analysis, strlen(usual_analysis), NULL, host, error);
}

/* Frees the text. */
static void assert_same(char *text, const char *wanted) {
    assert_non_null(text);
    assert_true(strcmp(text, wanted) == 0);
    warpbeat_free(text);
}

static void assert_error(const warpbeat_error *error, warpbeat_status status, const char *words) {
    assert_int_equal(error->status, status);
    if (!strstr(error->message, words))
        fail_msg("\"%s\" does not say \"%s\"", error->message, words);
}

/* A game whose memory is counted, is aligned to nothing, and can be refused; and which can cancel. */

typedef struct {
    atomic_long requests;
    atomic_long blocks_held;
    long refused_request;
    int reports;
    int cancelling_report;
    double share;
    pthread_t thread;
} game;

static void *allocate(void *context, size_t size) {
    game *self = context;
    if (++self->requests == self->refused_request)
        return NULL;
    self->blocks_held++;
    char *block = malloc(size + 1);
    return block + 1;
}

static void release(void *context, void *block) {
    game *self = context;
    self->blocks_held--;
    free((char *)block - 1);
}

static bool report(void *context, double share) {
    game *self = context;
    assert_true(pthread_equal(self->thread, pthread_self()));
    assert_true(share >= self->share && share <= 1);
    self->share = share;
    self->reports++;
    return self->reports != self->cancelling_report;
}

static warpbeat_host host_of(game *self) {
    self->thread = pthread_self();
    return (warpbeat_host){self, allocate, release, run_on_threads, WORKERS, report};
}

TEST(samples_become_a_level_on_the_beat) {
    json_t *level = json_loads(usual_level, 0, NULL);
    assert_near(json_number_value(json_object_get(json_object_get(level, "tempo"), "bpm")), 120, 0.05);
    assert_near(json_number_value(json_object_get(json_object_get(level, "track"), "duration")), SECONDS, 0);
    const json_t *spawns = json_object_get(level, "spawns");
    assert_true(json_array_size(spawns) >= 4);
    for (size_t i = 0; i < json_array_size(spawns); i++) {
        double time = json_number_value(json_object_get(json_array_get(spawns, i), "time"));
        assert_near(time, round(4 * time) / 4, 0.005);
    }
    json_decref(level);
}

TEST(blocks_and_the_type_of_sample_change_nothing) {
    warpbeat_listener *listener = start_listening(NULL, NULL);
    assert_true(warpbeat_feed(listener, NULL, 0, NULL));
    size_t count = 1;
    for (size_t first = 0; first < FRAMES; first += count) {
        count = (count * 31 + 7) % 9001;
        count = count < FRAMES - first ? count : FRAMES - first;
        if (count % 2)
            assert_true(warpbeat_feed(listener, floats + first * CHANNELS, count, NULL));
        else
            assert_true(warpbeat_feed_int16(listener, integers + first * CHANNELS, count, NULL));
    }
    assert_same(warpbeat_analyze(listener, NULL, NULL), usual_analysis);
    warpbeat_listener_free(listener);
}

TEST(a_listener_analyses_again_after_a_correction_or_a_mistake) {
    warpbeat_error error;
    warpbeat_listener *listener = start_listening(NULL, NULL);
    assert_null(warpbeat_analyze(listener, NULL, &error));
    assert_error(&error, WARPBEAT_BAD_INPUT, "no samples");
    assert_false(warpbeat_feed(listener, NULL, 1, &error));
    assert_true(warpbeat_feed(listener, floats, FRAMES, &error));
    assert_error(&error, WARPBEAT_OK, "");

    warpbeat_options options = warpbeat_default_options();
    options.offset = SECONDS + 1;
    assert_null(warpbeat_analyze(listener, &options, &error));
    assert_error(&error, WARPBEAT_BAD_INPUT, "not within the track's 9.00 s");
    options = warpbeat_default_options();
    options.bpm = 60;
    char *halved = warpbeat_analyze(listener, &options, &error);
    assert_false(warpbeat_feed(listener, floats, 1, &error));
    assert_error(&error, WARPBEAT_BAD_INPUT, "needs a new listener");
    assert_same(warpbeat_analyze(listener, NULL, &error), usual_analysis);
    warpbeat_listener_free(listener);
    assert_non_null(strstr(halved, "\"tempo\": {\"bpm\":60.0,")); /* which outlasts its listener */
    warpbeat_free(halved);
}

/* Runs it undisturbed, and returns the game's counts. */
static void run_whole(job *work, const char *wanted, game *self) {
    warpbeat_host host = host_of(self);
    char *text = work(&host, NULL);
    assert_int_equal(self->blocks_held, 1);
    assert_same(text, wanted);
    assert_int_equal(self->blocks_held, 0);
    assert_near(self->share, 1, 0);
}

static void assert_fails_cleanly(job *work, game *self, warpbeat_status status) {
    warpbeat_host host = host_of(self);
    warpbeat_error error;
    assert_null(work(&host, &error));
    assert_error(&error, status, status == WARPBEAT_CANCELLED ? "cancelled" : "out of memory");
    assert_int_equal(self->blocks_held, 0);
}

/* At each of the first and the last requests, and at others spread over those that the work itself makes. */
static void refuse_throughout(job *work, const char *wanted, long at_each_end, long spread) {
    game counted = {0};
    run_whole(work, wanted, &counted);
    for (long i = 0; i < at_each_end; i++) {
        assert_fails_cleanly(work, &(game){.refused_request = 1 + i}, WARPBEAT_OUT_OF_MEMORY);
        assert_fails_cleanly(work, &(game){.refused_request = counted.requests - i}, WARPBEAT_OUT_OF_MEMORY);
    }
    /* They are closer together early on, where the tasks are. */
    for (long i = 0; i < spread; i++) {
        long request = lround(pow((double)counted.requests, (double)i / (double)spread));
        assert_fails_cleanly(work, &(game){.refused_request = request}, WARPBEAT_OUT_OF_MEMORY);
    }
    run_whole(work, wanted, &(game){0});
}

TEST(a_lack_of_memory_is_an_error_and_leaves_nothing_behind) {
    refuse_throughout(analyze, usual_analysis, 4, 60);
    refuse_throughout(generate, usual_level, 100, 400);
}

TEST(a_cancel_at_any_report_leaves_nothing_behind) {
    job *const jobs[] = {analyze, generate};
    const char *const results[] = {usual_analysis, usual_level};
    for (size_t i = 0; i < 2; i++) {
        game counted = {0};
        run_whole(jobs[i], results[i], &counted);
        assert_true(counted.reports >= 4);
        for (int number = 1; number <= counted.reports; number++)
            assert_fails_cleanly(jobs[i], &(game){.cancelling_report = number}, WARPBEAT_CANCELLED);
    }
}

TEST(a_spoilt_listener_gives_its_memory_back_and_repeats_its_error) {
    game self = {.cancelling_report = 1};
    warpbeat_host host = {.context = &self, .allocate = allocate, .release = release, .progress = report};
    self.thread = pthread_self();
    warpbeat_error error;
    warpbeat_listener *listener = start_listening(&host, NULL);
    assert_false(warpbeat_feed(listener, floats, FRAMES, NULL));
    assert_int_equal(self.blocks_held, 1);
    assert_false(warpbeat_feed(listener, floats, 1, &error));
    assert_error(&error, WARPBEAT_CANCELLED, "cancelled");
    assert_null(warpbeat_analyze(listener, NULL, &error));
    assert_error(&error, WARPBEAT_CANCELLED, "cancelled");
    warpbeat_listener_free(listener);

    listener = start_listening(NULL, NULL);
    assert_false(warpbeat_feed(listener, floats, (size_t)RATE * 7201, &error)); /* before it reads any */
    assert_error(&error, WARPBEAT_OVER_LIMIT, "120 minutes");
    warpbeat_listener_free(listener);
}

/* cmocka's assertions are for its own thread, so this returns NULL if anything is wrong. */
static void *make_both(void *has_own_threads) {
    warpbeat_host host = {.parallel_for = run_on_threads, .threads = WORKERS};
    char *analysis = analyze(has_own_threads ? &host : NULL, NULL);
    char *level = generate(NULL, NULL);
    bool are_same = analysis && level && !strcmp(analysis, usual_analysis) && !strcmp(level, usual_level);
    warpbeat_free(analysis);
    warpbeat_free(level);
    return are_same ? usual_level : NULL;
}

TEST(several_threads_with_small_stacks_call_at_once) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__) /* which need larger ones */
    pthread_attr_setstacksize(&attributes, (size_t)256 << 10U);
#endif
    pthread_t threads[4];
    for (size_t i = 0; i < 4; i++)
        assert_int_equal(pthread_create(&threads[i], &attributes, make_both, i % 2 ? threads : NULL), 0);
    for (size_t i = 0; i < 4; i++) {
        void *result;
        pthread_join(threads[i], &result);
        assert_non_null(result);
    }
    pthread_attr_destroy(&attributes);
}

static bool call_again(void *context, double share) {
    (void)context;
    (void)share;
    assert_fails_cleanly(generate, &(game){.refused_request = 50}, WARPBEAT_OUT_OF_MEMORY);
    assert_same(generate(NULL, NULL), usual_level);
    return true;
}

TEST(a_callback_may_call_the_library) {
    assert_same(analyze(&(warpbeat_host){.progress = call_again}, NULL), usual_analysis);
}

TEST(the_games_own_rounding_and_jansson_are_left_alone) {
    fesetround(FE_UPWARD);
    void *result = make_both(usual_level);
    int rounding = fegetround();
    fesetround(FE_TONEAREST);
    assert_non_null(result);
    assert_int_equal(rounding, FE_UPWARD);
    json_malloc_t allocator;
    json_get_alloc_funcs(&allocator, NULL);
    assert_ptr_equal(allocator, malloc);
}

TEST(mistakes_in_the_structs_are_named) {
    assert_same(warpbeat_generate(usual_analysis, strlen(usual_analysis) + 1, NULL, NULL, NULL), usual_level);
    warpbeat_error error;
    assert_null(warpbeat_listen(NULL, NULL, &error));
    assert_null(warpbeat_listen(&(warpbeat_track){.sample_rate = RATE, .channels = 1}, NULL, &error));
    assert_error(&error, WARPBEAT_BAD_INPUT, "warpbeat_default_track");
    assert_null(warpbeat_generate("{}", 2, &(warpbeat_options){0}, NULL, &error));
    assert_error(&error, WARPBEAT_BAD_INPUT, "warpbeat_default_options");
    assert_null(warpbeat_generate(NULL, 0, NULL, NULL, &error));
    assert_error(&error, WARPBEAT_BAD_INPUT, "the analysis is NULL");
    assert_null(generate(&(warpbeat_host){.allocate = allocate}, &error));
    assert_error(&error, WARPBEAT_BAD_INPUT, "both allocate and release");
    assert_null(analyze(&(warpbeat_host){.threads = 4}, &error));
    assert_error(&error, WARPBEAT_BAD_INPUT, "no parallel_for");
    assert_null(analyze(&(warpbeat_host){.parallel_for = run_on_threads}, &error));
    assert_error(&error, WARPBEAT_BAD_INPUT, "how many threads");
    assert_false(warpbeat_feed(NULL, floats, 1, &error));
    assert_null(warpbeat_analyze(NULL, NULL, NULL));
    warpbeat_listener_free(NULL);
    warpbeat_free(NULL);
}

int main(void) {
    compose_music();
    usual_analysis = analyze(NULL, NULL);
    usual_level = generate(NULL, NULL);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_become_a_level_on_the_beat),
        cmocka_unit_test(blocks_and_the_type_of_sample_change_nothing),
        cmocka_unit_test(a_listener_analyses_again_after_a_correction_or_a_mistake),
        cmocka_unit_test(a_lack_of_memory_is_an_error_and_leaves_nothing_behind),
        cmocka_unit_test(a_cancel_at_any_report_leaves_nothing_behind),
        cmocka_unit_test(a_spoilt_listener_gives_its_memory_back_and_repeats_its_error),
        cmocka_unit_test(several_threads_with_small_stacks_call_at_once),
        cmocka_unit_test(a_callback_may_call_the_library),
        cmocka_unit_test(the_games_own_rounding_and_jansson_are_left_alone),
        cmocka_unit_test(mistakes_in_the_structs_are_named),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    warpbeat_free(usual_analysis);
    warpbeat_free(usual_level);
    return failures;
}
