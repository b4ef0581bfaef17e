#include "viewer/content/hearing.h"

#include "base/numbers.h"
#include "host/system/file_stamp.h"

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

const wb_hearing wb_no_hearing = {.track.features.ceiling = UINT8_MAX};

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
static void measure_loud_levels(wb_hearing *hearing) {
    const wb_spectrum *spectrum = &hearing->track.features.spectrum;
    level_histogram *histograms = WB_NEW(level_histogram, WB_SPECTRUM_BANDS);
    for (size_t frame = 0; frame < spectrum->count; frame += FRAME_STRIDE)
        for (int band = 0; band < WB_SPECTRUM_BANDS; band++)
            histograms[band].counts[spectrum->items[frame].levels[band]]++;

    size_t loud_frames = spectrum->count / FRAME_STRIDE / LOUD_FRAMES_ONE_IN;
    int lowest = WB_MAX(hearing->track.features.ceiling - DEEPEST_LOUD_LEVEL, 0);
    int unsmoothed[WB_SPECTRUM_BANDS];
    for (int band = 0; band < WB_SPECTRUM_BANDS; band++)
        unsmoothed[band] = find_loud_level(&histograms[band], loud_frames, lowest);
    free(histograms);

    for (int band = 0; band < WB_SPECTRUM_BANDS; band++) {
        for (int offset = -SMOOTHING_BANDS; offset <= SMOOTHING_BANDS; offset++) {
            int neighbour = WB_MIN(WB_MAX(band + offset, 0), WB_SPECTRUM_BANDS - 1);
            hearing->loud_levels[band] += (float)unsmoothed[neighbour] / (2 * SMOOTHING_BANDS + 1);
        }
    }
}

wb_hearing *wb_hear(const char *path, const wb_listen_options *options, wb_error *error) {
    wb_hearing *hearing = WB_NEW(wb_hearing, 1);
    hearing->track.path = options->audio.name;
    hearing->file_stamp = wb_stamp_file(path);
    if (!wb_listen(path, options, &hearing->track.features, error)) {
        free(hearing);
        return NULL;
    }
    measure_loud_levels(hearing);
    return hearing;
}

void wb_hearing_destroy(wb_hearing *hearing) {
    if (!hearing)
        return;
    if (hearing->cache.mapping)
        wb_feature_cache_close(&hearing->cache);
    else
        wb_loaded_track_free(&hearing->track);
    free(hearing);
}

/* The caller frees it. */
static char *cache_name(const char *id) {
    return wb_format("%s.features", id);
}

static bool write_features(const void *features, const char *path, wb_error *error) {
    return wb_features_save(features, path, error);
}

void wb_keep_hearing(const wb_hearing *hearing, const char *path, wb_cache_priority priority) {
    if (wb_stamp_file(path) != hearing->file_stamp)
        return;
    char *name = cache_name(hearing->track.features.track.id);
    wb_cache_add(name, write_features, &hearing->track.features, priority, WB_CACHE_BYTES);
    free(name);
}

static bool open_cache(const char *id, wb_feature_cache *cache) {
    wb_error ignored;
    char *name = cache_name(id);
    char *path = wb_cache_path(name);
    bool is_open = wb_feature_cache_open(path, cache, &ignored);
    if (is_open)
        wb_cache_touch(path);
    free(path);
    free(name);
    return is_open;
}

wb_hearing *wb_recall_hearing(const char *id, const char *title, const wb_listen_options *options) {
    wb_hearing *hearing = WB_NEW(wb_hearing, 1);
    /* One that is too long for this run is heard again, and refused in the usual words. */
    if (!open_cache(id, &hearing->cache) ||
        hearing->cache.features.track.duration > options->audio.most_seconds) {
        wb_hearing_destroy(hearing);
        return NULL;
    }
    hearing->track = (wb_loaded_track){.features = hearing->cache.features, .path = options->audio.name};
    wb_features *features = &hearing->track.features;
    wb_clean_text(features->track.title, sizeof features->track.title, title, SIZE_MAX);
    features->ceiling = wb_spectrum_ceiling(&features->spectrum, options->threads);
    measure_loud_levels(hearing);
    return hearing;
}
