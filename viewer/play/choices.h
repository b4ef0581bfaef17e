/* The title screen's choices of the game, the difficulty and the look. */
#ifndef WB_VIEWER_PLAY_CHOICES_H
#define WB_VIEWER_PLAY_CHOICES_H

#include "viewer/play/app.h"

/* For a library: starts with what was last chosen, where no flag says otherwise. */
void wb_app_recall_choices(wb_app *app);
/* Brings the rows' offers up to date. They last until the content, the look or the recipe next changes. */
void wb_app_refresh_offers(wb_app *app);

/* Picks the offer at a place in a row. A place beyond either end does nothing. */
void wb_app_choose(wb_app *app, wb_title_choice choice, int place);

#endif
