/* Straight alpha, and the seam of a looping video. */
#include "tests/unit.h"
#include "viewer/export/seam.h"

TEST(colours_are_divided_by_alpha_and_a_glow_is_kept) {
    uint8_t pixels[][4] = {{10, 20, 30, 255}, {64, 32, 0, 128}, {0, 0, 0, 0}, {51, 17, 0, 0}, {0, 0, 0, 90}};
    const uint8_t wanted[][4] = {
        {10, 20, 30, 255}, {128, 64, 0, 128}, {0, 0, 0, 0}, {255, 85, 0, 51}, {0, 0, 0, 90}};
    wb_picture picture = {
        .pixels = (uint8_t *)pixels, .width = WB_COUNT(pixels), .height = 1, .has_alpha = true};
    wb_picture_unpremultiply(&picture);
    assert_memory_equal(pixels, wanted, sizeof wanted);
}

/* Each frame is one grey, which counts up from 100 at the first. */
TEST(the_last_frames_fade_to_the_one_before_the_first) {
    enum { FRAMES = 100, FPS = 20 };
    wb_picture picture = wb_picture_create(2, 2, false);
    wb_seam seam;
    wb_error error;
    assert_true(wb_seam_open(&seam, &picture, FRAMES, FPS, &error));
    int previous = 0;
    for (long frame = -seam.lead_in_frames; frame < FRAMES; frame++) {
        memset(picture.pixels, (int)(100 + frame), wb_picture_bytes(&picture));
        assert_true(wb_seam_take_frame(&seam, frame, &picture, &error));
        if (frame < FRAMES - FPS)
            assert_int_equal(picture.pixels[0], 100 + frame);
        else
            assert_near(picture.pixels[0], previous, 10);
        previous = picture.pixels[0];
    }
    assert_int_equal(previous, 99);
    wb_seam_close(&seam);
    free(picture.pixels);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(colours_are_divided_by_alpha_and_a_glow_is_kept),
        cmocka_unit_test(the_last_frames_fade_to_the_one_before_the_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
