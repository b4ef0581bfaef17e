#include "analyzer/mix/long_frames.h"

#include <assert.h>
#include <string.h>

#include "analyzer/signal/fft.h"
#include "base/memory.h"

enum { LEFT, RIGHT, SIDE, SIGNALS };

struct wb_long_frames {
    wb_fft *ffts[SIGNALS];
    float windows[SIGNALS][WB_LONG_WINDOW];
    size_t count; /* of the frames so far */
};

wb_long_frames *wb_long_frames_create(void) {
    wb_long_frames *frames = WB_NEW(wb_long_frames, 1);
    for (int signal = 0; signal < SIGNALS; signal++)
        frames->ffts[signal] = wb_fft_create(WB_LONG_WINDOW);
    return frames;
}

void wb_long_frames_destroy(wb_long_frames *frames) {
    for (int signal = 0; signal < SIGNALS; signal++)
        wb_fft_destroy(frames->ffts[signal]);
    wb_free(frames);
}

static const float *power_of(wb_long_frames *frames, int signal) {
    return wb_fft_power(frames->ffts[signal], frames->windows[signal] + WB_LONG_HOP);
}

wb_long_frame wb_next_long_frame(wb_long_frames *frames, const float *pairs, size_t count) {
    assert(count <= WB_LONG_HOP);
    for (int signal = 0; signal < SIGNALS; signal++)
        memcpy(frames->windows[signal], frames->windows[signal] + WB_LONG_HOP, WB_LONG_HOP * sizeof(float));
    for (size_t i = 0; i < WB_LONG_HOP; i++) {
        float left = i < count ? pairs[2 * i] : 0;
        float right = i < count ? pairs[2 * i + 1] : 0;
        frames->windows[LEFT][WB_LONG_HOP + i] = left;
        frames->windows[RIGHT][WB_LONG_HOP + i] = right;
        frames->windows[SIDE][WB_LONG_HOP + i] = (left - right) / 2;
    }
    wb_long_frame frame = {.time = (double)frames->count * WB_LONG_HOP / WB_SAMPLE_RATE};
    frame.left = power_of(frames, LEFT);
    frame.right = power_of(frames, RIGHT);
    frame.side = power_of(frames, SIDE);
    frames->count++;
    return frame;
}
