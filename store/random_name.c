#include "store/random_name.h"

#include <stdlib.h>
#include <sys/random.h>

void wb_random_name(char name[WB_HASH_SIZE]) {
    char noise[WB_DIGEST_BYTES];
    ssize_t count = getrandom(noise, sizeof noise, 0);
    if (count != sizeof noise)
        abort(); /* at this size it fails only on a kernel that has no such call */
    wb_hash_bytes(noise, sizeof noise, name);
}
