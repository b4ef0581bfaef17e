#include "viewer/play/calibration.h"

#include <assert.h>

#include "base/numbers.h"
#include "base/statistics.h"
#include "viewer/play/preferences.h"

/* A tap belongs to the next click only if it is within this share of the gap before it. Sound can be a long
 * way late, but people tap only a little early. */
#define EARLY_SHARE (1 / 3.0)

void wb_app_set_latency(wb_app *app, double seconds) {
    double most_seconds = WB_MOST_LATENCY_MS / 1e3;
    double latency = wb_round(wb_clamp(seconds, -most_seconds, most_seconds), 1e3);
    app->overlay.latency = latency;

    wb_error error;
    if (wb_save_latency(latency, &error))
        wb_app_notice(app, "Sound delay %.0f ms", latency * 1e3);
    else
        wb_app_notice(app, "Sound delay %.0f ms, not remembered: %.120s", latency * 1e3, error.message);
}

void wb_app_tap(wb_app *app, double seconds_ago) {
    wb_overlay *overlay = &app->overlay;
    assert(overlay->tap_count < WB_CALIBRATION_TAPS);
    double time = wb_mixer_time(app->mixer, 0) - seconds_ago;
    double click = floor(time / WB_CALIBRATION_CLICK_SECONDS + EARLY_SHARE);
    overlay->tap_delays[overlay->tap_count] = time - WB_CALIBRATION_CLICK_SECONDS * click;
    overlay->tap_count++;
    if (overlay->tap_count < WB_CALIBRATION_TAPS)
        return;

    double median = wb_quantile(overlay->tap_delays, WB_CALIBRATION_TAPS, 0.5);
    wb_app_set_latency(app, median);
    wb_app_show(app, app->return_screen);
}
