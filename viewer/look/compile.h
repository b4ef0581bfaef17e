/* Compiles a look's JSON, once all that it extends has been merged into it. It opens no files. */
#ifndef WB_VIEWER_LOOK_COMPILE_H
#define WB_VIEWER_LOOK_COMPILE_H

#include "viewer/look/model.h"

#define WB_LOOK_FORMAT "warpbeat.look"
enum { WB_LOOK_VERSION = 1 };

/* Fills the look from its `flat_json`. It must be freed even if this fails. */
bool wb_compile_look(wb_look *look, wb_error *error);

/* Accepts NULL. */
void wb_look_free(wb_look *look);

#endif
