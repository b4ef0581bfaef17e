#include "host/system/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host/system/hasher.h"

enum {
    BLOCK_BYTES = 1 << 16, /* a read: large enough to make system calls few, and small enough for a stack */
    MEBIBYTE = 1 << 20,
};

#define PERMISSION_BITS (S_IRWXU | S_IRWXG | S_IRWXO)

/* As read(), but it carries on after a signal. */
static ssize_t read_block(int descriptor, char block[BLOCK_BYTES]) {
    for (;;) {
        ssize_t count = read(descriptor, block, BLOCK_BYTES);
        if (count >= 0 || errno != EINTR)
            return count;
    }
}

/* It goes by what it reads and not by the file's size, so that a pipe works too. */
static bool read_to_end(int descriptor, const char *path, size_t limit, wb_buffer *bytes, wb_error *error) {
    char block[BLOCK_BYTES];
    for (;;) {
        ssize_t count = read_block(descriptor, block);
        if (count < 0)
            return wb_fail_system(error, "%s: cannot read it", path);
        wb_append(bytes, block, (size_t)count); /* even at the end, so that an empty file is an empty text */
        if (bytes->count > limit)
            return wb_fail_as(error, WB_ERROR_LIMIT, "%s: is larger than the limit of %zu MiB", path,
                              limit / MEBIBYTE);
        if (count == 0)
            return true;
    }
}

bool wb_read_file(const char *path, size_t limit, wb_buffer *bytes, wb_error *error) {
    *bytes = (wb_buffer){0};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return wb_fail_system(error, "%s: cannot open it", path);
    bool ok = read_to_end(descriptor, path, limit, bytes, error);
    close(descriptor);
    if (!ok)
        WB_CLEAR(bytes);
    return ok;
}

static bool hash_to_end(int descriptor, const char *path, char hash[WB_HASH_SIZE], wb_error *error) {
    wb_hasher hasher;
    wb_hash_begin(&hasher);
    char block[BLOCK_BYTES];
    for (;;) {
        ssize_t count = read_block(descriptor, block);
        if (count < 0)
            return wb_fail_system(error, "%s: cannot read it", path);
        if (count == 0)
            break;
        wb_hash_add(&hasher, block, (size_t)count);
    }
    wb_hash_end(&hasher, hash);
    return true;
}

bool wb_write_scratch_file(const char *path, const void *bytes, size_t count, wb_error *error) {
    FILE *file = fopen(path, "wbe");
    if (!file)
        return wb_fail_system(error, "%s: cannot write it", path);
    bool written = fwrite(bytes, 1, count, file) == count;
    bool closed = fclose(file) == 0;
    if (!written || !closed)
        return wb_fail_system(error, "%s: cannot write it", path);
    return true;
}

/* Leaves errno set on failure. */
static bool send_bytes(int source, int target, int64_t count) {
    while (count > 0) {
        ssize_t sent = sendfile(target, source, NULL, (size_t)count);
        if (sent == 0)
            errno = ENODATA;
        if (sent <= 0)
            return false;
        count -= sent;
    }
    return true;
}

bool wb_copy_file_start(const char *from, int64_t count, const char *to, wb_error *error) {
    int source = open(from, O_RDONLY | O_CLOEXEC);
    if (source < 0)
        return wb_fail_system(error, "%s: cannot open it", from);
    int target = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    bool ok = target >= 0 && send_bytes(source, target, count);
    if (!ok)
        wb_error_set_system(error, "%s: cannot write it", to);
    if (target >= 0)
        close(target);
    close(source);
    return ok;
}

bool wb_hash_file(const char *path, char hash[WB_HASH_SIZE], wb_error *error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return wb_fail_system(error, "%s: cannot open it", path);
    bool ok = hash_to_end(descriptor, path, hash, error);
    close(descriptor);
    return ok;
}

bool wb_write_all(int descriptor, const void *bytes, size_t count) {
    size_t done = 0;
    while (done < count) {
        ssize_t written = write(descriptor, (const char *)bytes + done, count - done);
        if (written < 0 && errno != EINTR)
            return false;
        if (written > 0)
            done += (size_t)written;
    }
    return true;
}

static bool write_in_place(const char *path, const void *bytes, size_t count, wb_error *error) {
    int descriptor = open(path, O_WRONLY | O_CLOEXEC);
    if (descriptor < 0)
        return wb_fail_system(error, "%s: cannot write it", path);
    bool ok = wb_write_all(descriptor, bytes, count);
    if (!ok)
        wb_error_set_system(error, "%s: cannot write it", path);
    close(descriptor);
    return ok;
}

bool wb_write_standard_output(const void *bytes, size_t count, wb_error *error) {
    if (!wb_write_all(STDOUT_FILENO, bytes, count))
        return wb_fail_system(error, "standard output cannot be written");
    return true;
}

/* A name beside `target` that no other process or thread is using. The caller frees it. */
static char *temporary_path_beside(const char *target) {
    static atomic_uint next_serial;
    unsigned serial = atomic_fetch_add(&next_serial, 1);
    char name[64];
    snprintf(name, sizeof name, ".warpbeat-%d-%u.part", (int)getpid(), serial);
    return wb_path_beside(target, name);
}

/* `replaced` is the file whose permissions it takes, or NULL. Leaves errno set on failure. */
static bool write_durably(int descriptor, const struct stat *replaced, const void *bytes, size_t count) {
    if (replaced && fchmod(descriptor, replaced->st_mode & PERMISSION_BITS) != 0)
        return false;
    if (!wb_write_all(descriptor, bytes, count))
        return false;
    return fdatasync(descriptor) == 0;
}

/* The bytes reach the disk under a temporary name, and one rename then gives them the real one. */
bool wb_write_file(const char *path, const void *bytes, size_t count, wb_error *error) {
    struct stat status;
    const struct stat *replaced = stat(path, &status) == 0 ? &status : NULL;
    if (replaced && !S_ISREG(replaced->st_mode))
        return write_in_place(path, bytes, count, error);

    char *resolved = realpath(path, NULL); /* a link keeps pointing at its file */
    const char *target = resolved ? resolved : path;
    char *temporary = temporary_path_beside(target);
    int descriptor = open(temporary, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666);
    bool ok = descriptor >= 0;
    if (ok)
        ok = write_durably(descriptor, replaced, bytes, count);
    if (ok)
        ok = rename(temporary, target) == 0;
    if (!ok) {
        wb_error_set_system(error, "%s: cannot write it", path);
        unlink(temporary);
    }
    if (descriptor >= 0)
        close(descriptor);
    free(temporary);
    free(resolved);
    return ok;
}
