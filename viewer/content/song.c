#include "viewer/content/song.h"

#include <unistd.h>

#include "base/numbers.h"
#include "host/net/fetch.h"
#include "host/system/file.h"
#include "viewer/content/cover.h"

enum {
    LEVELS = UINT8_MAX + 1,
    FRAME_STRIDE = 5,         /* a tenth of a second; the frames between add little to a histogram */
    LOUD_FRAMES_ONE_IN = 100, /* a band's loud level is its 99th percentile */
    /* But it is at most this many levels (35 dB) under the ceiling, so that an empty band stays dark. */
    DEEPEST_LOUD_LEVEL = 70,
    SMOOTHING_BANDS = 12, /* on each side, so that a held note still stands out from its neighbours */
};

typedef struct {
    size_t counts[LEVELS];
} level_histogram;

wb_song *wb_song_create(const char *source) {
    wb_song *song = WB_NEW(wb_song, 1);
    song->source = wb_copy_text(source);
    if (wb_is_url(source))
        song->path = wb_temporary_name();
    else
        song->path = wb_copy_text(source);
    return song;
}

void wb_song_destroy(wb_song *song) {
    wb_song_meters_destroy(song->meters);
    wb_pcm_cache_close(song->samples);
    wb_loaded_track_free(&song->track);
    if (wb_is_url(song->source))
        unlink(song->path);
    free(song->cover.pixels);
    free(song->source);
    free(song->path);
    free(song);
}

/* The highest level that more than `loud_frames` of the frames reach, or else `lowest`. */
static int find_loud_level(const level_histogram *histogram, size_t loud_frames, int lowest) {
    size_t frames_reaching = 0;
    for (int level = LEVELS - 1; level > lowest; level--) {
        frames_reaching += histogram->counts[level];
        if (frames_reaching > loud_frames)
            return level;
    }
    return lowest;
}

/* Each band is judged against the loud moments of the bands around it, so that treble shows as well as
 * bass. */
static void measure_loud_levels(wb_song *song) {
    const wb_spectrum *spectrum = wb_song_spectrum(song);
    level_histogram *histograms = WB_NEW(level_histogram, WB_SPECTRUM_BANDS);
    for (size_t frame = 0; frame < spectrum->count; frame += FRAME_STRIDE)
        for (int band = 0; band < WB_SPECTRUM_BANDS; band++)
            histograms[band].counts[spectrum->items[frame].levels[band]]++;

    size_t loud_frames = spectrum->count / FRAME_STRIDE / LOUD_FRAMES_ONE_IN;
    int lowest = WB_MAX(song->ceiling - DEEPEST_LOUD_LEVEL, 0);
    int unsmoothed[WB_SPECTRUM_BANDS];
    for (int band = 0; band < WB_SPECTRUM_BANDS; band++)
        unsmoothed[band] = find_loud_level(&histograms[band], loud_frames, lowest);
    free(histograms);

    for (int band = 0; band < WB_SPECTRUM_BANDS; band++) {
        for (int offset = -SMOOTHING_BANDS; offset <= SMOOTHING_BANDS; offset++) {
            int neighbour = WB_MIN(WB_MAX(band + offset, 0), WB_SPECTRUM_BANDS - 1);
            song->loud_levels[band] += (float)unsmoothed[neighbour] / (2 * SMOOTHING_BANDS + 1);
        }
    }
}

bool wb_song_load(wb_song *song, const wb_request *flags, const char *cover_path, bool with_sound,
                  wb_error *error) {
    if (cover_path && !wb_read_cover_file(cover_path, &song->cover, error))
        return false;
    wb_request request = *flags;
    request.listening.audio.name = song->source;
    if (!wb_load_track(song->path, &request, &song->track, error))
        return false;
    if (song->track.saved)
        return wb_fail(error, "%s: the viewer needs the audio; give the track, and a level file with --level",
                       song->source);

    if (!cover_path)
        song->cover = wb_read_embedded_cover(song->path);
    song->ceiling = wb_spectrum_ceiling(wb_song_spectrum(song), 1);
    measure_loud_levels(song);
    song->meters = wb_song_meters_create(song->path, &request.listening.audio);
    if (!with_sound)
        return true;
    double seconds = song->track.features.track.duration;
    song->samples = wb_pcm_cache_open(song->path, request.listening.audio, seconds, error);
    return song->samples != NULL;
}
