#include "host/audio/excerpt.h"

#include <sndfile.h>
#define OV_EXCLUDE_STATIC_CALLBACKS
#include <vorbis/vorbisfile.h>

#include "base/numbers.h"

enum { BLOCK_SAMPLES = 4096, LITTLE_ENDIAN_WORDS = 0, SIGNED_WORDS = 1 };

static bool copy_frames(OggVorbis_File *ogg, SNDFILE *wav, long frames, wb_error *error) {
    short block[BLOCK_SAMPLES];
    long frame_bytes = ov_info(ogg, -1)->channels * (long)sizeof *block;
    for (long left = frames * frame_bytes; left > 0;) {
        int wanted = (int)WB_MIN(left, (long)sizeof block);
        long count =
            ov_read(ogg, (char *)block, wanted, LITTLE_ENDIAN_WORDS, sizeof *block, SIGNED_WORDS, NULL);
        if (count == 0)
            return true;
        if (count < 0)
            return wb_fail_as(error, WB_ERROR_SYSTEM, "the track's audio is damaged");
        if (sf_write_raw(wav, block, count) != count)
            return wb_fail_as(error, WB_ERROR_SYSTEM, "cannot write the excerpt: %s", sf_strerror(wav));
        left -= count;
    }
    return true;
}

static bool write_from(OggVorbis_File *ogg, long long from_second, int seconds, const char *path,
                       wb_error *error) {
    const vorbis_info *stream = ov_info(ogg, -1);
    ogg_int64_t first_frame = from_second * stream->rate;
    if (first_frame >= ov_pcm_total(ogg, -1) || ov_pcm_seek(ogg, first_frame) != 0)
        return wb_fail_as(error, WB_ERROR_NOT_FOUND, "the track ends before %lld s", from_second);
    SF_INFO format = {.samplerate = (int)stream->rate,
                      .channels = stream->channels,
                      .format = SF_FORMAT_WAV | SF_FORMAT_PCM_16};
    SNDFILE *wav = sf_open(path, SFM_WRITE, &format);
    if (!wav)
        return wb_fail_as(error, WB_ERROR_SYSTEM, "cannot write the excerpt: %s", sf_strerror(NULL));
    bool ok = copy_frames(ogg, wav, seconds * stream->rate, error);
    sf_close(wav);
    return ok;
}

bool wb_write_excerpt(const char *ogg_path, long long from_second, int seconds, const char *wav_path,
                      wb_error *error) {
    OggVorbis_File ogg;
    if (ov_fopen(ogg_path, &ogg) != 0)
        return wb_fail_as(error, WB_ERROR_SYSTEM, "the track's audio cannot be opened");
    bool ok = write_from(&ogg, from_second, seconds, wav_path, error);
    ov_clear(&ogg);
    return ok;
}
