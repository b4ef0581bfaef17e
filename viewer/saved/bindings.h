/* Which key, and which button of a gamepad, works each control. Keys go by their place on the keyboard,
 * whatever is printed on them.
 *
 * A **set** is the controls of one kind of level: WB_SHIP_SET, or else a chart's number of lanes. A control
 * of a chart is its lane. */
#ifndef WB_VIEWER_SAVED_BINDINGS_H
#define WB_VIEWER_SAVED_BINDINGS_H

#include <jansson.h>

#include "base/error.h"
#include "base/memory.h"
#include "level/bounds.h"

enum { WB_SHIP_SET = 0, WB_NO_CONTROL = -1, WB_KEY_NAME_SIZE = 16 };
enum { WB_CONTROL_LEFT, WB_CONTROL_RIGHT, WB_CONTROL_FIRE, WB_SHIP_CONTROLS };

/* An **input** is an SDL_Scancode of the one, or an SDL_GameControllerButton of the other. */
typedef enum { WB_KEYBOARD, WB_GAMEPAD, WB_DEVICES } wb_device;

typedef struct {
    int inputs[WB_DEVICES][WB_MOST_LANES + 1][WB_MOST_LANES]; /* by device, set and control */
} wb_bindings;

extern const wb_bindings wb_usual_bindings;

static inline int wb_count_controls(int set) {
    return set == WB_SHIP_SET ? WB_SHIP_CONTROLS : set;
}

/* The control that an input is bound to, or WB_NO_CONTROL. */
int wb_bound_control(const wb_bindings *bindings, wb_device device, int set, int input);
/* A and D also steer, and the arrows also play four lanes, unless they are bound to a control. */
int wb_spare_control(const wb_bindings *bindings, int set, int scancode);

/* False for what must always pause the game or open a page. */
bool wb_can_bind(wb_device device, int input);
/* A control that had the input gets this one's old input, so that none is left without. */
void wb_bind(wb_bindings *bindings, wb_device device, int set, int control, int input);
void wb_reset_bindings(wb_bindings *bindings, int set);

/* As it is printed on this keyboard, or on a usual gamepad. */
void wb_name_input(wb_device device, int input, char name[WB_KEY_NAME_SIZE]);

/* From the settings file's object. A list that makes no sense gets the usual inputs, and its key is added to
 * `bad_keys`. */
wb_bindings wb_read_bindings(const json_t *settings, wb_texts *bad_keys);
bool wb_save_bindings(const wb_bindings *bindings, wb_device device, int set, wb_error *error);

#endif
