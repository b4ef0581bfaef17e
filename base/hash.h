/* SHA-256 as lower-case hexadecimal: the identity of tracks, blobs and recipes. */
#ifndef WB_BASE_HASH_H
#define WB_BASE_HASH_H

#include <stdbool.h>

#include "base/host.h"

enum { WB_HASH_SIZE = 2 * WB_DIGEST_BYTES + 1 };

void wb_hash_bytes(const void *bytes, size_t count, char hash[WB_HASH_SIZE]);
void wb_hash_of_digest(const unsigned char digest[WB_DIGEST_BYTES], char hash[WB_HASH_SIZE]);
bool wb_is_hash(const char *text);

#endif
