/* The flags that name a store. */
#ifndef WB_CLI_SERVICE_STORE_FLAGS_H
#define WB_CLI_SERVICE_STORE_FLAGS_H

#include "host/options/arguments.h"
#include "store/store.h"

wb_store_place wb_store_place_from(wb_arguments *arguments);

#endif
