/* Watches the files of a stage, and loads new stages on a thread so that the picture never stalls. */
#ifndef WB_VIEWER_CONTENT_RELOADER_H
#define WB_VIEWER_CONTENT_RELOADER_H

#include "viewer/content/stage.h"

typedef struct wb_reloader wb_reloader;

/* Loads the first stage at once. Returns NULL if that fails. */
wb_reloader *wb_reloader_open(const wb_stage_order *order, wb_stage **stage, wb_error *error);
void wb_reloader_close(wb_reloader *reloader, const wb_stage *current);

void wb_reloader_ask_track(wb_reloader *reloader, const char *path);
void wb_reloader_ask_recipe(wb_reloader *reloader, const char *path);
void wb_reloader_ask_difficulty(wb_reloader *reloader, int difficulty);

typedef enum { WB_RELOAD_IDLE, WB_RELOAD_BUSY, WB_RELOAD_DONE, WB_RELOAD_FAILED } wb_reload_state;

/* Call it every frame. When done, `*fresh` is the caller's. */
wb_reload_state wb_reloader_poll(wb_reloader *reloader, const wb_stage *current, wb_stage **fresh,
                                 wb_error *error);

#endif
