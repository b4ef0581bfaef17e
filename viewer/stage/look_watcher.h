/* Keeps a stage showing the chosen look, and reads it again whenever one of its files changes. A look with a
 * mistake leaves the last good one on the stage. Call all of these from the thread that draws. */
#ifndef WB_VIEWER_STAGE_LOOK_WATCHER_H
#define WB_VIEWER_STAGE_LOOK_WATCHER_H

#include "viewer/stage/stage.h"

typedef struct wb_look_watcher wb_look_watcher;

/* Puts the first look on the stage. Returns NULL if that fails. Here and below a look is a built-in one's
 * name or a path, and NULL is the usual one. */
wb_look_watcher *wb_look_watcher_open(wb_stage *stage, const char *look, wb_error *error);
/* Accepts NULL. */
void wb_look_watcher_close(wb_look_watcher *watcher);

/* The next poll loads it. Its files are watched from then on, even if it has a mistake. */
void wb_look_watcher_choose(wb_look_watcher *watcher, const char *look);
/* Chooses the built-in look after the chosen one. The last file that was chosen keeps a place in the round.
 */
void wb_look_watcher_choose_next(wb_look_watcher *watcher);
/* The chosen look's name or path, and the last choice that was a file, which may be NULL. */
const char *wb_look_watcher_chosen(const wb_look_watcher *watcher);
const char *wb_look_watcher_last_file(const wb_look_watcher *watcher);
/* Chooses a file that was dropped on the window, if it is a look or a shader. Returns whether it is. */
bool wb_look_watcher_take_file(wb_look_watcher *watcher, const char *path);

/* Call it before every frame. It prints a mistake to stderr. If a look has just been put on the stage it
 * returns its name or path, and otherwise NULL. */
const char *wb_look_watcher_poll(wb_look_watcher *watcher);
/* Why the chosen look is not on the stage, or NULL if it is. */
const char *wb_look_watcher_problem(const wb_look_watcher *watcher);

#endif
