/* The flash limit, judged from the pixels that come out. */
#include "base/numbers.h"
#include "base/random.h"
#include "tests/unit.h"
#include "tests/viewer/driver_leaks.h"
#include "viewer/export/headless.h"
#include "viewer/stage/flash_guard.h"

enum { WIDTH = 96, HEIGHT = 54, CHANNELS = 4, FRAME_BYTES = WIDTH * HEIGHT * CHANNELS };

typedef struct {
    uint8_t channels[CHANNELS];
} pixel;

static const pixel BLACK = {{0, 0, 0, 255}};
static const pixel WHITE = {{255, 255, 255, 255}};

typedef struct {
    int left, bottom, width, height;
} area;

static const area EVERYWHERE = {0, 0, WIDTH, HEIGHT};

/* What a scene is, and how it is filmed. */
typedef struct scene {
    pixel (*paint)(const struct scene *scene, int x, int y, double time);
    double frame_rate;
    double seconds;
    double hertz;
    pixel off, on;
    area place;
    int square; /* the side of a chequerboard's square, in pixels */
} scene;

typedef struct {
    pixel rows[HEIGHT][WIDTH];
} frame;

typedef struct {
    int count;
    double frame_rate;
    frame *given;
    frame *shown;
} film;

static wb_headless_context headless;
static wb_flash_guard *guard;
static wb_render_target picture;
static wb_render_target output;
static double light_of[256];

static int open_guard(void **state __attribute__((unused))) {
    wb_error error;
    guard = wb_headless_open(&headless, &error) ? wb_flash_guard_create(&error) : NULL;
    if (!guard)
        fail_msg("%s", error.message);
    picture = wb_gl_create_target(GL_RGBA8, WIDTH, HEIGHT);
    output = wb_gl_create_target(GL_RGBA8, WIDTH, HEIGHT);
    for (int value = 0; value < 256; value++)
        light_of[value] = pow(value / 255.0, 2.2);
    return 0;
}

static int close_guard(void **state __attribute__((unused))) {
    wb_flash_guard_destroy(guard);
    wb_headless_close(&headless);
    return 0;
}

static film shoot(scene filmed) {
    film shot = {.count = (int)(filmed.seconds * filmed.frame_rate), .frame_rate = filmed.frame_rate};
    shot.given = WB_NEW(frame, shot.count);
    shot.shown = WB_NEW(frame, shot.count);
    for (int i = 0; i < shot.count; i++) {
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++)
                shot.given[i].rows[y][x] = filmed.paint(&filmed, x, y, (i + 0.5) / filmed.frame_rate);
        glBindTexture(GL_TEXTURE_2D, picture.texture);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, &shot.given[i]);
        wb_flash_guard_draw(guard, &picture, i == 0 ? -1 : 1 / filmed.frame_rate, &output);
        glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, &shot.shown[i]);
    }
    assert_int_equal(glGetError(), GL_NO_ERROR);
    return shot;
}

static void free_film(film *shot) {
    wb_free(shot->given);
    wb_free(shot->shown);
}

/* Each is scaled so that WCAG's swing is 0.1. */
typedef double measure(pixel seen);

static double luminance(pixel seen) {
    const uint8_t *rgb = seen.channels;
    return 0.2126 * light_of[rgb[0]] + 0.7152 * light_of[rgb[1]] + 0.0722 * light_of[rgb[2]];
}

static double redness(pixel seen) {
    const uint8_t *rgb = seen.channels;
    return fmax(light_of[rgb[0]] - light_of[rgb[1]] - light_of[rgb[2]], 0) * 320 / 200;
}

static double mean_over(const frame *seen, area place, measure *level) {
    double sum = 0;
    for (int y = place.bottom; y < place.bottom + place.height; y++)
        for (int x = place.left; x < place.left + place.width; x++)
            sum += level(seen->rows[y][x]);
    return sum / (place.width * place.height);
}

/* The most in any one second that starts at `from` or later. Six are three flashes. */
static int most_swings(const film *shot, const frame *frames, area place, measure *level, double from) {
    WB_LIST(int) swings = {0};
    wb_interval range = {INFINITY, -INFINITY};
    int direction = 0;
    int most = 0;
    size_t oldest = 0;
    for (int i = (int)(from * shot->frame_rate); i < shot->count; i++) {
        double value = mean_over(&frames[i], place, level);
        range = (wb_interval){fmin(range.low, value), fmax(range.high, value)};
        bool rises = direction <= 0 && value - range.low >= 0.1;
        bool falls = direction >= 0 && range.high - value >= 0.1;
        if (!rises && !falls)
            continue;
        direction = rises ? 1 : -1;
        range = (wb_interval){value, value};
        WB_PUSH(&swings, i);
        while (i - swings.items[oldest] >= shot->frame_rate)
            oldest++;
        most = WB_MAX(most, (int)(swings.count - oldest));
    }
    WB_CLEAR(&swings);
    return most;
}

/* Over areas of a ninth of the picture, most of which lie on no grid of the guard's. */
static int most_swings_anywhere(const film *shot, const frame *frames) {
    int most = 0;
    for (int place = 0; place < 6 * 6; place++) {
        area ninth = {place % 6 * (WIDTH * 2 / 3) / 5, place / 6 * (HEIGHT * 2 / 3) / 5, WIDTH / 3,
                      HEIGHT / 3};
        int swings = most_swings(shot, frames, ninth, luminance, 0);
        most = WB_MAX(most, swings);
    }
    return most;
}

static bool is_within(area place, int x, int y) {
    return x >= place.left && x < place.left + place.width && y >= place.bottom &&
           y < place.bottom + place.height;
}

static pixel grey(double level) {
    uint8_t value = (uint8_t)(255 * wb_clamp(level, 0, 1));
    return (pixel){{value, value, value, 255}};
}

/* Soft bands that drift, and a white square that crosses them. */
static pixel scenery(const scene *filmed __attribute__((unused)), int x, int y, double time) {
    area square = {(int)(time * 70) % WIDTH, 4, 8, 8};
    double wave = fabs(fmod(x * 0.04 + y * 0.03 + time, 2) - 1);
    return is_within(square, x, y) ? WHITE : grey(0.1 + 0.4 * wave);
}

static pixel strobe(const scene *filmed, int x, int y, double time) {
    if (!is_within(filmed->place, x, y))
        return scenery(filmed, x, y, time);
    int phase = (int)(2 * time * filmed->hertz);
    if (filmed->square)
        phase += x / filmed->square + y / filmed->square;
    return phase % 2 ? filmed->on : filmed->off;
}

static pixel strobe_for_a_second(const scene *filmed, int x, int y, double time) {
    return time < 1 ? strobe(filmed, x, y, time) : scenery(filmed, x, y, time);
}

static pixel three_quick_flashes(const scene *filmed, int x, int y, double time) {
    return time < 3 / filmed->hertz ? strobe(filmed, x, y, time) : filmed->off;
}

static pixel cut(const scene *filmed, int x, int y, double time) {
    return time < 0.7 ? scenery(filmed, x, y, time) : (pixel){{200, 90, (uint8_t)x, 200}};
}

static pixel kick(const scene *filmed, int x, int y, double time) {
    (void)y;
    double decay = 1 - fmod(time * filmed->hertz, 1);
    return grey(0.2 + 0.8 * decay * decay * decay * x / WIDTH);
}

/* Bright things stream down two lanes, several a second, as a game's notes do. */
static pixel stream(const scene *filmed, int x, int y, double time) {
    bool is_in_a_lane = (x >= 32 && x < 36) || (x >= 52 && x < 56);
    return is_in_a_lane && fmod(y / 18.0 + time * filmed->hertz, 1) < 0.25 ? WHITE : BLACK;
}

/* Four sets of bars take turns, so that no pixel flashes as often as the picture does. */
static pixel chase(const scene *filmed, int x, int y, double time) {
    (void)y;
    int phase = (int)(2 * time * filmed->hertz);
    return phase % 2 && phase / 2 % 4 == x / 4 % 4 ? WHITE : BLACK;
}

/* Blocks that each jump to random greys, at a rate of their own. */
static pixel flicker(const scene *filmed, int x, int y, double time) {
    uint64_t block = wb_key(wb_key((uint64_t)filmed->square, (uint64_t)(x / filmed->square)),
                            (uint64_t)(y / filmed->square));
    double rate = filmed->hertz * (0.3 + wb_random(block, 0));
    return grey(wb_random(block, 1 + (uint64_t)(time * rate)));
}

TEST(a_picture_within_the_limit_is_left_exactly_as_it_is) {
    const scene scenes[] = {
        {scenery, .frame_rate = 30, .seconds = 2},
        {stream, .frame_rate = 60, .seconds = 1.5, .hertz = 5},
        {cut, .frame_rate = 30, .seconds = 1},
        {kick, .frame_rate = 30, .seconds = 2.5, .hertz = 2},
        {kick, .frame_rate = 60, .seconds = 2, .hertz = 140 / 60.0},
        {strobe, 30, 2.5, .hertz = 2.8, BLACK, WHITE, EVERYWHERE},
        {three_quick_flashes, 30, 1, .hertz = 7.5, BLACK, WHITE, EVERYWHERE},
        {strobe, 30, 1, .hertz = 15, grey(0.4), grey(0.46), EVERYWHERE},
        {strobe, 30, 1, .hertz = 15, BLACK, WHITE, {50, 30, 5, 4}},
    };
    for (size_t i = 0; i < WB_COUNT(scenes); i++) {
        film shot = shoot(scenes[i]);
        if (memcmp(shot.shown, shot.given, (size_t)shot.count * FRAME_BYTES) != 0)
            fail_msg("scene %zu was changed", i);
        free_film(&shot);
    }
}

static void check_limited(scene filmed, area place, measure *level) {
    film shot = shoot(filmed);
    assert_true(most_swings(&shot, shot.given, place, level, 0) > 6);
    assert_in_range(most_swings(&shot, shot.shown, place, level, 0), 0, 6);
    assert_in_range(most_swings_anywhere(&shot, shot.shown), 0, 6);
    free_film(&shot);
}

TEST(a_strobe_is_limited_at_any_rate_and_frame_rate) {
    const double rates[][2] = {{8, 4}, {24, 12}, {30, 3.3}, {30, 5}, {30, 15}, {60, 7}, {144, 72}};
    for (size_t i = 0; i < WB_COUNT(rates); i++)
        check_limited((scene){strobe, rates[i][0], 2.3, .hertz = rates[i][1], BLACK, WHITE, EVERYWHERE},
                      EVERYWHERE, luminance);
    check_limited((scene){strobe, 30, 2.3, .hertz = 6, grey(0.5), grey(0.61), EVERYWHERE}, EVERYWHERE,
                  luminance);
    check_limited((scene){kick, 30, 2.3, .hertz = 4}, EVERYWHERE, luminance);
}

TEST(a_strobe_is_limited_wherever_it_is) {
    const area places[] = {{0, 0, 16, 9}, {23, 13, 17, 10}, {0, 25, WIDTH, 3}, {61, 0, 5, HEIGHT}};
    for (size_t i = 0; i < WB_COUNT(places); i++)
        check_limited((scene){strobe, 30, 2.3, .hertz = 7.5, BLACK, WHITE, places[i]}, places[i], luminance);
    const area faint = {40, 20, 19, 11};
    check_limited((scene){strobe, 30, 2.3, .hertz = 7.5, grey(0.5), grey(0.62), faint}, faint, luminance);
}

TEST(flashes_that_cancel_or_take_turns_are_limited) {
    check_limited((scene){strobe, 30, 2.3, .hertz = 7.5, BLACK, WHITE, EVERYWHERE, 8}, (area){40, 24, 8, 8},
                  luminance);
    check_limited((scene){chase, 30, 2.3, .hertz = 7.5}, EVERYWHERE, luminance);
    for (int square = 13; square < 60; square += 15)
        check_limited((scene){flicker, 30, 3, .hertz = 22, .square = square}, (area){0, 0, 32, 18},
                      luminance);
}

TEST(saturated_red_is_limited_though_its_luminance_is_steady) {
    const pixel red = {{255, 0, 0, 255}};
    const pixel dark_red = {{110, 0, 0, 255}};
    const area patch = {30, 20, 18, 10};
    check_limited((scene){strobe, 30, 2.3, .hertz = 7.5, grey(0.5), red, EVERYWHERE}, EVERYWHERE, redness);
    check_limited((scene){strobe, 30, 2.3, .hertz = 7.5, BLACK, dark_red, patch}, patch, redness);
}

TEST(a_lasting_strobe_settles_to_its_mean_and_spares_the_rest) {
    const area corner = {WIDTH - 24, HEIGHT - 14, 24, 14};
    film shot = shoot((scene){strobe, 30, 4, .hertz = 7.5, BLACK, WHITE, corner});
    assert_int_equal(most_swings(&shot, shot.shown, corner, luminance, 3), 0);
    assert_near(mean_over(&shot.shown[shot.count - 1], corner, luminance), 0.5, 0.1);
    for (int i = 0; i < shot.count; i++)
        assert_memory_equal(shot.shown[i].rows, shot.given[i].rows, HEIGHT / 2 * sizeof shot.given->rows[0]);
    free_film(&shot);
}

TEST(the_picture_returns_after_a_strobe_and_each_run_is_the_same) {
    const pixel clear = {{0}};
    scene filmed = {strobe_for_a_second, 30, 3, .hertz = 7.5, clear, WHITE, EVERYWHERE};
    film shot = shoot(filmed);
    assert_memory_equal(&shot.shown[shot.count - 10], &shot.given[shot.count - 10], 10 * FRAME_BYTES);
    for (int i = 0; i < shot.count; i++)
        assert_true(shot.shown[i].rows[9][9].channels[0] <= shot.shown[i].rows[9][9].channels[3]);

    /* The second of these begins while the first is still being damped. */
    filmed.seconds = 1;
    for (int run = 0; run < 2; run++) {
        film again = shoot(filmed);
        assert_memory_equal(again.shown, shot.shown, (size_t)again.count * FRAME_BYTES);
        free_film(&again);
    }
    free_film(&shot);
}

TEST(a_change_of_size_lets_no_flash_through) {
    for (int i = 0; i < 20; i++) {
        wb_render_target given = wb_gl_create_target(GL_RGBA8, 1 + 3 * i, 40 - i);
        float level = (float)(i % 2);
        wb_gl_clear((wb_colour){level, level, level, 1}, GL_COLOR_BUFFER_BIT);
        wb_render_target shown = wb_gl_create_target(GL_RGBA8, given.width, given.height);
        wb_flash_guard_draw(guard, &given, i == 0 ? -1 : 1 / 30.0, &shown);
        pixel seen;
        glReadPixels(shown.width - 1, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &seen);
        assert_near(luminance(seen), i <= 6 ? level : 0, 0.1);
        wb_gl_free_target(&given);
        wb_gl_free_target(&shown);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_picture_within_the_limit_is_left_exactly_as_it_is),
        cmocka_unit_test(a_strobe_is_limited_at_any_rate_and_frame_rate),
        cmocka_unit_test(a_strobe_is_limited_wherever_it_is),
        cmocka_unit_test(flashes_that_cancel_or_take_turns_are_limited),
        cmocka_unit_test(saturated_red_is_limited_though_its_luminance_is_steady),
        cmocka_unit_test(a_lasting_strobe_settles_to_its_mean_and_spares_the_rest),
        cmocka_unit_test(the_picture_returns_after_a_strobe_and_each_run_is_the_same),
        cmocka_unit_test(a_change_of_size_lets_no_flash_through),
    };
    return cmocka_run_group_tests(tests, open_guard, close_guard);
}
