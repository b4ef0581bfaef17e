#include "host/audio/decode/sniff.h"

#include <string.h>

#include "base/memory.h"
#include "base/numbers.h"

enum {
    ID3V1_SIZE = 128,
    OGG_HEADER_SIZE = 27,
    OGG_LARGEST_PAGE = 65307,
    OGG_BEGINS = 2,
    OGG_ENDS = 4,
    MOST_JUNK = 1 << 18, /* bytes searched for a first MPEG frame */
    FRAMES_AS_PROOF = 6, /* in a row; chance alone never gives that many */
    MOST_CHUNKS = 1000,
    WAVE_MPEG = 0x50,
    WAVE_MP3 = 0x55,
};

#define BYTES(text) text, sizeof(text) - 1

static const struct {
    int offset;
    const char *magic;
    size_t magic_size;
    const char *name, *demuxer;
    wb_decoder decoder;
} signatures[] = {
    {0, BYTES("fLaC"), "FLAC", "flac", WB_DECODER_SNDFILE},
    {8, BYTES("WAVE"), "WAV", "wav", WB_DECODER_SNDFILE},
    {8, BYTES("AIFF"), "AIFF", "aiff", WB_DECODER_SNDFILE},
    {8, BYTES("AIFC"), "AIFF", "aiff", WB_DECODER_SNDFILE},
    {0, BYTES("riff\x2e\x91"), "Wave64", "w64", WB_DECODER_SNDFILE},
    {0, BYTES("caff\0\1"), "CAF", "caf", WB_DECODER_SNDFILE},
    {0, BYTES(".snd\0\0"), "AU", "au", WB_DECODER_SNDFILE},
    {0, BYTES("OggS"), "Ogg", "ogg", WB_DECODER_FFMPEG},
    {4, BYTES("ftyp"), "MP4/M4A", "mov", WB_DECODER_FFMPEG},
    {4, BYTES("moov"), "QuickTime", "mov", WB_DECODER_FFMPEG},
    {0, BYTES("\x1a\x45\xdf\xa3"), "WebM/Matroska", "matroska", WB_DECODER_FFMPEG},
    {0, BYTES("\x30\x26\xb2\x75"), "WMA", "asf", WB_DECODER_FFMPEG},
    {8, BYTES("AVI "), "AVI", "avi", WB_DECODER_FFMPEG},
    {0, BYTES("FLV\1"), "FLV", "flv", WB_DECODER_FFMPEG},
    {0, BYTES("wvpk"), "WavPack", "wv", WB_DECODER_FFMPEG},
    {0, BYTES("MAC "), "Monkey's Audio", "ape", WB_DECODER_FFMPEG},
    {0, BYTES("TTA1"), "True Audio", "tta", WB_DECODER_FFMPEG},
    {0, BYTES("MPCK"), "Musepack", "mpc8", WB_DECODER_FFMPEG},
    {0, BYTES("#!AMR"), "AMR", "amr", WB_DECODER_FFMPEG},
    {0, BYTES("\x0b\x77"), "AC-3", "ac3", WB_DECODER_FFMPEG},
    {0, BYTES("\xff\xf1"), "AAC", "aac", WB_DECODER_FFMPEG},
    {0, BYTES("\xff\xf9"), "AAC", "aac", WB_DECODER_FFMPEG},
};

static void strip_tags(wb_window *window) {
    uint8_t header[32];
    while (wb_window_read_at(window, 0, header, 10) == 10 && !memcmp(header, "ID3", 3)) {
        int64_t size = 0, footer = header[5] & 0x10U ? 10 : 0;
        for (int i = 6; i < 10; i++)
            size = size * 128 + (header[i] & 0x7fU);
        wb_window_skip(window, 10 + size + footer);
    }
    if (wb_window_has(window, window->length - ID3V1_SIZE, BYTES("TAG")))
        window->length -= ID3V1_SIZE;
    if (wb_window_read_at(window, window->length - 32, header, 32) == 32 && !memcmp(header, "APETAGEX", 8)) {
        int64_t size = (int64_t)wb_little_32(header + 12) + (header[23] & 0x80U ? 32 : 0);
        window->length -= WB_MIN(size, window->length);
    }
}

/* The size of the MPEG audio frame with this header, or 0 if it is none. */
static size_t mpeg_frame_size(const uint8_t *header) {
    static const short kilobits[2][3][15] = {
        {{0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320},
         {0, 32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384},
         {0, 32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 352, 384, 416, 448}},
        {{0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160},
         {0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160},
         {0, 32, 48, 56, 64, 80, 96, 112, 128, 144, 160, 176, 192, 224, 256}}};
    static const int rates[] = {44100, 48000, 32000};
    uint32_t bits = wb_big_32(header);
    unsigned version = bits >> 19U & 3U, layer = bits >> 17U & 3U; /* 3 is MPEG-1; 1 is layer III */
    unsigned bit_rate = bits >> 12U & 15U, sample_rate = bits >> 10U & 3U, padding = bits >> 9U & 1U;
    if (bits >> 21U != 0x7ff || version == 1 || !layer || !bit_rate || bit_rate == 15 || sample_rate == 3)
        return 0;
    size_t rate = (size_t)rates[sample_rate] / (version == 3 ? 1 : version == 2 ? 2 : 4);
    size_t per_second = (size_t)kilobits[version != 3][layer - 1][bit_rate] * 1000;
    if (layer == 3)
        return (12 * per_second / rate + padding) * 4;
    return (layer == 1 && version != 3 ? 72 : 144) * per_second / rate + padding;
}

/* libmpg123 makes noise out of any bytes, so it gets only what shows a run of frames. */
static bool holds_mpeg_frames(const wb_window *window) {
    uint8_t *bytes = WB_NEW(uint8_t, MOST_JUNK);
    size_t size = wb_window_read_at(window, 0, bytes, MOST_JUNK);
    bool found = false;
    for (size_t start = 0; !found && start + 4 <= size; start++) {
        size_t at = start, frames = 0, step;
        while (frames < FRAMES_AS_PROOF && at + 4 <= size && bytes[at + 1] == bytes[start + 1] &&
               (step = mpeg_frame_size(bytes + at)))
            at += step, frames++;
        found = frames == FRAMES_AS_PROOF || (!start && frames > 1 && at + 4 > size);
    }
    free(bytes);
    return found;
}

/* The size of the Ogg page at the offset, or 0 if there is none. */
static int64_t ogg_page(const wb_window *window, int64_t offset, unsigned *flags, int64_t *body) {
    uint8_t header[OGG_HEADER_SIZE + 255];
    size_t got = wb_window_read_at(window, offset, header, sizeof header);
    if (got < OGG_HEADER_SIZE || memcmp(header, "OggS", 4) != 0 || got < OGG_HEADER_SIZE + (size_t)header[26])
        return 0;
    int64_t size = OGG_HEADER_SIZE + header[26];
    *flags = header[5];
    *body = offset + size;
    for (int i = 0; i < header[26]; i++)
        size += header[OGG_HEADER_SIZE + i];
    return size;
}

int64_t wb_ogg_link_length(const wb_window *window) {
    unsigned flags = 0;
    bool past_headers = false;
    for (int64_t at = 0, size, body; (size = ogg_page(window, at, &flags, &body)); at += size) {
        if (past_headers && flags & OGG_BEGINS)
            return at;
        past_headers |= !(flags & OGG_BEGINS);
    }
    return window->length;
}

static bool ogg_is_cut_short(const wb_window *window) {
    uint8_t *tail = WB_NEW(uint8_t, OGG_LARGEST_PAGE);
    int64_t start = WB_MAX(0, window->length - OGG_LARGEST_PAGE), body;
    size_t at = wb_window_read_at(window, start, tail, OGG_LARGEST_PAGE);
    while (at >= 5 && memcmp(tail + at - 5, "OggS", 5) != 0)
        at--;
    free(tail);
    unsigned flags = 0;
    int64_t page = start + (int64_t)at - 5, size = at >= 5 ? ogg_page(window, page, &flags, &body) : 0;
    return !(flags & OGG_ENDS) || page + size > window->length;
}

static void inspect_ogg(wb_form *form) {
    unsigned flags = 0;
    form->is_ogg = true;
    form->cut_short = ogg_is_cut_short(&form->window);
    for (int64_t at = 0, size, body;
         (size = ogg_page(&form->window, at, &flags, &body)) && flags & OGG_BEGINS; at += size) {
        if (wb_window_has(&form->window, body, BYTES("\1vorbis")))
            form->name = "Ogg Vorbis", form->decoder = WB_DECODER_VORBIS;
        else if (wb_window_has(&form->window, body, BYTES("OpusHead")))
            form->name = "Opus", form->decoder = WB_DECODER_SNDFILE;
        else if (wb_window_has(&form->window, body, BYTES("\177FLAC")))
            form->name = "FLAC in Ogg";
        if (form->decoder != WB_DECODER_FFMPEG)
            return;
    }
}

/* Whether a chunk's name and a size that fits are at the offset. */
static bool chunk_follows(const wb_window *window, int64_t offset) {
    uint8_t header[9] = {0};
    return wb_window_read_at(window, offset, header, 8) == 8 && header[0] >= 'A' && header[0] <= 'z' &&
           header[1] >= 'A' && header[1] <= 'z' && offset + 8 + wb_little_32(header + 4) <= window->length;
}

/* Walks the chunks of a WAV or an AIFF to the one with the sound. */
static void inspect_chunks(wb_form *form, bool big_endian) {
    const uint32_t unknown_size = 0x7fff0000; /* what programs that write to a pipe put, or more */
    wb_window *window = &form->window;
    uint8_t header[24] = {0};
    unsigned codec = 0;
    int64_t at = 12, long_size = 0;
    for (int chunks = 0; chunks < MOST_CHUNKS && wb_window_read_at(window, at, header, 24) >= 8; chunks++) {
        int64_t size = big_endian ? wb_big_32(header + 4) : wb_little_32(header + 4),
                left = window->length - at - 8;
        if (!memcmp(header, "fmt ", 4))
            codec = wb_little_32(header + 8) & 0xffffU;
        if (!memcmp(header, "ds64", 4))
            long_size = wb_little_32(header + 16);
        if (!memcmp(header, "data", 4) || !memcmp(header, "SSND", 4)) {
            form->cut_short = size < unknown_size ? size > left : long_size > left;
            if (codec == WAVE_MP3 || codec == WAVE_MPEG) {
                wb_window_skip(window, at + 8);
                form->name = "MP3", form->decoder = WB_DECODER_MP3;
            } else if (!size && !big_endian && !chunk_follows(window, at + 8)) {
                window->patch_at = at + 4; /* a recorder stopped before it wrote the size */
                window->patch = (uint32_t)WB_MIN(left, UINT32_MAX);
            }
            return;
        }
        at += 8 + size + size % 2;
    }
}

bool wb_sniff(wb_window file, wb_form *form, wb_error *error) {
    *form = (wb_form){.window = file};
    strip_tags(&form->window);
    for (size_t i = 0; i < WB_COUNT(signatures); i++) {
        if (!wb_window_has(&form->window, signatures[i].offset, signatures[i].magic,
                           signatures[i].magic_size))
            continue;
        form->name = signatures[i].name;
        form->demuxer = signatures[i].demuxer;
        form->decoder = signatures[i].decoder;
        if (!strcmp(form->demuxer, "ogg"))
            inspect_ogg(form);
        else if (!strcmp(form->demuxer, "wav") || !strcmp(form->demuxer, "aiff")) {
            form->window.length = file.length - form->window.start; /* "TAG" can occur among samples */
            inspect_chunks(form, wb_window_has(&form->window, 0, BYTES("FORM")) ||
                                     wb_window_has(&form->window, 0, BYTES("RIFX")));
        }
        return true;
    }
    if (wb_window_has(&form->window, 0, BYTES("MThd")))
        return wb_fail(error, "is a MIDI file, which holds notes but no sound; render it to audio first");
    if (!holds_mpeg_frames(&form->window))
        return wb_fail(error,
                       "is not audio in any form that Warpbeat knows; use WAV, AIFF, FLAC, Ogg, Opus or MP3");
    /* libmpg123 reads the tags itself. */
    *form = (wb_form){.name = "MP3", .demuxer = "mp3", .decoder = WB_DECODER_MP3, .window = file};
    return true;
}
