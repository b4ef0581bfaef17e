#include "cli/service/store_flags.h"

#include <stdlib.h>
#include <unistd.h>

enum { DEFAULT_CACHE_MIB = 2048, MOST_CACHE_MIB = 1000000000, BYTES_PER_MIB = 1 << 20 };

static const char *flag_or_variable(const wb_arguments *arguments, const char *flag, const char *variable) {
    const char *value = wb_argument(arguments, flag);
    if (!value)
        value = getenv(variable);
    return value && *value ? value : NULL;
}

wb_store_place wb_store_place_from(wb_arguments *arguments) {
    const char *folder = wb_argument(arguments, "data");
    long long cache_mib = wb_whole_argument(arguments, "cache", 0, MOST_CACHE_MIB, DEFAULT_CACHE_MIB);
    return (wb_store_place){.folder = folder ? folder : "warpbeat-data",
                            .database = flag_or_variable(arguments, "database", "WARPBEAT_DATABASE"),
                            .blobs = flag_or_variable(arguments, "blobs", "WARPBEAT_BLOBS"),
                            .cache_bytes = cache_mib * BYTES_PER_MIB};
}

static bool is_embedded_store(const char *folder) {
    char *database = wb_format("%s/warpbeat.sqlite", folder);
    bool exists = access(database, F_OK) == 0;
    free(database);
    return exists;
}

wb_store *wb_open_existing_store(wb_arguments *arguments, const wb_store_place *place, wb_store_use use) {
    bool flag_names_embedded = wb_argument(arguments, "data") && is_embedded_store(place->folder);
    bool variable_names_database = place->database && !wb_argument(arguments, "database");
    if (flag_names_embedded && variable_names_database)
        wb_arguments_fail(arguments, "--data names an embedded store, and WARPBEAT_DATABASE another; unset "
                                     "that and WARPBEAT_BLOBS, or leave --data out");
    if (arguments->failed)
        return NULL;
    wb_store *store = wb_store_open(place, use, arguments->error);
    if (store)
        wb_store_be_patient(store);
    return store;
}
