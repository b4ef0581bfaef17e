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

/* Each changes what is wanted, and causes a load. Another track stops the load of the last. */
void wb_reloader_ask_track(wb_reloader *reloader, const char *source);
void wb_reloader_ask_recipe(wb_reloader *reloader, const char *recipe);
void wb_reloader_ask_difficulty(wb_reloader *reloader, int difficulty);

/* What is being shown, or soon will be. */
const wb_content_request *wb_reloader_wanted(const wb_reloader *reloader);
/* Whether new content is on its way. */
bool wb_reloader_is_busy(const wb_reloader *reloader);

typedef enum {
    WB_RELOAD_NONE,
    WB_RELOAD_DONE,
    WB_RELOAD_HEARD,    /* the current content has been given its hearing */
    WB_RELOAD_BAD_SONG, /* another track was asked for, and cannot be played */
    WB_RELOAD_FAILED,
} wb_reload_outcome;

typedef struct {
    wb_reload_outcome outcome;
    wb_content *fresh; /* the caller's, if it is done */
    wb_error error;
} wb_reload;

/* Call it every frame. `current` must stay alive until fresh content takes its place. */
wb_reload wb_reloader_poll(wb_reloader *reloader, wb_content *current);

#endif
