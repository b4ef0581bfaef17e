/* The spectrum view's layout, from a very tall window to a very wide one. */
#include "tests/unit.h"
#include "viewer/hud/spectrum_layout.h"
#include "viewer/hud/timeline.h"

#define TOLERANCE 1e-6

static bool overlap(wb_rectangle a, wb_rectangle b) {
    return fmin(wb_right_of(a), wb_right_of(b)) > fmax(a.x, b.x) + TOLERANCE &&
           fmin(wb_bottom_of(a), wb_bottom_of(b)) > fmax(a.y, b.y) + TOLERANCE;
}

static void check_layout(int width, int height) {
    wb_spectrum_layout layout = wb_lay_out_spectrum(width, height);
    wb_rectangle usual_frame = wb_usual_frame(width, height);
    const wb_rectangle tiles = {layout.tiles.x, layout.tiles.y, 930, 100};
    const wb_rectangle parts[] = {
        wb_area_in_pixels(layout.frame, width, layout.spectrogram),
        wb_area_in_pixels(layout.frame, width, layout.meters),
        wb_area_in_pixels(layout.frame, width, layout.balance),
        wb_area_in_pixels(layout.frame, width, tiles),
        wb_area_in_pixels(layout.frame, width, layout.findings),
        wb_area_in_pixels(usual_frame, width, wb_timeline_area(usual_frame)),
    };
    for (size_t i = 0; i < WB_COUNT(parts); i++) {
        assert_true(parts[i].x > 0 && parts[i].width > 0 && wb_right_of(parts[i]) < width);
        assert_true(parts[i].y > 0 && parts[i].height > 0 && wb_bottom_of(parts[i]) < height);
        for (size_t j = 0; j < i; j++)
            assert_false(overlap(parts[i], parts[j]));
    }
    assert_true(parts[0].width * parts[0].height > 0.28 * width * height);
    assert_true(layout.spectrogram.height > 670); /* or the bands' cards would not hold their text */
}

TEST(the_parts_fit_any_shape_and_the_spectrogram_stays_large) {
    for (int width = 250; width <= 4000; width += 10)
        check_layout(width, 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_parts_fit_any_shape_and_the_spectrogram_stays_large),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
