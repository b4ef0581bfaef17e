/* Fuzzes the readers of tags. Whatever they find must be fit for an analysis to hold. */
#include <sys/mman.h>

#include "host/audio/decode/tags/ffmetadata.h"
#include "host/audio/decode/tags/opus_comments.h"
#include "host/audio/decode/tags/other_tags.h"
#include "host/system/file.h"
#include "tests/fuzz/fuzz.h"

#define TRACK_SECONDS 60.00007 /* between two times that an analysis can hold */

static void check_settled(const wb_file_tags *found) {
    wb_tags tags = wb_settle_tags(found, TRACK_SECONDS);
    json_t *artist = json_string(tags.artist);
    if (!artist)
        report_finding("the artist is not UTF-8");
    json_decref(artist);
    bool bpm_fits = tags.bpm >= WB_LOWEST_BPM && tags.bpm <= WB_HIGHEST_BPM;
    if (tags.bpm != 0 && !bpm_fits)
        report_finding("the tempo is out of range");
    bool loop_fits =
        tags.loop_start >= 0 && tags.loop_start < tags.loop_end && tags.loop_end <= TRACK_SECONDS;
    if ((tags.loop_start != 0 || tags.loop_end != 0) && !loop_fits)
        report_finding("the loop is not within the track");
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    int descriptor = memfd_create("audio", 0);
    wb_write_all(descriptor, bytes, size);
    wb_file_tags tags = {.frame_rate = 44100};
    wb_offer_other_tags(&tags, (wb_file_slice){.descriptor = descriptor, .length = (int64_t)size});
    /* An Ogg page has a checksum, which a fuzzer cannot meet, so the packet is given bare too. */
    wb_offer_opus_packet(&tags, (wb_bytes){(const char *)bytes, size});
    FILE *listing = wb_must(fdopen(descriptor, "r"));
    fseek(listing, 0, SEEK_SET);
    wb_offer_ffmetadata(&tags, listing);
    fclose(listing);
    check_settled(&tags);
    return 0;
}
