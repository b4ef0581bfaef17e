#include "viewer/library/song_index.h"

#include <glib.h>
#include <stdio.h>
#include <unistd.h>

#include "analyzer/features.h"
#include "base/version.h"
#include "viewer/saved/database.h"

enum { INDEX_VERSION = 1 };

/* A file's id is empty until it has been heard. `analyzer` names what made a summary. */
#define SCHEMA \
    "CREATE TABLE IF NOT EXISTS files (path TEXT PRIMARY KEY, stamp INTEGER, title TEXT, artist TEXT, id " \
    "TEXT); " \
    "CREATE TABLE IF NOT EXISTS summaries (id TEXT PRIMARY KEY, analyzer TEXT, duration REAL, bpm REAL, " \
    "shape BLOB)"

/* A power cut may then lose the last few songs, but nothing waits for the disk after each. */
#define PRAGMAS "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL"

enum { FIND_FILE, ADD_FILE, FIND_SUMMARY, ADD_SUMMARY, STATEMENTS };

static const char *const statement_texts[STATEMENTS] = {
    [FIND_FILE] = "SELECT title, artist, id FROM files WHERE path = :path AND stamp = :stamp",
    [ADD_FILE] = "INSERT OR REPLACE INTO files VALUES (:path, :stamp, :title, :artist, :id)",
    [FIND_SUMMARY] = "SELECT duration, bpm, shape FROM summaries WHERE id = :id AND analyzer = :analyzer",
    [ADD_SUMMARY] = "INSERT OR REPLACE INTO summaries VALUES (:id, :analyzer, :duration, :bpm, :shape)",
};

struct wb_song_index {
    char *path;
    char *analyzer;
    sqlite3 *database;
    sqlite3_stmt *statements[STATEMENTS];
    bool is_damaged;
};

static void remove_files(const char *path) {
    static const char *const suffixes[] = {"", "-wal", "-shm"};
    for (size_t i = 0; i < WB_COUNT(suffixes); i++) {
        char *file = wb_format("%s%s", path, suffixes[i]);
        unlink(file);
        free(file);
    }
}

static void close_database(wb_song_index *index) {
    for (int i = 0; i < STATEMENTS; i++) {
        sqlite3_finalize(index->statements[i]);
        index->statements[i] = NULL;
    }
    sqlite3_close(index->database);
    index->database = NULL;
    if (index->is_damaged)
        remove_files(index->path);
    index->is_damaged = false;
}

static bool open_database(wb_song_index *index, wb_error *error) {
    index->database = wb_open_database(index->path, INDEX_VERSION, SCHEMA, error);
    bool ok = index->database != NULL;
    if (ok)
        sqlite3_exec(index->database, PRAGMAS, NULL, NULL, NULL);
    for (int i = 0; ok && i < STATEMENTS; i++)
        if (sqlite3_prepare_v2(index->database, statement_texts[i], -1, &index->statements[i], NULL) !=
            SQLITE_OK)
            ok = wb_fail_in_database(index->database, error);
    if (!ok) {
        index->is_damaged = error->kind == WB_ERROR_STALE;
        close_database(index);
    }
    return ok;
}

wb_song_index *wb_song_index_open(void) {
    char weights[WB_HASH_SIZE];
    wb_network_built_in_digest(weights);
    wb_song_index *index = WB_NEW(wb_song_index, 1);
    index->path = wb_format("%s/warpbeat/library.sqlite", g_get_user_cache_dir());
    index->analyzer = wb_format("%s %d %.8s", WB_VERSION, WB_EXTRACTION_REVISION, weights);
    wb_error error;
    if (open_database(index, &error) || (error.kind == WB_ERROR_STALE && open_database(index, &error)))
        return index;
    fprintf(stderr, "warpbeat: warning: %s: %s; the songs will be heard again next time\n", index->path,
            error.message);
    wb_song_index_close(index);
    return NULL;
}

void wb_song_index_close(wb_song_index *index) {
    if (!index)
        return;
    close_database(index);
    free(index->path);
    free(index->analyzer);
    free(index);
}

/* Returns whether there is a row. The caller resets the statement. */
static bool step(wb_song_index *index, sqlite3_stmt *statement) {
    int status = sqlite3_step(statement);
    if (status == SQLITE_CORRUPT)
        index->is_damaged = true;
    return status == SQLITE_ROW;
}

static sqlite3_stmt *statement_for_file(wb_song_index *index, int which, const char *path, uint64_t stamp) {
    sqlite3_stmt *statement = index->statements[which];
    wb_bind_text(statement, ":path", path);
    wb_bind_whole(statement, ":stamp", (long long)stamp);
    return statement;
}

static sqlite3_stmt *statement_for_summary(wb_song_index *index, int which, const char *id) {
    sqlite3_stmt *statement = index->statements[which];
    wb_bind_text(statement, ":id", id);
    wb_bind_text(statement, ":analyzer", index->analyzer);
    return statement;
}

bool wb_index_find_file(wb_song_index *index, const char *path, uint64_t stamp, wb_song_details *details) {
    enum { TITLE, ARTIST, ID };
    if (!index)
        return false;
    sqlite3_stmt *statement = statement_for_file(index, FIND_FILE, path, stamp);
    bool is_found = step(index, statement);
    if (is_found) {
        details->title = wb_clean_copy(wb_column_text(statement, TITLE));
        details->artist = wb_clean_copy(wb_column_text(statement, ARTIST));
        snprintf(details->summary.id, sizeof details->summary.id, "%s", wb_column_text(statement, ID));
        details->stage = wb_index_find_summary(index, &details->summary) ? WB_SONG_HEARD : WB_SONG_NAMED;
    }
    sqlite3_reset(statement);
    return is_found;
}

void wb_index_add_file(wb_song_index *index, const char *path, uint64_t stamp,
                       const wb_song_details *details) {
    if (!index)
        return;
    sqlite3_stmt *statement = statement_for_file(index, ADD_FILE, path, stamp);
    wb_bind_text(statement, ":title", details->title);
    wb_bind_text(statement, ":artist", details->artist);
    wb_bind_text(statement, ":id", details->summary.id);
    step(index, statement);
    sqlite3_reset(statement);
}

bool wb_index_find_summary(wb_song_index *index, wb_song_summary *summary) {
    enum { DURATION, BPM, SHAPE };
    if (!index)
        return false;
    sqlite3_stmt *statement = statement_for_summary(index, FIND_SUMMARY, summary->id);
    bool is_found = step(index, statement) && sqlite3_column_bytes(statement, SHAPE) == sizeof summary->shape;
    if (is_found) {
        summary->duration = sqlite3_column_double(statement, DURATION);
        summary->bpm = sqlite3_column_double(statement, BPM);
        memcpy(&summary->shape, sqlite3_column_blob(statement, SHAPE), sizeof summary->shape);
    }
    sqlite3_reset(statement);
    return is_found;
}

void wb_index_add_summary(wb_song_index *index, const wb_song_summary *summary) {
    if (!index)
        return;
    sqlite3_stmt *statement = statement_for_summary(index, ADD_SUMMARY, summary->id);
    sqlite3_bind_double(statement, sqlite3_bind_parameter_index(statement, ":duration"), summary->duration);
    sqlite3_bind_double(statement, sqlite3_bind_parameter_index(statement, ":bpm"), summary->bpm);
    sqlite3_bind_blob(statement, sqlite3_bind_parameter_index(statement, ":shape"), &summary->shape,
                      sizeof summary->shape, SQLITE_TRANSIENT);
    step(index, statement);
    sqlite3_reset(statement);
}
