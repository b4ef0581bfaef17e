/* What is being shown: a song, and a level for it. A reload makes new content, which may share the song. */
#ifndef WB_VIEWER_CONTENT_CONTENT_H
#define WB_VIEWER_CONTENT_CONTENT_H

#include "host/pipeline/mix.h"
#include "viewer/content/track_music.h"

typedef struct {
    wb_song *song;
    wb_music music;
    wb_level *level;
    char *look;   /* the recipe's, as a name or a path, or else the level's; NULL if neither names one */
    char *title;  /* to show; the level keeps its own, so that its replays still match */
    char *artist; /* either may be empty */
    wb_pace pace;
    wb_music_source *source; /* all of that, as a look reads it */
    double preview_time;     /* where the title screen plays from: the start of the most intense section */
} wb_content;

/* What the command line says in place of the track's tags. Each may be NULL. */
typedef struct {
    const char *title;
    const char *artist;
    const char *cover_path;
} wb_credits;

typedef struct {
    wb_request flags;
    wb_credits credits;
    const char *source;            /* an audio file, or the URL of a level */
    const char *level_path;        /* NULL to generate or fetch the level */
    const wb_reference *reference; /* for the balance; may be NULL */
    bool with_sound;
    wb_song *loaded_song; /* to reuse, or NULL to load it from the source */
} wb_content_request;

/* Returns NULL on failure. Either way `watched_files` gains those whose change should cause a reload. */
wb_content *wb_content_load(const wb_content_request *request, wb_texts *watched_files, wb_error *error);
/* Frees its song too, unless that is `kept_song`. Accepts NULL. */
void wb_content_free(wb_content *content, const wb_song *kept_song);

#endif
