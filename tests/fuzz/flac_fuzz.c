/* Fuzzes the way in which a FLAC is followed from block to block and from link to link. */
#include <sys/mman.h>
#include <unistd.h>

#include "host/audio/decode/decoder.h"
#include "host/system/file.h"
#include "tests/fuzz/fuzz.h"

enum { MOST_BLOCKS = 200 }; /* a few bytes can hold hours of silence */

static void read_blocks(const wb_container *container) {
    static float frames[WB_DECODER_BLOCK_FRAMES * WB_MOST_CHANNELS];
    wb_error error;
    wb_decoder *decoder = wb_open_flac(container, &error);
    if (!decoder)
        return;
    for (int block = 0; block < MOST_BLOCKS; block++)
        if (decoder->read(decoder, frames) == 0)
            break;
    decoder->close(decoder);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    int descriptor = memfd_create("audio", 0);
    wb_write_all(descriptor, bytes, size);
    wb_file_slice file = {.descriptor = descriptor, .length = (int64_t)size};
    wb_container container;
    wb_error error;
    if (wb_identify_container(file, &container, &error) && container.decoder == WB_DECODER_FLAC)
        read_blocks(&container);
    close(descriptor);
    return 0;
}
