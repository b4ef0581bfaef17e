#include "base/hash.h"

#include <stdio.h>
#include <string.h>

void wb_hash_bytes(const void *bytes, size_t count, char hash[WB_HASH_SIZE]) {
    unsigned char digest[WB_DIGEST_BYTES];
    wb_host_sha256(count ? bytes : "", count, digest);
    wb_hash_of_digest(digest, hash);
}

void wb_hash_of_digest(const unsigned char digest[WB_DIGEST_BYTES], char hash[WB_HASH_SIZE]) {
    for (size_t i = 0; i < WB_DIGEST_BYTES; i++)
        snprintf(hash + 2 * i, WB_HASH_SIZE - 2 * i, "%02x", digest[i]);
}

bool wb_is_hash(const char *text) {
    return strlen(text) == WB_HASH_SIZE - 1 && strspn(text, "0123456789abcdef") == WB_HASH_SIZE - 1;
}
