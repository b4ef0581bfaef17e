/* Watches the files that the content came from, and loads new content on a thread so that the picture never
 * stalls. Call all of these from one thread. */
#ifndef WB_VIEWER_CONTENT_RELOADER_H
#define WB_VIEWER_CONTENT_RELOADER_H

#include "viewer/content/content.h"

typedef struct wb_reloader wb_reloader;

/* Loads the first content at once. Returns NULL if that fails. */
wb_reloader *wb_reloader_open(const wb_content_request *request, wb_content **content, wb_error *error);
/* Waits for any load in progress. Free `current`, the content being shown, only afterwards. Accepts NULL. */
void wb_reloader_close(wb_reloader *reloader, const wb_content *current);

/* Each changes what is wanted, and causes a load. */
void wb_reloader_ask_track(wb_reloader *reloader, const char *path);
void wb_reloader_ask_recipe(wb_reloader *reloader, const char *path);
void wb_reloader_ask_difficulty(wb_reloader *reloader, int difficulty);

typedef enum { WB_RELOAD_IDLE, WB_RELOAD_BUSY, WB_RELOAD_DONE, WB_RELOAD_FAILED } wb_reload_state;

/* Call it every frame. While it is busy, `current` must stay alive. When done, `*fresh` is the caller's. */
wb_reload_state wb_reloader_poll(wb_reloader *reloader, const wb_content *current, wb_content **fresh,
                                 wb_error *error);

#endif
