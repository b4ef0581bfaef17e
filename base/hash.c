#include "base/hash.h"

#include <fcntl.h>
#include <nettle/base16.h>
#include <string.h>
#include <unistd.h>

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

bool wb_hash_file(const char *path, char hash[WB_HASH_SIZE], wb_error *error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return wb_fail_system(error, "%s: cannot open it", path);
    wb_hasher hasher;
    wb_hash_begin(&hasher);
    char block[1 << 16];
    ssize_t count;
    while ((count = read(descriptor, block, sizeof block)) > 0)
        wb_hash_add(&hasher, block, (size_t)count);
    bool ok = count == 0 || wb_fail_system(error, "%s: cannot read it", path);
    close(descriptor);
    wb_hash_end(&hasher, hash);
    return ok;
}

bool wb_is_hash(const char *text) {
    return strlen(text) == WB_HASH_SIZE - 1 && strspn(text, "0123456789abcdef") == WB_HASH_SIZE - 1;
}
