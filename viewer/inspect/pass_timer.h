/* How long each pass of a picture takes. */
#ifndef WB_VIEWER_INSPECT_PASS_TIMER_H
#define WB_VIEWER_INSPECT_PASS_TIMER_H

#include <jansson.h>
#include <stdbool.h>

typedef struct wb_pass_timer wb_pass_timer;

wb_pass_timer *wb_pass_timer_create(bool is_software);
void wb_pass_timer_destroy(wb_pass_timer *timer);

/* Asks for the coming frame to be timed. It is not if the graphics card is still drawing the last that was.
 */
void wb_pass_timer_start(wb_pass_timer *timer);
/* As a wb_observer has it. It does nothing in a frame that is not timed. */
void wb_pass_timer_begin_pass(wb_pass_timer *timer, const char *name);
/* Call it after every frame. */
void wb_pass_timer_stop(wb_pass_timer *timer);

/* The last frame whose times are known, as [{"name", "cpu_ms", "gpu_ms"}]. A software renderer has no
 * "gpu_ms": its drawing counts in "cpu_ms". The caller releases it. */
json_t *wb_pass_timer_json(const wb_pass_timer *timer);

#endif
