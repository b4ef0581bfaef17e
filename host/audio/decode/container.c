/* Tags are cut away first, since taggers put them around any kind of file. What is left is matched against
 * each container's signature, then each tracker's, and failing that, searched for MP3 frames. */
#include "host/audio/decode/container.h"

#include <string.h>

#include "base/memory.h"
#include "base/numbers.h"
#include "host/audio/decode/modules.h"
#include "host/audio/decode/mpeg_frames.h"
#include "host/audio/decode/ogg_pages.h"
#include "host/audio/decode/riff.h"
#include "host/audio/decode/tags/ape.h"
#include "host/audio/decode/tags/id3.h"

typedef struct {
    int offset;
    const char *magic;
    size_t magic_size;
    const char *name;
    const char *demuxer;
    wb_decoder_kind decoder;
} container_signature;

static const container_signature signatures[] = {
    {0, WB_LITERAL_BYTES("fLaC"), "FLAC", "flac", WB_DECODER_FLAC},
    {8, WB_LITERAL_BYTES("WAVE"), "WAV", "wav", WB_DECODER_SNDFILE},
    {8, WB_LITERAL_BYTES("AIFF"), "AIFF", "aiff", WB_DECODER_SNDFILE},
    {8, WB_LITERAL_BYTES("AIFC"), "AIFF", "aiff", WB_DECODER_SNDFILE},
    {0, WB_LITERAL_BYTES("riff\x2e\x91"), "Wave64", "w64", WB_DECODER_SNDFILE},
    {0, WB_LITERAL_BYTES("caff\0\1"), "CAF", "caf", WB_DECODER_SNDFILE},
    {0, WB_LITERAL_BYTES(".snd\0\0"), "AU", "au", WB_DECODER_SNDFILE},
    {0, WB_LITERAL_BYTES("OggS"), "Ogg", "ogg", WB_DECODER_FFMPEG},
    {4, WB_LITERAL_BYTES("ftyp"), "MP4/M4A", "mov", WB_DECODER_FFMPEG},
    {4, WB_LITERAL_BYTES("moov"), "QuickTime", "mov", WB_DECODER_FFMPEG},
    {0, WB_LITERAL_BYTES("\x1a\x45\xdf\xa3"), "WebM/Matroska", "matroska", WB_DECODER_FFMPEG},
    {0, WB_LITERAL_BYTES("\x30\x26\xb2\x75"), "WMA", "asf", WB_DECODER_FFMPEG},
    {8, WB_LITERAL_BYTES("AVI "), "AVI", "avi", WB_DECODER_FFMPEG},
    {0, WB_LITERAL_BYTES("FLV\1"), "FLV", "flv", WB_DECODER_FFMPEG},
    {0, WB_LITERAL_BYTES("wvpk"), "WavPack", "wv", WB_DECODER_FFMPEG},
    {0, WB_LITERAL_BYTES("MAC "), "Monkey's Audio", "ape", WB_DECODER_FFMPEG},
    {0, WB_LITERAL_BYTES("TTA1"), "True Audio", "tta", WB_DECODER_FFMPEG},
    {0, WB_LITERAL_BYTES("MPCK"), "Musepack", "mpc8", WB_DECODER_FFMPEG},
    {0, WB_LITERAL_BYTES("#!AMR"), "AMR", "amr", WB_DECODER_FFMPEG},
    {0, WB_LITERAL_BYTES("\x0b\x77"), "AC-3", "ac3", WB_DECODER_FFMPEG},
    {0, WB_LITERAL_BYTES("\xff\xf1"), "AAC", "aac", WB_DECODER_FFMPEG},
    {0, WB_LITERAL_BYTES("\xff\xf9"), "AAC", "aac", WB_DECODER_FFMPEG},
};

static void strip_tags(wb_file_slice *slice) {
    wb_skip_id3v2_tags(slice);
    slice->length -= wb_id3v1_size(slice);
    int64_t ape_size = wb_ape_tag_size(slice);
    slice->length -= WB_MIN(ape_size, slice->length);
}

static const container_signature *find_signature(const wb_file_slice *slice) {
    for (size_t i = 0; i < WB_COUNT(signatures); i++)
        if (wb_slice_has(slice, signatures[i].offset, signatures[i].magic, signatures[i].magic_size))
            return &signatures[i];
    return NULL;
}

static void look_inside(wb_container *container, int64_t file_length) {
    if (strcmp(container->demuxer, "ogg") == 0) {
        wb_inspect_ogg(container);
    } else if (strcmp(container->demuxer, "wav") == 0 || strcmp(container->demuxer, "aiff") == 0) {
        /* What looked like a tag at the end may be samples, so it is given back. */
        container->slice.length = file_length - container->slice.start;
        wb_inspect_riff(container);
    }
}

bool wb_identify_container(wb_file_slice file, wb_container *container, wb_error *error) {
    *container = (wb_container){.slice = file};
    strip_tags(&container->slice);
    const container_signature *signature = find_signature(&container->slice);
    if (signature) {
        container->name = signature->name;
        container->demuxer = signature->demuxer;
        container->decoder = signature->decoder;
        look_inside(container, file.length);
        return true;
    }
    if (wb_is_tracker_module(&container->slice)) {
        container->name = "a tracker module";
        container->demuxer = "libopenmpt";
        container->decoder = WB_DECODER_FFMPEG;
        return true;
    }
    if (wb_slice_has(&container->slice, 0, WB_LITERAL_BYTES("MThd")))
        return wb_fail(error, "is a MIDI file, which holds notes but no sound; render it to audio first");
    if (!wb_holds_mpeg_frames(&container->slice))
        return wb_fail(error,
                       "is not audio in any form that Warpbeat knows; use WAV, AIFF, FLAC, Ogg, Opus or MP3");
    /* libmpg123 reads the tags itself, so it gets the whole file. */
    *container = (wb_container){.name = "MP3", .demuxer = "mp3", .decoder = WB_DECODER_MP3, .slice = file};
    return true;
}
