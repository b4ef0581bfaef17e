/* SHA-256 as lower-case hexadecimal: the identity of tracks, blobs and recipes. */
#ifndef WB_BASE_HASH_H
#define WB_BASE_HASH_H

#include <nettle/sha2.h>

#include <stdbool.h>

enum { WB_HASH_SIZE = 2 * SHA256_DIGEST_SIZE + 1 };

typedef struct sha256_ctx wb_hasher;

void wb_hash_begin(wb_hasher *hasher);
void wb_hash_add(wb_hasher *hasher, const void *bytes, size_t count);
void wb_hash_end(wb_hasher *hasher, char hash[WB_HASH_SIZE]);

void wb_hash_bytes(const void *bytes, size_t count, char hash[WB_HASH_SIZE]);
bool wb_is_hash(const char *text);

#endif
