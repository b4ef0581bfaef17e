/* The flags that name a store. */
#ifndef WB_CLI_SERVICE_STORE_FLAGS_H
#define WB_CLI_SERVICE_STORE_FLAGS_H

#include "host/options/arguments.h"
#include "store/store.h"

wb_store_place wb_store_place_from(wb_arguments *arguments);
/* For a command that looks after one. Returns NULL on failure, or if the arguments have a mistake. */
wb_store *wb_open_existing_store(wb_arguments *arguments, const wb_store_place *place, wb_store_use use);

#endif
