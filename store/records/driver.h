/* What each database provides, and what the two share. */
#ifndef WB_STORE_RECORDS_DRIVER_H
#define WB_STORE_RECORDS_DRIVER_H

#include "base/text.h"
#include "store/records/database.h"

enum { WB_STORE_VERSION = 4 };

typedef struct {
    const char *queries; /* its own, which come before the shared ones */
    const char *migrations[WB_STORE_VERSION];
    const char *set_version; /* a statement that a number ends */
    /* Runs a named query. */
    bool (*run)(wb_database *database, const char *name, const json_t *parameters, wb_row_visitor *visit,
                void *context, wb_error *error);
    /* Runs several statements with no parameters. */
    bool (*run_text)(wb_database *database, const char *text, wb_error *error);
    /* Between these the thread keeps one connection. The second rolls back what is not committed. */
    void (*pin)(wb_database *database);
    void (*unpin)(wb_database *database);
    bool (*is_read_only)(wb_database *database, bool *read_only, wb_error *error);
    void (*close)(wb_database *database);
} wb_database_driver;

struct wb_database {
    const wb_database_driver *driver;
    int version; /* of the schema */
};

/* The SQL of a named query. The text runs on past the semicolon that ends it. */
const char *wb_query_text(const wb_database *database, const char *name);
/* Text, a number, or anything else for null. The caller releases it. */
json_t *wb_parameter_value(const json_t *parameters, const char *name);
/* Takes the value, which may be NULL, and converts it as the end of the column's name asks. */
void wb_set_column(json_t *row, const char *name, json_t *value);

/* 0 for an empty database. Fails for one that is newer than this build. */
bool wb_read_version(wb_database *database, int *version, wb_error *error);

#endif
