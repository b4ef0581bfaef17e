/* Practising a weak passage of the last run, round and round. */
#ifndef WB_VIEWER_PLAY_PRACTICE_H
#define WB_VIEWER_PLAY_PRACTICE_H

#include "viewer/play/app.h"

/* Of the passage that is chosen on the results screen. wb_app_end_practice goes back to those. */
void wb_app_start_practice(wb_app *app);
/* Says how the round went. Call it as the loop ends. */
void wb_app_report_round(wb_app *app);

static inline bool wb_app_is_practising(const wb_app *app) {
    return app->finished_run.state != NULL;
}

#endif
