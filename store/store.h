/* Records, blobs and the job queue. Any thread may call any function, and whatever has returned true is
 * on disk. Records are JSON, as the HTTP API shows them; the caller releases them, and NULL is a failure.
 *
 * A blob is a file that is named by its SHA-256. A part is a blob that a track or a revision owns under a
 * name, such as "audio". */
#ifndef WB_STORE_STORE_H
#define WB_STORE_STORE_H

#include <jansson.h>

#include "base/hash.h"
#include "base/text.h"

typedef struct wb_store wb_store;

typedef enum {
    /* Only for wb_store_verify. Every other use upgrades an older build's store. */
    WB_STORE_INSPECT,
    WB_STORE_EXISTING,
    WB_STORE_CREATE,
    /* Creates it, and clears up after a process that was killed. With SQLite it excludes other servers. */
    WB_STORE_SERVE,
} wb_store_use;

typedef struct {
    /* For whatever is not kept elsewhere. With a database, NULL opens the records alone. */
    const char *folder;
    const char *database;  /* postgres://..., or NULL for SQLite */
    const char *blobs;     /* s3://bucket/prefix, or NULL */
    long long cache_bytes; /* of the bucket's blobs, kept in the folder */
} wb_store_place;

/* A file goes to a bucket in one PUT, and S3 takes no more in one than this. */
#define WB_MOST_BUCKET_FILE_BYTES 5000000000LL

wb_store *wb_store_open(const wb_store_place *place, wb_store_use use, wb_error *error);
void wb_store_close(wb_store *store);

/* For a command that nobody is waiting on: rides out minutes of trouble with the bucket, and not seconds. */
void wb_store_be_patient(wb_store *store);

/* What keeps a store from working fully, though games may still be served. */
typedef struct {
    bool disk_is_full;
    bool records_are_read_only;
    bool bucket_is_failing;
    long long free_bytes; /* on the disk of its folder */
} wb_store_health;

/* Fails if the records cannot be read. */
bool wb_store_check_health(wb_store *store, wb_store_health *health, wb_error *error);
/* For a server, every few seconds: fills the reserve, and tries the bucket if that is due. */
void wb_store_tend(wb_store *store);

/* Deleting needs room too, so an embedded store keeps some of its disk in reserve. After a deletion has
 * failed as full, this frees a part of that for another try. False if none is left. */
bool wb_store_release_reserve(wb_store *store);

/* Deletes the blobs that nothing uses any more. */
void wb_store_collect_garbage(wb_store *store);

typedef struct {
    wb_texts problems;
    size_t used_blobs;  /* those that the records name */
    size_t stray_blobs; /* those that are there besides */
} wb_store_findings;

bool wb_store_verify(wb_store *store, wb_store_findings *findings, wb_error *error);

/* Makes an embedded store in a new folder, from a store of any kind. */
bool wb_store_backup(wb_store *store, const char *folder, wb_error *error);

typedef struct {
    size_t copied_blobs;
    size_t skipped_blobs; /* which the target had already */
    size_t records;
    void (*progress)(void *context, double share); /* may be NULL */
    void *progress_context;
} wb_copy_report;

/* While the embedded `source` is being served, it copies only the blobs, and then fails. */
bool wb_store_migrate(wb_store *source, wb_store *target, wb_copy_report *report, wb_error *error);

/* A new empty folder whose files the store can take in. Fails as full while the reserve is in use. */
char *wb_store_scratch(wb_store *store, wb_error *error);
/* Removes such a folder with all that is in it, and frees the path. Accepts NULL. */
void wb_store_remove_scratch(char *folder);
/* A descriptor for reading, or -1. */
int wb_store_open_blob(wb_store *store, const char *blob, wb_error *error);
/* Puts a blob, only for reading, at a path in a scratch folder. */
bool wb_store_fetch_blob(wb_store *store, const char *blob, const char *path, wb_error *error);

/* Items whose key sorts after `after`, and whose name holds `search`, whatever the case and accents. */
typedef struct {
    const char *after;
    const char *search;
    int limit;
} wb_page;

/* Stores the file at `path`, whose hash is `id`. A new or failed track is queued, if the queue has room. */
bool wb_store_add_track(wb_store *store, const char *path, const char *id, const char *name, int most_queued,
                        bool *queued, wb_error *error);
json_t *wb_store_track(wb_store *store, const char *id, wb_error *error);
json_t *wb_store_tracks(wb_store *store, wb_page page, wb_error *error);
/* The tracks whose titles, file names and levels' names hold every word of `text` between them, whatever
 * the case and accents. The best match comes first, and of equals the newest. Returns their "total", and as
 * "results" up to `limit` of them after the first `skipped`, each a "track" with its "levels". */
json_t *wb_store_search(wb_store *store, const char *text, size_t skipped, size_t limit, wb_error *error);
json_t *wb_store_track_counts(wb_store *store, wb_error *error);
bool wb_store_track_part(wb_store *store, const char *id, const char *part, char blob[WB_HASH_SIZE],
                         wb_error *error);
/* Each file in `folder` becomes a part. Fails as busy, and adds none, if one is there already with other
 * bytes. */
bool wb_store_add_track_parts(wb_store *store, const char *id, const char *folder, wb_error *error);
bool wb_store_rename_track(wb_store *store, const char *id, const char *title, wb_error *error);
bool wb_store_delete_track(wb_store *store, const char *id, wb_error *error);

/* The oldest waiting track, with its id and name. Fails as not found if none waits. The claim lapses unless
 * it is updated within each `lease_seconds`, and a track fails at its third lapse. */
json_t *wb_store_claim_job(wb_store *store, double lease_seconds, wb_error *error);
/* Only with a database, and for one thread: waits a moment, and says whether a job may have been queued. */
bool wb_store_await_job_notice(wb_store *store);

typedef struct {
    const char *status; /* "queued" gives the job back */
    const char *error;
    const char *title;
    double progress;
    json_t *summary;
    const char *features_version; /* of the features among its parts */
    const char *folder; /* each file in it becomes a part of the track; with no "audio", that is queued */
} wb_job_update;

/* Fails as stale if the job is no longer this claim's. */
bool wb_store_update_job(wb_store *store, const json_t *job, const wb_job_update *update, wb_error *error);

/* A ready track's audio may still have to be encoded. That is a job of its own, under a lease like the first.
 */

/* A track whose audio nobody is encoding and nobody has failed to. Unless a level of it is published, it
 * waits until no track is queued. Fails as not found if there is none. */
bool wb_store_next_encoding(wb_store *store, char id[WB_HASH_SIZE], wb_error *error);
/* Returns a claim with the track's "id". Fails as not found if someone else has one, or if nothing is to do.
 */
json_t *wb_store_claim_encoding(wb_store *store, const char *id, double lease_seconds, wb_error *error);
/* These two fail as stale if the claim has been lost. The folder holds the file "audio". */
bool wb_store_renew_encoding(wb_store *store, const json_t *claim, wb_error *error);
bool wb_store_finish_encoding(wb_store *store, const json_t *claim, const char *folder, wb_error *error);
/* Gives the claim up. A `reason` shows in the track's record; NULL leaves it to be retried. */
bool wb_store_abandon_encoding(wb_store *store, const json_t *claim, const char *reason, wb_error *error);
bool wb_store_count_encodings(wb_store *store, long long *count, wb_error *error);

/* A refresh brings a ready track's features up to date. Their version is any text that names their format and
 * model, or is empty if that is not known. */

/* The track's "id", "name" and "summary", its features' "version", and "analysis_is_dated": whether those
 * features give another analysis than the one that it has. */
json_t *wb_store_features_record(wb_store *store, const char *id, wb_error *error);
/* For features that turn out not to be what their record says. */
bool wb_store_forget_features_version(wb_store *store, const char *id, wb_error *error);
/* A track whose features have another version, and that nobody is refreshing. It passes over those that this
 * version has failed on, and those where another build has replaced its work. Fails as not found if there is
 * none. */
bool wb_store_next_stale_track(wb_store *store, const char *version, char id[WB_HASH_SIZE], wb_error *error);
/* Returns a claim to bring the features to `version`, which another may take unless it is renewed within each
 * `lease_seconds`. Fails as not found if someone else has one, or if the track has gone. */
json_t *wb_store_claim_refresh(wb_store *store, const char *id, const char *version, double lease_seconds,
                               wb_error *error);
/* These three fail as stale if the claim has been lost. */
bool wb_store_renew_refresh(wb_store *store, const json_t *claim, wb_error *error);
bool wb_store_replace_features(wb_store *store, const json_t *claim, const char *path, bool analysis_is_dated,
                               wb_error *error);
bool wb_store_finish_refresh(wb_store *store, const json_t *claim, wb_error *error);
/* Gives the claim up. A `reason` shows in the track's record until a refresh succeeds; NULL leaves it to be
 * retried. */
bool wb_store_abandon_refresh(wb_store *store, const json_t *claim, const char *reason, wb_error *error);
/* For each flattened recipe that a revision of the track has: the blobs of the "recipe" and of a "timeline"
 * from it. */
json_t *wb_store_track_recipes(wb_store *store, const char *id, wb_error *error);

/* What the writer believes the newest revision or version to be: a number, 0 for none, or one of these. */
enum { WB_EXPECT_ANYTHING = -1, WB_EXPECT_SOMETHING = -2 };

/* Who changes which level, and what they believe of it. The change fails as stale if they are wrong. */
typedef struct {
    const char *name;
    long long expected;           /* its newest revision */
    long long expected_published; /* a revision, 0 for none, or WB_EXPECT_ANYTHING */
    bool expects_only_drafts;     /* for a deletion: that none of its revisions was ever published */
    /* Each of these may be NULL. */
    const char *expected_identity;
    const char *author;
    const char *request; /* the writer's own name for this change, by which it can know its event */
} wb_level_change;

/* One that believes nothing. */
static inline wb_level_change wb_level_change_defaults(const char *name) {
    return (wb_level_change){
        .name = name, .expected = WB_EXPECT_ANYTHING, .expected_published = WB_EXPECT_ANYTHING};
}

/* Fails as stale if the change would now. It spares the work of a save that is bound to be refused. */
bool wb_store_check_change(wb_store *store, const wb_level_change *change, wb_error *error);
/* `draft` has track, seed, recipe, fair and note, and the ids of its midi and script. Each file in `folder`
 * becomes one of its parts. */
json_t *wb_store_add_revision(wb_store *store, const wb_level_change *change, json_t *draft,
                              const char *folder, wb_error *error);
json_t *wb_store_level(wb_store *store, const char *name, wb_error *error);
json_t *wb_store_levels(wb_store *store, wb_page page, wb_error *error);
/* The "level" that has this identity, or null if none has, and the newest of its "events" whose numbers are
 * above `after`, oldest first. */
json_t *wb_store_level_activity(wb_store *store, const char *identity, long long after, wb_error *error);
json_t *wb_store_revision(wb_store *store, const char *name, long long number, wb_error *error);
/* Newest first, without their recipes. */
json_t *wb_store_history(wb_store *store, const char *name, long long before, int limit, wb_error *error);
/* The revision, whether it is public, its track, and the blob of one of its own or its track's parts.
 * Revision 0 is the published one. */
json_t *wb_store_revision_part(wb_store *store, const char *name, long long number, const char *part,
                               wb_error *error);
/* Whether its level has been deleted or renamed. Fails as not found if nothing is known of that. */
bool wb_store_revision_is_gone(wb_store *store, const char *name, long long number, wb_error *error);
/* While this number stays the same, so do the parts of every revision that has been published, and which one
 * is. That can be known only where one process serves the store. */
long long wb_store_publication_count(const wb_store *store);
enum { WB_NOT_COUNTED = -1 };

/* An alias is a second name, which a level keeps until it is renamed. Fails as a conflict if it is taken. */
bool wb_store_add_alias(wb_store *store, const char *name, const char *alias, wb_error *error);
/* Replaces an alias by its level's name. Fails as not found if it is none. */
bool wb_store_resolve_alias(wb_store *store, char *name, size_t size, wb_error *error);

/* Revision 0 unpublishes. */
bool wb_store_publish(wb_store *store, const wb_level_change *change, long long number, wb_error *error);
bool wb_store_rename_level(wb_store *store, const wb_level_change *change, const char *new_name,
                           wb_error *error);
bool wb_store_delete_level(wb_store *store, const wb_level_change *change, wb_error *error);

/* A draft is a revision that was never published. They come in order of level and number. */
json_t *wb_store_drafts(wb_store *store, wb_page page, wb_error *error);
/* What the page that follows this draft is `after`. The caller frees it. */
char *wb_store_draft_key(const json_t *draft);
/* Fails as a conflict if it is no draft, or is its level's newest. */
bool wb_store_delete_draft(wb_store *store, const wb_level_change *change, long long number, wb_error *error);

/* `built_in` is the built-in recipe that it extends, such as "harvest@1", or NULL. */
json_t *wb_store_add_recipe(wb_store *store, const char *name, long long expected, json_t *recipe,
                            const char *built_in, wb_error *error);
/* Version 0 is the newest. */
json_t *wb_store_recipe(wb_store *store, const char *name, long long version, wb_error *error);
json_t *wb_store_recipes(wb_store *store, wb_page page, wb_error *error);
bool wb_store_delete_recipe(wb_store *store, const char *name, long long expected, wb_error *error);

/* MIDI files and scripts, which recipes name by their hash. That is also their blob. */
bool wb_store_add_file(wb_store *store, const void *bytes, size_t count, char id[WB_HASH_SIZE],
                       wb_error *error);
bool wb_store_has_file(wb_store *store, const char *id, wb_error *error);
/* Each has the numbers of the "revisions" and of the stored "recipes" that name it. */
json_t *wb_store_files(wb_store *store, wb_page page, wb_error *error);
/* Fails as a conflict while anything names it, and as stale if it has been stored again since `before`, which
 * is a time as records have it, or NULL. */
bool wb_store_delete_file(wb_store *store, const char *id, const char *before, wb_error *error);

typedef enum { WB_PRUNED_DRAFT, WB_PRUNED_LEVEL, WB_PRUNED_FILE } wb_pruned_kind;

typedef struct {
    double age_seconds;
    bool with_levels; /* that were never published */
    bool is_dry_run;
    /* Gets the record of each draft or file as it goes. For a level that is its newest draft's. */
    void (*report)(void *context, wb_pruned_kind kind, const json_t *record);
    void *context;
} wb_prune_options;

/* Deletes the drafts that are older than the age, but for each level's newest, and then the files that are as
 * old and that nothing names. */
bool wb_store_prune(wb_store *store, const wb_prune_options *options, wb_error *error);

/* Returns the secret, which is not stored. The caller frees it. */
char *wb_store_create_token(wb_store *store, const char *name, bool read_only, wb_error *error);
bool wb_store_revoke_token(wb_store *store, const char *name, wb_error *error);
json_t *wb_store_tokens(wb_store *store, wb_error *error);
json_t *wb_store_find_token(wb_store *store, const char *secret, wb_error *error);
/* Whether it ever had one. */
bool wb_store_has_tokens(wb_store *store, bool *has, wb_error *error);

#endif
