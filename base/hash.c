#include "base/hash.h"

#include <nettle/base16.h>
#include <string.h>

void wb_hash_begin(wb_hasher *hasher) {
    sha256_init(hasher);
}

void wb_hash_add(wb_hasher *hasher, const void *bytes, size_t count) {
    if (count)
        sha256_update(hasher, count, bytes);
}

void wb_hash_end(wb_hasher *hasher, char hash[WB_HASH_SIZE]) {
    uint8_t digest[SHA256_DIGEST_SIZE];
    sha256_digest(hasher, sizeof digest, digest);
    base16_encode_update(hash, sizeof digest, digest);
    hash[WB_HASH_SIZE - 1] = '\0';
}

void wb_hash_bytes(const void *bytes, size_t count, char hash[WB_HASH_SIZE]) {
    wb_hasher hasher;
    wb_hash_begin(&hasher);
    wb_hash_add(&hasher, bytes, count);
    wb_hash_end(&hasher, hash);
}

bool wb_is_hash(const char *text) {
    return strlen(text) == WB_HASH_SIZE - 1 && strspn(text, "0123456789abcdef") == WB_HASH_SIZE - 1;
}
