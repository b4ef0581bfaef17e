/* What each database provides, and what the two share. */
#ifndef WB_STORE_RECORDS_DRIVER_H
#define WB_STORE_RECORDS_DRIVER_H

#include "base/text.h"
#include "store/records/database.h"

enum { WB_STORE_VERSION = 1 };

typedef struct {
    const char *queries; /* its own, which come before the shared ones */
    const char *migrations[WB_STORE_VERSION];
    const char *set_version; /* a statement that a number ends */
    bool (*run)(wb_database *database, const char *name, const json_t *values, wb_row_visitor *visit,
                void *context, wb_error *error);
    bool (*run_text)(wb_database *database, const char *text, wb_error *error);
    /* Between these the thread keeps one connection. The second rolls back what is not committed. */
    void (*pin)(wb_database *database);
    void (*unpin)(wb_database *database);
    void (*close)(wb_database *database);
} wb_driver;

struct wb_database {
    const wb_driver *driver;
};

/* It runs on past the semicolon that ends the query. */
const char *wb_query_text(const wb_database *database, const char *name);
/* Text, a number, or anything else for null. The caller releases it. */
json_t *wb_parameter(const json_t *values, const char *name);
/* Takes the value, which may be NULL. */
void wb_set_column(json_t *row, const char *name, json_t *value);

/* 0 for an empty database. Fails for one that is newer than this build. */
bool wb_read_version(wb_database *database, int *version, wb_error *error);
bool wb_migrate(wb_database *database, int version, wb_error *error);

#endif
