#include "viewer/play/calibration.h"

#include <assert.h>

#include "base/statistics.h"
#include "viewer/play/adjust.h"
#include "viewer/play/screens.h"

/* A tap belongs to the next click only if it is within this share of the gap before it. Sound can be a long
 * way late, but people tap only a little early. */
#define EARLY_SHARE (1 / 3.0)

void wb_app_tap(wb_app *app, Uint32 timestamp) {
    wb_overlay *overlay = &app->overlay;
    assert(overlay->tap_count < WB_CALIBRATION_TAPS);
    double seconds_ago = (SDL_GetTicks() - timestamp) / 1e3;
    double time = wb_mixer_time(app->mixer, 0) - seconds_ago;
    double click = floor(time / WB_CALIBRATION_CLICK_SECONDS + EARLY_SHARE);
    overlay->tap_delays[overlay->tap_count] = time - WB_CALIBRATION_CLICK_SECONDS * click;
    overlay->tap_count++;
    if (overlay->tap_count < WB_CALIBRATION_TAPS)
        return;

    double median = wb_quantile(overlay->tap_delays, WB_CALIBRATION_TAPS, 0.5);
    wb_app_set_setting(app, WB_SETTING_LATENCY, (int)lround(median * 1e3));
    wb_app_close_page(app);
}
