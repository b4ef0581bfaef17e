/* A microphone or line input, through SDL. Call all of these from the thread that has the window. */
#ifndef WB_VIEWER_LIVE_CAPTURE_H
#define WB_VIEWER_LIVE_CAPTURE_H

#include <stddef.h>

#include "base/error.h"

/* The device's buffer: 6 ms, which is about the least that a desktop's sound server fills without gaps. */
enum { WB_CAPTURE_FRAMES = 256 };

typedef enum {
    WB_INPUT_SOUNDING,
    WB_INPUT_SILENT,  /* it has sent only silence for some seconds */
    WB_INPUT_STALLED, /* it is there, but sends nothing */
    WB_INPUT_GONE,    /* it will be opened again when it is back */
} wb_input_state;

typedef struct wb_capture wb_capture;

/* `wanted` is a device's number, its name or a part of that, or NULL for the system's usual input. Returns
 * NULL on failure. For a wrong one, it lists the devices on stderr. */
wb_capture *wb_capture_open(const char *wanted, wb_error *error);
/* Accepts NULL. It must come before SDL is shut down. */
void wb_capture_close(wb_capture *capture);

/* Takes up to `most` of the mono samples, at WB_SAMPLE_RATE, that have come. It never waits. While the device
 * is stalled or gone, silence comes in their place. Returns how many it took. */
size_t wb_capture_read(wb_capture *capture, float *samples, size_t most);

wb_input_state wb_capture_state(const wb_capture *capture);
/* Whether it has ever sent anything but silence. */
bool wb_capture_has_had_sound(const wb_capture *capture);
const char *wb_capture_name(const wb_capture *capture);

#endif
