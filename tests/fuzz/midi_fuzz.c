#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    wb_midi midi;
    if (wb_midi_read(bytes, size, &midi, &(wb_error){0})) {
        wb_midi_align(&midi, short_analysis());
        wb_midi_free(&midi);
    }
    return 0;
}
