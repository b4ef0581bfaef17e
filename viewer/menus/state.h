/* What the menus show. `play` keeps it up to date, and `render` fills in only what a level gives. In this
 * folder a bare number is a place or a size on the canvas, or an opacity. */
#ifndef WB_VIEWER_MENUS_STATE_H
#define WB_VIEWER_MENUS_STATE_H

#include "viewer/hud/widgets.h"
#include "viewer/library/queue.h"
#include "viewer/review.h"
#include "viewer/saved/bests.h"
#include "viewer/saved/settings.h"

/* A menu has some rows, which are numbered from 0, and a row of buttons under them. */
enum { WB_BUTTON_ROW = -1 };

typedef struct {
    int row;
    int button; /* its place in the row of buttons */
} wb_menu_focus;

/* What a row of the title screen offers: the built-in names, and perhaps one of the player's own. */
enum { WB_MOST_OFFERS = 8 };

typedef struct {
    const char *names[WB_MOST_OFFERS]; /* a file's is its path */
    int count;
    int chosen;
} wb_offers;

typedef struct {
    wb_review review;
    bool is_new_best;
    char verdict[64];  /* how the run stands to the best; may be empty */
    char remark[96];   /* under that */
    char problem[512]; /* why the run was not saved, or empty */
    double countdown;  /* seconds until the next song starts, or 0 */
} wb_run_results;

typedef struct {
    wb_catalogue catalogue;
    wb_queue queue;
    size_t first_row; /* that is in view */
    wb_best_grades grades;
    char *recipe; /* whose grades it shows, as a content names it */
    bool is_stock;
    char *advice; /* under the songs; may be NULL */
    bool shows_letters;
    int letter; /* that has the focus, while they are shown */
} wb_library_view;

typedef struct {
    int set;
    bool is_waiting; /* for the input to bind to the row that has the focus */
} wb_rebinding;

typedef struct {
    wb_menu_focus focus;
    wb_user_settings settings;
    wb_offers offers[WB_CHOICES];
    wb_best best; /* for the level */
    wb_run_results results;
    wb_library_view library;
    wb_rebinding rebinding;
    bool is_in_library;     /* or on a page over it */
    const char *next_title; /* of the song that would come next, or NULL */
} wb_menus;

/* What every menu is drawn from. */
typedef struct {
    wb_canvas *canvas;
    const wb_menus *menus;
    const wb_overlay *overlay;
    const wb_playthrough *game;
    const wb_draw_options *options;
    wb_colour accent;
} wb_menu_picture;

static inline wb_text_style wb_centred(wb_text_style style) {
    style.align = WB_ALIGN_CENTRE;
    return style;
}

#endif
