#include "cli/service/store_flags.h"

#include <stdlib.h>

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
