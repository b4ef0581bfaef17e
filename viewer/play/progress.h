/* The end of a run, the player's bests, and the ghost of the best. */
#ifndef WB_VIEWER_PLAY_PROGRESS_H
#define WB_VIEWER_PLAY_PROGRESS_H

#include "viewer/play/app.h"

/* Reads the best for the content's level, and opens its ghost. Call it whenever the content changes. */
void wb_app_load_best(wb_app *app);
/* Reads the grades that the library shows. */
void wb_app_load_grades(wb_app *app);
/* Brings the ghost up to the game, if it is to be shown. */
void wb_app_advance_ghost(wb_app *app);

/* Reviews the run, keeps it if it is a best, and shows the results. */
void wb_app_finish_run(wb_app *app);

#endif
