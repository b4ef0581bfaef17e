/* The parts of the inspector that use OpenGL. */
#include "tests/unit.h"
#include "tests/viewer/driver_leaks.h"
#include "viewer/export/headless.h"
#include "viewer/inspect/capture.h"
#include "viewer/inspect/pass_timer.h"

static wb_headless_context headless;

static int open_context(void **state __attribute__((unused))) {
    wb_error error;
    return wb_headless_open(&headless, &error) ? 0 : -1;
}

static int close_context(void **state __attribute__((unused))) {
    wb_headless_close(&headless);
    return 0;
}

static GLint integer_state(GLenum name) {
    GLint value;
    glGetIntegerv(name, &value);
    return value;
}

TEST(a_capture_keeps_bright_light_and_disturbs_nothing) {
    wb_render_target source = wb_gl_create_target(GL_RGBA16F, 64, 32);
    wb_gl_clear((wb_colour){4, 0.5F, -1, 1}, GL_COLOR_BUFFER_BIT);
    wb_render_target other = wb_gl_create_target(GL_RGBA8, 8, 8);
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, 1, 1);

    wb_captures captures = {0};
    wb_capture_buffer(&captures, "light", source.texture, WB_BUFFER_LIGHT, 16);
    const wb_capture *capture = captures.items;
    assert_true(capture->width == 16 && capture->height == 8 && !capture->is_grey);
    const float *last = capture->values + (size_t)(16 * 8 - 1) * WB_CAPTURE_CHANNELS;
    assert_true(last[0] == 4 && last[1] == 0.5F && last[2] == -1);

    assert_int_equal(integer_state(GL_DRAW_FRAMEBUFFER_BINDING), other.framebuffer);
    assert_int_equal(integer_state(GL_READ_FRAMEBUFFER_BINDING), other.framebuffer);
    assert_int_equal(integer_state(GL_TEXTURE_BINDING_2D), other.texture);
    assert_true(glIsEnabled(GL_SCISSOR_TEST));
    assert_int_equal(glGetError(), GL_NO_ERROR);
    glDisable(GL_SCISSOR_TEST);
    wb_captures_free(&captures);
}

TEST(depths_are_captured_and_no_texture_is_not) {
    const float depths[] = {0.25F, 1};
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, 2, 1, 0, GL_DEPTH_COMPONENT, GL_FLOAT, depths);

    wb_captures captures = {0};
    wb_capture_buffer(&captures, "none", 0, WB_BUFFER_DEPTH, 16);
    wb_capture_buffer(&captures, "depth", texture, WB_BUFFER_DEPTH, 16);
    assert_int_equal(captures.count, 1);
    assert_true(captures.items->is_grey);
    assert_near(captures.items->values[0], 0.25, 1e-6);
    assert_near(captures.items->values[WB_CAPTURE_CHANNELS], 1, 1e-6);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    wb_captures_free(&captures);
}

static void check_timer(bool is_software) {
    static const char *const names[] = {"sky", "scenery", "sky", NULL};
    wb_pass_timer *timer = wb_pass_timer_create(is_software);
    wb_pass_timer_start(timer);
    for (size_t i = 0; i < WB_COUNT(names); i++) {
        wb_pass_timer_begin_pass(timer, names[i]);
        glClear(GL_COLOR_BUFFER_BIT);
    }
    wb_pass_timer_stop(timer);
    glFinish();
    wb_pass_timer_begin_pass(timer, "in a frame that is not timed");
    wb_pass_timer_stop(timer);

    json_t *passes = wb_pass_timer_json(timer);
    assert_int_equal(json_array_size(passes), 2);
    const json_t *second = json_array_get(passes, 1);
    assert_string_equal(json_string_value(json_object_get(second, "name")), "scenery");
    assert_int_equal(json_object_get(second, "gpu_ms") == NULL, is_software);
    json_decref(passes);
    wb_pass_timer_destroy(timer);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

TEST(passes_are_timed_by_queries_or_by_the_clock) {
    wb_gl_create_target(GL_RGBA8, 8, 8);
    check_timer(false);
    check_timer(true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_capture_keeps_bright_light_and_disturbs_nothing),
        cmocka_unit_test(depths_are_captured_and_no_texture_is_not),
        cmocka_unit_test(passes_are_timed_by_queries_or_by_the_clock),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
