#include "store/handle.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

int wb_take_lock_file(const wb_store *store, const char *name, int operation) {
    char *path = wb_format("%s/%s", store->folder, name);
    int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    free(path);
    if (descriptor >= 0 && flock(descriptor, operation) != 0) {
        close(descriptor);
        return -1;
    }
    return descriptor;
}

void wb_release_lock_file(int descriptor) {
    if (descriptor >= 0)
        close(descriptor);
}
