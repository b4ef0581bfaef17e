/* What `play` and `render` both take from the command line. */
#ifndef WB_VIEWER_OPTIONS_H
#define WB_VIEWER_OPTIONS_H

#include "host/options/arguments.h"
#include "viewer/playthrough.h"
#include "viewer/saved/settings.h"
#include "viewer/view.h"

typedef struct {
    wb_content_request content;
    wb_draw_options draw;
    wb_when from, to;
    const char *look;        /* may be NULL */
    const char *replay_path; /* may be NULL */
    const char *record_path; /* may be NULL */
    int inspector_port;      /* or WB_NOT_GIVEN */
    wb_reference reference;  /* that `content` points to, once it is loaded */
} wb_viewer_options;

/* Mistakes go to `arguments`. */
wb_draw_options wb_read_draw_options(wb_arguments *arguments);
wb_viewer_options wb_read_viewer_options(wb_arguments *arguments);

/* For a window: a flag takes the place of its setting for this run, and the other settings give the options.
 */
void wb_merge_settings(const wb_arguments *arguments, wb_user_settings *settings, wb_draw_options *draw);
/* The second half of that, for when a setting has changed. */
void wb_draw_by_settings(const wb_user_settings *settings, wb_draw_options *draw);

/* Listens to the track of --reference, if there is one. The options must not move afterwards. */
bool wb_load_viewer_reference(const wb_arguments *arguments, wb_viewer_options *options);

/* The name or path of the look to show: that of --look, or else the content's, or else the usual one. */
const char *wb_chosen_look(const wb_viewer_options *options, const wb_content *content);

/* A time from the command line in seconds, or the fallback if it was not given. */
double wb_seconds_in(const wb_content *content, wb_when when, double fallback);

/* Opens the game on the content, with the replay that the options name as its playback. Fails if they ask for
 * a replay, or for a recording, of a game that has none. */
bool wb_open_game(const wb_viewer_options *options, const wb_content *content, wb_playthrough *game,
                  wb_error *error);

/* Prints a warning for each time on the command line, such as 1:30, that is read as a bar but may mean
 * minutes. */
void wb_warn_of_times(const wb_arguments *arguments, const wb_content *content);
/* Prints a warning if a level from a file was made for other audio. */
void wb_warn_of_other_track(const wb_viewer_options *options, const wb_content *content);

#endif
