/* Features as a cache file, so that a correction need not decode the audio again.
 *
 * The file is no format to keep or to exchange: it is in this machine's byte order, and it holds only while
 * the format and the model stay the same. So it starts by naming both:
 *
 *   offset  bytes
 *        0      8  the format's name, "WBFEATUR"
 *        8      4  the format's version, 3
 *       12      4  WB_EXTRACTION_REVISION (analyzer/features.h)
 *       16     64  the SHA-256 of analyzer/model/weights.bin, in lower-case hexadecimal
 *       80     64  the size of one item in each of the eight lists, 8 bytes each
 *      144     64  the number of items in each
 *      208    616  the wb_track
 *      824         the lists: events, energy, pulse, spectrum, partials, seam, attacks, and the warnings as
 * one run of texts, each with its NUL
 *
 * A file of an earlier version is stale like any other, and its track is heard again. */
#ifndef WB_HOST_AUDIO_FEATURE_CACHE_H
#define WB_HOST_AUDIO_FEATURE_CACHE_H

#include "analyzer/features.h"

/* The features must come from the built-in network, because that is the one that the file will name. */
bool wb_features_save(const wb_features *features, const char *path, wb_error *error);

/* The lists lie in the file, which is mapped since a copy of a long track's would take longer than a
 * correction. So they can only be read, and the file must not change while it is open.
 *
 * The file does not hold the spectrum's ceiling, so that is 0 until a caller who needs it has set it. */
typedef struct {
    wb_features features;
    void *mapping;
    size_t size;
} wb_feature_cache;

/* Fails as WB_ERROR_STALE if the file is of another format, layout or model, or if its lengths do not add up:
 * the caller should then listen to the audio again. Fails as a system error if the file cannot be read.
 * The caller closes `cache` on success. */
bool wb_feature_cache_open(const char *path, wb_feature_cache *cache, wb_error *error);
void wb_feature_cache_close(wb_feature_cache *cache);

/* Whether wb_feature_cache_open would accept the file, as far as its header and its size tell. Reads only the
 * header. False for a file that cannot be read. */
bool wb_features_are_current(const char *path);

#endif
