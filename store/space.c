#include "store/space.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/numbers.h"
#include "host/system/errors.h"

#define RESERVE_FILE "reserve"

enum {
    /* It is freed in parts, because whatever filled the disk may take each at once. A deletion writes about a
     * tenth of one. */
    PART_BYTES = 1 << 20,
    RESERVE_BYTES = 8 * PART_BYTES,
    /* On a tiny disk the reserve is smaller, so that it takes no more than this fraction. */
    DISK_PER_RESERVE = 16,
};

static struct statvfs disk_of(const wb_store *store) {
    struct statvfs disk = {0};
    statvfs(store->folder, &disk);
    return disk;
}

static long long free_bytes_of(const wb_store *store) {
    struct statvfs disk = disk_of(store);
    fsblkcnt_t blocks = geteuid() == 0 ? disk.f_bfree : disk.f_bavail;
    return (long long)blocks * (long long)disk.f_frsize;
}

static off_t wanted_bytes(const wb_store *store) {
    struct statvfs disk = disk_of(store);
    return WB_MIN(RESERVE_BYTES, (off_t)(disk.f_blocks * disk.f_frsize / DISK_PER_RESERVE));
}

/* Returns its descriptor, locked against other threads and processes, or -1. */
static int open_reserve(const wb_store *store, int flags, off_t *size) {
    char *path = wb_format("%s/" RESERVE_FILE, store->folder);
    int file = open(path, O_RDWR | O_CLOEXEC | flags, 0600);
    free(path);
    struct stat status = {0};
    if (file >= 0 && flock(file, LOCK_EX) == 0)
        fstat(file, &status);
    *size = status.st_size;
    return file;
}

/* A child that is being started may share the descriptor for a moment, so closing alone would keep the lock.
 */
static void close_reserve(int file) {
    flock(file, LOCK_UN);
    close(file);
}

bool wb_fill_reserve(wb_store *store, wb_error *error) {
    if (!store->keeps_reserve)
        return true;
    off_t size;
    int file = open_reserve(store, O_CREAT, &size);
    if (file < 0)
        return wb_fail_system(error, "%s: cannot keep a reserve there", store->folder);
    off_t wanted = wanted_bytes(store);
    int code = size < wanted ? posix_fallocate(file, size, wanted - size) : 0;
    /* What it did get goes back, since deleting may need that very room. */
    if (code != 0 && ftruncate(file, size) != 0)
        code = errno;
    close_reserve(file);
    errno = code;
    return code == 0 || wb_fail_system(error, "%s: the reserve is in use", store->folder);
}

bool wb_store_release_reserve(wb_store *store) {
    if (store->uses_postgres)
        return false;
    off_t size;
    int file = open_reserve(store, 0, &size);
    if (file < 0)
        return false;
    bool released = size > 0 && ftruncate(file, WB_MAX(size - PART_BYTES, 0)) == 0;
    close_reserve(file);
    return released;
}

void wb_make_room_to_open(wb_store *store) {
    if (free_bytes_of(store) < PART_BYTES / 2)
        wb_store_release_reserve(store);
}

void wb_store_tend(wb_store *store) {
    store->keeps_reserve = !store->uses_postgres;
    wb_error ignored; /* the store's health shows both */
    wb_fill_reserve(store, &ignored);
    if (store->bucket)
        wb_bucket_probe(store->bucket);
}

bool wb_store_check_health(wb_store *store, wb_store_health *health, wb_error *error) {
    *health = (wb_store_health){.free_bytes = free_bytes_of(store),
                                .bucket_is_failing = store->bucket && wb_bucket_is_failing(store->bucket)};
    wb_error reserve_error;
    bool lacks_reserve = !wb_fill_reserve(store, &reserve_error) && reserve_error.kind == WB_ERROR_FULL;
    health->disk_is_full = lacks_reserve || health->free_bytes < PART_BYTES;
    return wb_database_is_read_only(store->reader, &health->records_are_read_only, error);
}
