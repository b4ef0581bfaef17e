/* The hash that base/host.h asks of its host, done by libmd. */
#include <sha2.h>

#include "base/host.h"

void wb_host_sha256(const void *bytes, size_t count, unsigned char digest[WB_DIGEST_BYTES]) {
    SHA2_CTX hasher;
    SHA256Init(&hasher);
    SHA256Update(&hasher, bytes, count);
    SHA256Final(digest, &hasher);
}
