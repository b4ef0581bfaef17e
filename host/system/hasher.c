/* SHA-256 by Nettle, for Warpbeat's own programs and for the core in them. */
#include "host/system/hasher.h"

void wb_hash_begin(wb_hasher *hasher) {
    sha256_init(hasher);
}

void wb_hash_add(wb_hasher *hasher, const void *bytes, size_t count) {
    if (count)
        sha256_update(hasher, count, bytes);
}

void wb_hash_end(wb_hasher *hasher, char hash[WB_HASH_SIZE]) {
    uint8_t digest[WB_DIGEST_BYTES];
    sha256_digest(hasher, sizeof digest, digest);
    wb_hash_of_digest(digest, hash);
}

void wb_host_sha256(const void *bytes, size_t count, unsigned char digest[WB_DIGEST_BYTES]) {
    wb_hasher hasher;
    wb_hash_begin(&hasher);
    wb_hash_add(&hasher, bytes, count);
    sha256_digest(&hasher, WB_DIGEST_BYTES, digest);
}
