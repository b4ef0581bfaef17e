#include "viewer/saved/database.h"

#include "host/system/file.h"

enum { BUSY_MILLISECONDS = 3000 }; /* far longer than another window's write takes */

bool wb_fail_in_database(sqlite3 *database, wb_error *error) {
    int code = sqlite3_errcode(database);
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB)
        return wb_fail_as(error, WB_ERROR_STALE, "is damaged; move it aside to start afresh");
    return wb_fail_as(error, WB_ERROR_SYSTEM, "%s", sqlite3_errmsg(database));
}

static bool read_version(sqlite3 *database, int *version, wb_error *error) {
    sqlite3_stmt *statement = NULL;
    bool ok = sqlite3_prepare_v2(database, "PRAGMA user_version", -1, &statement, NULL) == SQLITE_OK &&
              sqlite3_step(statement) == SQLITE_ROW;
    if (ok)
        *version = sqlite3_column_int(statement, 0);
    else
        wb_fail_in_database(database, error);
    sqlite3_finalize(statement);
    return ok;
}

static bool prepare_tables(sqlite3 *database, int version, const char *schema, wb_error *error) {
    int found = 0;
    sqlite3_busy_timeout(database, BUSY_MILLISECONDS);
    if (!read_version(database, &found, error))
        return false;
    if (found == version)
        return true;
    if (found != 0)
        return wb_fail_as(error, WB_ERROR_STALE, "is of version %d, and this Warpbeat reads %d; upgrade it",
                          found, version);
    char *commands = wb_format("BEGIN IMMEDIATE; %s; PRAGMA user_version = %d; COMMIT", schema, version);
    int status = sqlite3_exec(database, commands, NULL, NULL, NULL);
    free(commands);
    return status == SQLITE_OK || wb_fail_in_database(database, error);
}

sqlite3 *wb_open_database(const char *path, int version, const char *schema, wb_error *error) {
    char *folder = wb_path_beside(path, ".");
    bool has_folder = wb_make_folders(folder, error);
    free(folder);
    if (!has_folder)
        return NULL;
    sqlite3 *database = NULL;
    bool is_open = sqlite3_open(path, &database) == SQLITE_OK || wb_fail_in_database(database, error);
    if (is_open && prepare_tables(database, version, schema, error))
        return database;
    sqlite3_close(database);
    return NULL;
}

void wb_bind_text(sqlite3_stmt *statement, const char *name, const char *text) {
    int index = sqlite3_bind_parameter_index(statement, name);
    if (index > 0)
        sqlite3_bind_text(statement, index, text, -1, SQLITE_TRANSIENT);
}

void wb_bind_whole(sqlite3_stmt *statement, const char *name, long long number) {
    int index = sqlite3_bind_parameter_index(statement, name);
    if (index > 0)
        sqlite3_bind_int64(statement, index, number);
}

const char *wb_column_text(sqlite3_stmt *statement, int column) {
    const unsigned char *text = sqlite3_column_text(statement, column);
    return text ? (const char *)text : "";
}
