#include "host/audio/feature_cache.h"

#include <assert.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "base/hash.h"
#include "base/numbers.h"
#include "host/system/errors.h"

#define FORMAT_NAME "WBFEATUR"

enum { FORMAT_VERSION = 3, NAME_SIZE = 8, DIGEST_SIZE = WB_HASH_SIZE - 1 };
enum { EVENTS, ENERGY, PULSE, SPECTRUM, PARTIALS, SEAM, ATTACKS, WARNINGS, LIST_COUNT };

/* What made the features. */
typedef struct {
    uint32_t extraction_revision;
    char weights_digest[DIGEST_SIZE];
} model_identity;

/* What follows the name and the identity. */
typedef struct {
    uint64_t item_sizes[LIST_COUNT];
    uint64_t counts[LIST_COUNT];
    wb_track track;
} table_of_contents;

static const uint64_t item_sizes[LIST_COUNT] = {
    [EVENTS] = sizeof(wb_event_frame),
    [ENERGY] = sizeof(wb_energy_frame),
    [PULSE] = sizeof(wb_pulse_frame),
    [SPECTRUM] = sizeof(wb_spectrum_frame),
    [PARTIALS] = sizeof(wb_partial_frame),
    [SEAM] = sizeof(float),
    [ATTACKS] = sizeof(float),
    [WARNINGS] = sizeof(char),
};

static model_identity built_in_model;

static void identify_built_in_model(void) {
    char digest[WB_HASH_SIZE];
    wb_network_built_in_digest(digest);
    built_in_model.extraction_revision = WB_EXTRACTION_REVISION;
    memcpy(built_in_model.weights_digest, digest, DIGEST_SIZE);
}

/* The weights are hashed once, and only in a process that uses a cache file. */
static const model_identity *current_model(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, identify_built_in_model);
    return &built_in_model;
}

/* A failure shows in ferror. */
static void write_contents(const wb_features *features, const wb_buffer *warnings, FILE *file) {
    const struct {
        const void *items;
        size_t count;
    } lists[LIST_COUNT] = {
        [EVENTS] = {features->events.items, features->events.count},
        [ENERGY] = {features->energy.items, features->energy.count},
        [PULSE] = {features->pulse.items, features->pulse.count},
        [SPECTRUM] = {features->spectrum.items, features->spectrum.count},
        [PARTIALS] = {features->partials.items, features->partials.count},
        [SEAM] = {features->seam.items, features->seam.count},
        [ATTACKS] = {features->attacks.items, features->attacks.count},
        [WARNINGS] = {warnings->items, warnings->count},
    };
    /* The padding is zeroed too, so that equal features give equal bytes. */
    table_of_contents contents;
    memset(&contents, 0, sizeof contents);
    memcpy(contents.track.id, features->track.id, sizeof contents.track.id);
    memcpy(contents.track.title, features->track.title, sizeof contents.track.title);
    contents.track.duration = features->track.duration;
    contents.track.tags = features->track.tags;
    for (int list = 0; list < LIST_COUNT; list++) {
        contents.item_sizes[list] = item_sizes[list];
        contents.counts[list] = lists[list].count;
    }

    const uint32_t version = FORMAT_VERSION;
    fwrite(FORMAT_NAME, NAME_SIZE, 1, file);
    fwrite(&version, sizeof version, 1, file);
    fwrite(current_model(), sizeof(model_identity), 1, file);
    fwrite(&contents, sizeof contents, 1, file);
    for (int list = 0; list < LIST_COUNT; list++)
        if (lists[list].count)
            fwrite(lists[list].items, item_sizes[list], lists[list].count, file);
}

bool wb_features_save(const wb_features *features, const char *path, wb_error *error) {
    FILE *file = fopen(path, "wbe");
    if (!file)
        return wb_fail_system(error, "%s: cannot be written", path);
    wb_buffer warnings = {0};
    WB_EACH (warning, &features->warnings)
        wb_append(&warnings, *warning, strlen(*warning) + 1);
    write_contents(features, &warnings, file);
    WB_CLEAR(&warnings);
    bool written = !ferror(file);
    bool closed = fclose(file) == 0;
    if (!written || !closed)
        return wb_fail_system(error, "%s: cannot be written", path);
    return true;
}

static bool read_bytes(FILE *file, void *bytes, size_t count, wb_error *error) {
    if (fread(bytes, 1, count, file) == count)
        return true;
    if (ferror(file))
        return wb_fail_system(error, "cannot be read");
    return wb_fail_as(error, WB_ERROR_STALE, "is a feature cache that is cut short");
}

static bool read_model_identity(FILE *file, model_identity *model, wb_error *error) {
    char name[NAME_SIZE];
    if (!read_bytes(file, name, sizeof name, error))
        return false;
    if (memcmp(name, FORMAT_NAME, NAME_SIZE) != 0)
        return wb_fail_as(error, WB_ERROR_STALE, "is not a feature cache");
    uint32_t version;
    if (!read_bytes(file, &version, sizeof version, error))
        return false;
    if (version != FORMAT_VERSION)
        return wb_fail_as(error, WB_ERROR_STALE, "is not a feature cache of this version");
    return read_bytes(file, model, sizeof *model, error);
}

static bool lists_fill_exactly(const table_of_contents *contents, uint64_t bytes_left) {
    for (int list = 0; list < LIST_COUNT; list++) {
        if (contents->counts[list] > bytes_left / item_sizes[list])
            return false;
        bytes_left -= contents->counts[list] * item_sizes[list];
    }
    return bytes_left == 0;
}

/* The analyzer indexes each list by the others' lengths and by the duration, so they must all agree. */
static bool lengths_agree(const table_of_contents *contents) {
    const uint64_t *counts = contents->counts;
    uint64_t slow_frames = counts[PULSE];
    uint64_t frames = slow_frames * (WB_FRAME_RATE / WB_SLOW_RATE);
    uint64_t attack_blocks = slow_frames * (WB_ATTACK_RATE / WB_SLOW_RATE);
    uint64_t seam_size = 2 * WB_MIN(slow_frames, (uint64_t)WB_SEAM_REACH) * WB_MODEL_WIDTH;
    double samples = round(contents->track.duration * WB_SAMPLE_RATE);
    bool fits_duration = samples > 0 && ceil(samples / WB_SLOW_HOP) == (double)slow_frames;
    return fits_duration && counts[EVENTS] == frames && counts[ENERGY] == frames &&
           counts[SPECTRUM] == slow_frames && counts[PARTIALS] == slow_frames && counts[SEAM] == seam_size &&
           counts[ATTACKS] == attack_blocks;
}

static bool texts_are_terminated(const wb_track *track) {
    return memchr(track->id, 0, sizeof track->id) && memchr(track->title, 0, sizeof track->title) &&
           memchr(track->tags.artist, 0, sizeof track->tags.artist);
}

/* Leaves the file at the first list. */
static bool read_header(FILE *file, table_of_contents *contents, wb_error *error) {
    model_identity model;
    if (!read_model_identity(file, &model, error))
        return false;
    if (memcmp(&model, current_model(), sizeof model) != 0)
        return wb_fail_as(error, WB_ERROR_STALE, "is a feature cache of another model");
    if (!read_bytes(file, contents, sizeof *contents, error))
        return false;
    if (memcmp(contents->item_sizes, item_sizes, sizeof item_sizes) != 0)
        return wb_fail_as(error, WB_ERROR_STALE, "is a feature cache of another layout");

    struct stat status;
    off_t header_size = ftello(file);
    if (header_size < 0 || fstat(fileno(file), &status) != 0)
        return wb_fail_system(error, "cannot be read");
    uint64_t bytes_left = (uint64_t)(status.st_size - header_size);
    bool whole = lists_fill_exactly(contents, bytes_left) && lengths_agree(contents) &&
                 texts_are_terminated(&contents->track);
    if (!whole)
        return wb_fail_as(error, WB_ERROR_STALE, "is a damaged feature cache");
    return true;
}

static bool split_warnings(wb_bytes texts, wb_texts *warnings, wb_error *error) {
    if (texts.count && *WB_LAST(&texts) != '\0')
        return wb_fail_as(error, WB_ERROR_STALE, "is a damaged feature cache");
    for (size_t at = 0; at < texts.count; at += strlen(texts.items + at) + 1)
        WB_PUSH(warnings, wb_copy_text(texts.items + at));
    return true;
}

/* Points the list at its items in the mapping, and moves `next` past them. */
#define POINT_LIST(list, item_count, next) \
    do { \
        assert((uintptr_t)(next) % _Alignof(float) == 0); \
        (list)->items = (void *)(next); \
        (list)->count = (size_t)(item_count); \
        (next) += (list)->count * sizeof *(list)->items; \
    } while (0)

static bool point_lists(const table_of_contents *contents, char *next, wb_features *features,
                        wb_error *error) {
    POINT_LIST(&features->events, contents->counts[EVENTS], next);
    POINT_LIST(&features->energy, contents->counts[ENERGY], next);
    POINT_LIST(&features->pulse, contents->counts[PULSE], next);
    POINT_LIST(&features->spectrum, contents->counts[SPECTRUM], next);
    POINT_LIST(&features->partials, contents->counts[PARTIALS], next);
    POINT_LIST(&features->seam, contents->counts[SEAM], next);
    POINT_LIST(&features->attacks, contents->counts[ATTACKS], next);
    return split_warnings((wb_bytes){next, (size_t)contents->counts[WARNINGS]}, &features->warnings, error);
}

/* The caller closes `cache`, whatever the result. */
static bool map_contents(FILE *file, wb_feature_cache *cache, wb_error *error) {
    table_of_contents contents;
    if (!read_header(file, &contents, error))
        return false;
    size_t header_size = (size_t)ftello(file);
    size_t size = header_size;
    for (int list = 0; list < LIST_COUNT; list++)
        size += (size_t)(contents.counts[list] * item_sizes[list]);
    char *mapping = mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, fileno(file), 0);
    if (mapping == MAP_FAILED)
        return wb_fail_system(error, "cannot be read");
    *cache = (wb_feature_cache){.features.track = contents.track, .mapping = mapping, .size = size};
    return point_lists(&contents, mapping + header_size, &cache->features, error);
}

bool wb_feature_cache_open(const char *path, wb_feature_cache *cache, wb_error *error) {
    *cache = (wb_feature_cache){0};
    FILE *file = fopen(path, "rbe");
    if (!file)
        return wb_fail_system(error, "%s: cannot be read", path);
    bool is_mapped = map_contents(file, cache, error);
    fclose(file);
    if (!is_mapped) {
        wb_feature_cache_close(cache);
        return wb_fail_within(error, "%s", path);
    }
    return true;
}

void wb_feature_cache_close(wb_feature_cache *cache) {
    wb_texts_free(&cache->features.warnings);
    if (cache->mapping)
        munmap(cache->mapping, cache->size);
    *cache = (wb_feature_cache){0};
}

bool wb_features_are_current(const char *path) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return false;
    table_of_contents contents;
    wb_error ignored;
    bool current = read_header(file, &contents, &ignored);
    fclose(file);
    return current;
}
