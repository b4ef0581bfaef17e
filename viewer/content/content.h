/* What is being shown: a song, and a level for it. A reload makes new content, which may share the song. */
#ifndef WB_VIEWER_CONTENT_CONTENT_H
#define WB_VIEWER_CONTENT_CONTENT_H

#include "host/pipeline/mix.h"
#include "viewer/content/track_music.h"

#define WB_PUBLISHED_RECIPE "published"

typedef struct {
    wb_song *song;
    /* A finished level is played before its song has been heard. Until then this is wb_no_hearing, and the
     * music's analysis has only what the level tells of it. */
    const wb_hearing *hearing;
    wb_music music;
    wb_level *level;
    /* What made the level: a built-in recipe's name with its version, the name of a recipe's or a level's
     * file, or WB_PUBLISHED_RECIPE. */
    char *recipe;
    bool is_stock; /* a built-in recipe made it, and no flag but the difficulty had a say */
    char *look;    /* the recipe's, as a name or a path, or else the level's; NULL if neither names one */
    char *title;   /* to show; the level keeps its own, so that its replays still match */
    char *artist;  /* either may be empty */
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
    bool is_played;
    bool may_hear_later;  /* if the level is finished */
    wb_song *loaded_song; /* to reuse, or NULL to load it from the source */
} wb_content_request;

/* Whether the level comes from a file or a service, and is not generated. */
bool wb_is_level_finished(const wb_content_request *request);

/* What a load finds out, whether or not it succeeds. */
typedef struct {
    wb_texts watched_files; /* gains those whose change should cause a reload */
    bool is_song_at_fault;  /* it failed, and would have with any recipe */
} wb_load_notes;

/* Returns NULL on failure. */
wb_content *wb_content_load(const wb_content_request *request, wb_load_notes *notes, wb_error *error);

static inline bool wb_content_is_heard(const wb_content *content) {
    return content->hearing != &wb_no_hearing;
}

/* The slow half of hearing later, for the loading thread: it listens to the request's loaded song. */
bool wb_hear_music(const wb_content_request *request, wb_music *music, wb_error *error);
/* The quick half, for the thread that draws. It takes the music, and leaves the level as it is. */
void wb_content_take_music(wb_content *content, wb_music music, wb_audio_options audio);

/* Frees its song too, unless that is `kept_song`. Accepts NULL. */
void wb_content_free(wb_content *content, const wb_song *kept_song);

#endif
