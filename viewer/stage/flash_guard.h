/* Holds any picture to WCAG's limit of three flashes a second, in luminance and in saturated red. A picture
 * that is within the limit passes unchanged. */
#ifndef WB_VIEWER_STAGE_FLASH_GUARD_H
#define WB_VIEWER_STAGE_FLASH_GUARD_H

#include "viewer/draw/gl.h"

typedef struct wb_flash_guard wb_flash_guard;

wb_flash_guard *wb_flash_guard_create(wb_error *error);
void wb_flash_guard_destroy(wb_flash_guard *guard);

/* Draws `picture` (an RGBA8 target with a texture, premultiplied alpha) to `output`, of the same size, and
 * leaves that bound. `seconds` is the time since the last picture was shown; a negative one means there was
 * none. Give the time as the audience lives it: a seek or a new look does not begin a new second.
 *
 * It uses texture units 12 to 15, and turns off blending, culling and the depth test. */
void wb_flash_guard_draw(wb_flash_guard *guard, const wb_render_target *picture, double seconds,
                         const wb_render_target *output);

#endif
