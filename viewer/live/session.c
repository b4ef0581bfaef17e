#include "viewer/live/session.h"

#include <stdio.h>

#include "base/numbers.h"

/* Samples come in bursts, and scenery that moved with them would judder. So the picture's clock runs on the
 * wall's, a little fast, and waits when it meets the newest sample. It may trail that by a buffer. */
#define CLOCK_HASTE 1.02
#define MOST_CLOCK_LAG_SECONDS ((double)WB_CAPTURE_FRAMES / WB_SAMPLE_RATE)

#define LOGGED_TEMPO_SHARE 0.03 /* a smaller change is not worth a line */

/* A source that is quicker than the listener, as a file can be, must not keep the picture waiting for ever.
 */
enum { MOST_SAMPLES_PER_PICTURE = 10 * WB_SAMPLE_RATE };

void wb_live_notice(wb_live_session *session, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    wb_post_notice(&session->notice, session->verbose, format, arguments);
    va_end(arguments);
}

const char *wb_input_trouble(wb_input_state state) {
    static const char *const troubles[] = {
        [WB_INPUT_SOUNDING] = NULL,
        [WB_INPUT_SILENT] = "is silent; is it muted, or is it the wrong one?",
        [WB_INPUT_STALLED] = "has stopped sending sound",
        [WB_INPUT_GONE] = "is unplugged; waiting for it to come back",
    };
    return troubles[state];
}

static void report_input(wb_live_session *session) {
    wb_input_state state = wb_capture_state(session->capture);
    if (state == session->input_state)
        return;
    session->input_state = state;
    const char *name = wb_capture_name(session->capture);
    if (state == WB_INPUT_SOUNDING)
        fprintf(stderr, "warpbeat: %s has sound\n", name);
    else
        fprintf(stderr, "warpbeat: warning: %s %s\n", name, wb_input_trouble(state));
}

static void log_beat(wb_live_session *session) {
    const wb_live_history *history = wb_listener_history(session->listener);
    double clock = wb_live_history_clock(history);
    wb_running_beat beat = wb_live_frame_at(history, clock)->beat;
    wb_running_beat logged = session->logged_beat;
    bool has_new_tempo = fabs(logged.beat_seconds / beat.beat_seconds - 1) > LOGGED_TEMPO_SHARE;
    if (beat.is_heard == logged.is_heard && !(beat.is_heard && has_new_tempo))
        return;
    session->logged_beat = beat;
    if (beat.is_heard)
        fprintf(stderr, "%.0f BPM at %.2f\n", 60 / beat.beat_seconds, clock);
    else
        fprintf(stderr, "no beat at %.2f\n", clock);
}

void wb_live_advance(wb_live_session *session, double elapsed) {
    float samples[WB_CAPTURE_FRAMES];
    size_t count = WB_COUNT(samples);
    for (size_t total = 0; count == WB_COUNT(samples) && total < MOST_SAMPLES_PER_PICTURE; total += count) {
        count = wb_capture_read(session->capture, samples, WB_COUNT(samples));
        wb_listener_hear(session->listener, samples, count);
        report_input(session);
        if (session->verbose)
            log_beat(session);
    }
    double newest = wb_live_history_clock(wb_listener_history(session->listener));
    session->clock =
        wb_clamp(session->clock + CLOCK_HASTE * elapsed, newest - MOST_CLOCK_LAG_SECONDS, newest);
}
