/* The title screen: a song, its best, and a row each for the game, the difficulty and the look. A row's
 * number is its wb_title_choice, and each offer is a spot whose column is its place in the row. */
#ifndef WB_VIEWER_MENUS_TITLE_H
#define WB_VIEWER_MENUS_TITLE_H

#include "viewer/menus/state.h"

/* Each of these is a name or a path. */
typedef struct {
    const char *look;
    const char *own_look;   /* that is offered beside the built-in ones; may be NULL */
    const char *own_recipe; /* the same */
} wb_title_extras;

/* `wanted` may be ahead of the content, while that loads. The offers point into all three. */
void wb_fill_offers(wb_menus *menus, const wb_content_request *wanted, const wb_content *content,
                    wb_title_extras extras);

void wb_draw_title(const wb_menu_picture *picture);

#endif
