/* The viewer's SQLite files. Several windows may have one open at once. */
#ifndef WB_VIEWER_SAVED_DATABASE_H
#define WB_VIEWER_SAVED_DATABASE_H

#include <sqlite3.h>

#include "base/error.h"

/* Makes the file, its folder and its tables if need be. `schema` must be harmless to run twice. Returns NULL
 * on failure, which is WB_ERROR_STALE for a file that is damaged or of another version. */
sqlite3 *wb_open_database(const char *path, int version, const char *schema, wb_error *error);

/* Describes the last failure of a call on it. It is always false. */
bool wb_fail_in_database(sqlite3 *database, wb_error *error);

/* Binds the parameter that has this name, if the statement has one. The text is copied. */
void wb_bind_text(sqlite3_stmt *statement, const char *name, const char *text);
void wb_bind_whole(sqlite3_stmt *statement, const char *name, long long number);
/* Never NULL. */
const char *wb_column_text(sqlite3_stmt *statement, int column);

#endif
