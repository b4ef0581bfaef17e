/* Shaders written for Shadertoy: their files, the audio texture, and what a real driver makes of them. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>
#include <stdio.h>

#include "analyzer/signal/rates.h"
#include "viewer/export/headless.h"
#include "viewer/look/shader_file.h"
#include "viewer/stage/plain_shader.h"
#include "viewer/stage/plain_shader_audio.h"

#define MAIN "void mainImage(out vec4 c, in vec2 p)"

enum { TONE_BIN = 100, WINDOW = 2048, TONE_END_SECONDS = 2 };

/* A tone in the middle of a bin, whose amplitude is the source's context. */
static void read_tone(const wb_music_source *source, double clock, size_t count, float *samples) {
    double amplitude = *(const double *)source->context;
    int64_t first = llround(clock * WB_SAMPLE_RATE) - (int64_t)count;
    for (size_t i = 0; i < count; i++) {
        int64_t index = first + (int64_t)i;
        bool sounds = index >= 0 && index < TONE_END_SECONDS * WB_SAMPLE_RATE;
        samples[i] = sounds ? (float)(amplitude * sin(2 * M_PI * TONE_BIN * (double)index / WINDOW)) : 0;
    }
}

static wb_shader_audio_rows rows_at(wb_shader_audio *audio, double amplitude, double clock) {
    wb_music_source music = {.context = &amplitude, .read_samples = read_tone};
    wb_shader_audio_rows rows;
    wb_shader_audio_read(audio, &music, clock, &rows);
    return rows;
}

static void the_audio_texture_is_on_a_browsers_scale(void **state) {
    (void)state;
    wb_shader_audio *audio = wb_shader_audio_create();
    /* A Blackman window has a mean of 0.42, so this is 20 log10(0.01 * 0.42 / 2) = -53.6 dB. */
    wb_shader_audio_rows rows = rows_at(audio, 0.01, 1.5);
    assert_int_equal(rows.spectrum[TONE_BIN], 169);
    assert_int_equal(rows.spectrum[TONE_BIN + 4], 0);

    /* In silence, ten frames take off 20 log10(0.8) * 10 = 19.4 dB, which is 70.6 steps. */
    int earlier = rows_at(audio, 0.01, TONE_END_SECONDS + 5 / 60.0).spectrum[TONE_BIN];
    rows = rows_at(audio, 0.01, TONE_END_SECONDS + 15 / 60.0);
    assert_in_range(earlier - rows.spectrum[TONE_BIN], 70, 71);
    assert_int_equal(rows.waveform[0], 128);

    rows = rows_at(audio, 0.5, 1);
    int highest = 0;
    for (int i = 0; i < WB_SHADER_AUDIO_WIDTH; i++)
        highest = rows.waveform[i] > highest ? rows.waveform[i] : highest;
    assert_in_range(highest, 191, 192);
    wb_shader_audio_destroy(audio);
}

static void the_audio_texture_depends_on_no_earlier_picture_or_track(void **state) {
    (void)state;
    wb_shader_audio *fresh = wb_shader_audio_create();
    wb_shader_audio *used = wb_shader_audio_create();
    wb_shader_audio_rows still = rows_at(fresh, 0.01, 2.1);
    for (int frame = -5; frame < 50; frame++)
        rows_at(used, 0.3, frame / 30.0);
    for (int frame = 50; frame < 80; frame++)
        rows_at(used, 0.01, frame / 30.0);
    wb_shader_audio_rows again = rows_at(used, 0.01, 2.1);
    assert_memory_equal(&still, &again, sizeof still);
    wb_shader_audio_destroy(fresh);
    wb_shader_audio_destroy(used);
}

/* What a shader is drawn with, and what came of it. */
typedef struct {
    wb_signals signals;
    wb_image cover;
    wb_shader_value values[5];
    size_t value_count;
    bool is_transparent;
    uint32_t top_pixel; /* as 0xRRGGBBAA */
    wb_error error;
} trial;

static bool run_shader(const char *file, trial *run) {
    char *text;
    json_t *values;
    if (!wb_read_shader_file(file, strlen(file), &text, &values, &run->error))
        return false;
    wb_plain_shader *shader = wb_plain_shader_create("a.glsl", text, values, &run->error);
    free(text);
    json_decref(values);
    if (!shader)
        return false;

    double amplitude = 0.01;
    wb_music_source music = {.context = &amplitude, .cover = run->cover, .read_samples = read_tone};
    wb_render_target target = wb_gl_create_target(GL_RGBA8, 1, 2);
    wb_plain_shader_draw(shader, &music, 1.5, &run->signals, run->values, run->value_count,
                         run->is_transparent, &target);
    uint8_t bytes[4];
    glReadPixels(0, 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
    run->top_pixel = 0;
    for (size_t i = 0; i < sizeof bytes; i++)
        run->top_pixel = run->top_pixel << 8U | bytes[i];
    wb_gl_free_target(&target);
    wb_plain_shader_destroy(shader);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    return true;
}

static uint32_t colour_of(const char *file, trial run) {
    if (!run_shader(file, &run))
        fail_msg("%s", run.error.message);
    return run.top_pixel;
}

static void files_as_people_have_them_give_the_same_picture(void **state) {
    (void)state;
    const char *files[] = {
        MAIN "{ c = vec4(1, .2, 0, 1); }",
        "\xef\xbb\xbf#version 300 es\r\n#ifdef GL_ES\r\nprecision highp float;\r\n#endif\r\n"
        "// \xc2\xa9 \xe9\r\n" MAIN "\r\n{\xc2\xa0 c = vec4(1, .2, 0, 1); /* \xe6\x97\xa5 */ } // no end",
        "#extension GL_OES_standard_derivatives : enable\rprecision lowp sampler2D;\r"
        "uniform vec3 iResolution; uniform highp float iTime;\runiform samplerXX iChannel0..3;\r" MAIN
        "{ c = vec4(iTime / 1.5, iResolution.y / 10., 0, 1); }\r"
        "void main() { mainImage(gl_FragColor, gl_FragCoord.xy); }",
        "/*{ not JSON }*/\n#define ORANGE vec4(1, /* two\nlines */ \\\n .2, 0, 1)\n"
        "#define mainImage(c, p) c = ORANGE",
        "struct ray { float a, b; vec2 c; };\nfloat noise2(vec2 p); float total;\n"
        "float noise2(vec2 p) { return .2; }\n" MAIN
        "{ highp vec2 a, b = vec2(0, 1), d[2], e; for (float i, j = max(1., 2.); i++ < 4.;) c.r += .25;"
        "c.g = noise2(p) + a.x + e.y + total; c.b = sqrt(-p.x); }",
    };
    for (size_t i = 0; i < WB_COUNT(files); i++)
        assert_int_equal(colour_of(files[i], (trial){0}), 0xff3300ff);
}

static void a_shader_is_given_the_sound_the_cover_and_the_signals(void **state) {
    (void)state;
    uint8_t red_over_blue[] = {255, 0, 0, 255, 0, 0, 255, 255};
    trial run = {.signals = {.beat_phase = 0.2F, .speed = 1}, .cover = {red_over_blue, 1, 2}};
    assert_int_equal(colour_of(MAIN "{ c = texture(iChannel1, p / iResolution.xy); }", run), 0xff0000ff);
    assert_int_equal(
        colour_of(MAIN "{ c = vec4(texelFetch(iChannel0, ivec2(100, 0), 0).x, wbBeatPhase, wbSpeed, 1); }",
                  run),
        0xa933ffff);
    const char *usual = MAIN "{ c = vec4(iFrame == 90 && iDate.w == iTime && iChannelTime[0] == 1.5 &&"
                             "iChannelResolution[0].xy == vec2(512, 2) && iChannelResolution[1].y == 2. &&"
                             "iSampleRate == 44100. && iMouse.z == 0. && iTimeDelta * iFrameRate > .99 &&"
                             "texture(iChannel2, p) + texture(iChannel3, p) == vec4(0)); }";
    assert_int_equal(colour_of(usual, run), 0xffffffff);
}

static void alpha_counts_only_in_a_transparent_picture(void **state) {
    (void)state;
    const char *file = MAIN "{ c = vec4(3, 0, 1, .2); }";
    assert_int_equal(colour_of(file, (trial){0}), 0xff00ffff);
    assert_int_equal(colour_of(file, (trial){.is_transparent = true}), 0x33003333);
}

static void inputs_become_values_that_set_uniforms_of_their_own_types(void **state) {
    (void)state;
    const char *file =
        "#version 300 es\n/*{ \"CREDIT\": \"Zo\xc3\xab\", \"INPUTS\": [\n"
        "{\"NAME\": \"gain\", \"TYPE\": \"float\", \"DEFAULT\": 3, \"MIN\": 1, \"MAX\": 2, \"LABEL\": \"G\"},"
        "{\"NAME\": \"tint\", \"TYPE\": \"color\", \"DEFAULT\": [1, 0, 0.5, 0.25]},"
        "{\"NAME\": \"flip\", \"TYPE\": \"bool\", \"DEFAULT\": true},"
        "{\"NAME\": \"mode\", \"TYPE\": \"long\", \"VALUES\": [1, 2, 4]},"
        "{\"NAME\": \"spot\", \"TYPE\": \"point2D\"}]}*/\nuniform float gain;\n" MAIN
        "{ c = vec4(gain == 2. && tint == vec4(1, 2, 3, .25) && flip && mode == 4 && spot == vec2(7)); }";
    char *text;
    json_t *values;
    wb_error error;
    assert_true(wb_read_shader_file(file, strlen(file), &text, &values, &error));
    char *listed = json_dumps(values, JSON_COMPACT);
    assert_string_equal(listed, "{\"gain\":{\"value\":3.0,\"min\":1.0,\"max\":3.0,\"about\":\"G\"},"
                                "\"tint\":{\"value\":[1.0,0.0,0.5],\"min\":0.0,\"max\":1.0},"
                                "\"flip\":{\"value\":1.0,\"min\":0.0,\"max\":1.0},"
                                "\"mode\":{\"value\":1.0,\"min\":1.0,\"max\":4.0},"
                                "\"spot\":{\"value\":[0.0,0.0,0.0]}}");
    free(listed);
    free(text);
    json_decref(values);

    trial run = {
        .values = {{"gain", 1, {2}},
                   {"tint", 3, {1, 2, 3}},
                   {"flip", 1, {1}},
                   {"mode", 1, {3.8F}},
                   {"spot", 1, {7}}},
        .value_count = 5,
    };
    assert_int_equal(colour_of(file, run), 0xffffffff);
}

static void a_mistake_names_its_line(void **state) {
    (void)state;
    const char *cases[][2] = {
        {"/*{\"INPUTS\":\r\n[]}*/\r\n#define A \\\r\n 1\r\n" MAIN "{ float x;\r\n c = nothing; }",
         "a.glsl:6: "},
        {"\n" MAIN "{\n c = vec4(1);", "a.glsl:3: a bracket is not closed"},
        {MAIN "{\n c = vec4(\xe2\x80\x93"
              "1); }",
         "line 2: a character that is not plain ASCII"},
        {"\n\n/* " MAIN, "line 3: this comment is never closed"},
        {"\n/*{\n\"INPUTS\": [,]}*/", "line 3, column 12: not valid JSON"},
        {"/*{\"INPUTS\": [{\"NAME\": \"a b\"}]}*/", "the comment on line 1: INPUTS[0].NAME: must be a name"},
        {"/*{\"INPUTS\": [{\"NAME\": \"a\", \"TYPE\": \"audio\"}]}*/",
         "the comment on line 1: INPUTS[0].TYPE"},
        {"void main() {} // mainImage", "has no mainImage"},
        {"", "has no mainImage"},
        {"\xff\xfev", "is not UTF-8"},
    };
    for (size_t i = 0; i < WB_COUNT(cases); i++) {
        trial run = {0};
        assert_false(run_shader(cases[i][0], &run));
        run.error.message[strlen(cases[i][1])] = '\0';
        assert_string_equal(run.error.message, cases[i][1]);
    }
}

/* Mesa leaks when it is unloaded, as VIEWER_ENVIRONMENT in tests/support.py allows for too. */
const char *__asan_default_options(void) { /* NOLINT(bugprone-reserved-identifier) */
    return "detect_leaks=0";
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_audio_texture_is_on_a_browsers_scale),
        cmocka_unit_test(the_audio_texture_depends_on_no_earlier_picture_or_track),
        cmocka_unit_test(files_as_people_have_them_give_the_same_picture),
        cmocka_unit_test(a_shader_is_given_the_sound_the_cover_and_the_signals),
        cmocka_unit_test(alpha_counts_only_in_a_transparent_picture),
        cmocka_unit_test(inputs_become_values_that_set_uniforms_of_their_own_types),
        cmocka_unit_test(a_mistake_names_its_line),
    };
    wb_headless_context headless = {0};
    wb_error error;
    if (!wb_headless_open(&headless, &error))
        return fprintf(stderr, "%s\n", error.message) > 0;
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    wb_headless_close(&headless);
    return failures;
}
