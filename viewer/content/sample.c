#include "viewer/content/sample.h"

#include <stdio.h>
#include <sys/mman.h>

#include "base/embed.h"
#include "host/system/file.h"

WB_EMBED(sample_ogg, "samples/slipstream.ogg");

static char sample_path[32];

const char *wb_sample_path(void) {
    if (sample_path[0] != '\0')
        return sample_path;
    int file = memfd_create("sample", MFD_CLOEXEC);
    if (file < 0 || !wb_write_all(file, sample_ogg, (size_t)(sample_ogg_end - sample_ogg)))
        wb_host_out_of_memory();
    snprintf(sample_path, sizeof sample_path, "/proc/self/fd/%d", file);
    return sample_path;
}

bool wb_is_sample(const char *source) {
    return sample_path[0] != '\0' && strcmp(source, sample_path) == 0;
}
