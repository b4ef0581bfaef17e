/* The hash of base/hash.h, for bytes that come in pieces. */
#ifndef WB_HOST_SYSTEM_HASHER_H
#define WB_HOST_SYSTEM_HASHER_H

#include <nettle/sha2.h>

#include "base/hash.h"

typedef struct sha256_ctx wb_hasher;

void wb_hash_begin(wb_hasher *hasher);
void wb_hash_add(wb_hasher *hasher, const void *bytes, size_t count);
void wb_hash_end(wb_hasher *hasher, char hash[WB_HASH_SIZE]);

#endif
