#include "analyzer/spectrum.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "analyzer/signal/rates.h"
#include "base/host.h"

enum {
    LOWEST_CEILING = 140,       /* the byte for -50 dB, so that a picture of silence stays dark */
    CELLS_PER_BRIGHTEST = 1000, /* one cell in this many may pass the ceiling */
    COUNTED_PARTS = 4,          /* that threads share when they find the ceiling */
    ENCODED_HEADER_BYTES = 44,
};

double wb_band_frequency(double band) {
    return WB_SPECTRUM_LOWEST_HZ * exp2(band / WB_BANDS_PER_OCTAVE);
}

double wb_frequency_band(double frequency) {
    return log2(frequency / WB_SPECTRUM_LOWEST_HZ) * WB_BANDS_PER_OCTAVE;
}

void wb_count_levels(const wb_spectrum_frame *frames, size_t count, wb_level_counts *counts) {
    for (size_t frame = 0; frame < count; frame++)
        for (size_t band = 0; band < WB_SPECTRUM_BANDS; band++)
            counts->cells[frames[frame].levels[band]]++;
}

int wb_ceiling_of_counts(const wb_level_counts *counts) {
    size_t total = 0;
    for (size_t level = 0; level < WB_SPECTRUM_LEVELS; level++)
        total += counts->cells[level];
    size_t most_above = total / CELLS_PER_BRIGHTEST;
    size_t above = 0;
    for (int level = UINT8_MAX; level > LOWEST_CEILING; level--) {
        above += counts->cells[level];
        if (above > most_above)
            return level;
    }
    return LOWEST_CEILING;
}

typedef struct {
    const wb_spectrum *spectrum;
    wb_level_counts counts[COUNTED_PARTS];
} count_job;

static void count_part(void *context, size_t part) {
    count_job *job = context;
    size_t first = job->spectrum->count * part / COUNTED_PARTS;
    size_t end = job->spectrum->count * (part + 1) / COUNTED_PARTS;
    if (end > first)
        wb_count_levels(job->spectrum->items + first, end - first, &job->counts[part]);
}

int wb_spectrum_ceiling(const wb_spectrum *spectrum, int threads) {
    count_job job = {.spectrum = spectrum};
    wb_host_parallel_for(COUNTED_PARTS, threads, count_part, &job);
    for (size_t part = 1; part < COUNTED_PARTS; part++)
        for (size_t level = 0; level < WB_SPECTRUM_LEVELS; level++)
            job.counts[0].cells[level] += job.counts[part].cells[level];
    return wb_ceiling_of_counts(&job.counts[0]);
}

static void append_little_endian(wb_buffer *bytes, uint32_t word) {
    uint8_t little[] = {(uint8_t)word, (uint8_t)(word >> 8U), (uint8_t)(word >> 16U), (uint8_t)(word >> 24U)};
    wb_append(bytes, little, sizeof little);
}

static void append_float(wb_buffer *bytes, float value) {
    uint32_t word;
    memcpy(&word, &value, sizeof word);
    append_little_endian(bytes, word);
}

static void append_header(size_t frame_count, wb_buffer *bytes) {
    const char *format_name = "WBSPECTR";
    size_t start = bytes->count;
    wb_append(bytes, format_name, strlen(format_name));
    append_little_endian(bytes, WB_SPECTRUM_VERSION);
    append_little_endian(bytes, ENCODED_HEADER_BYTES);
    append_little_endian(bytes, (uint32_t)frame_count);
    append_little_endian(bytes, WB_SPECTRUM_BANDS);
    append_float(bytes, WB_SLOW_RATE);
    append_float(bytes, (float)WB_SPECTRUM_LOWEST_HZ);
    append_float(bytes, WB_BANDS_PER_OCTAVE);
    append_float(bytes, WB_SPECTRUM_FLOOR_DB);
    append_float(bytes, WB_SPECTRUM_STEP_DB);
    assert(bytes->count - start == ENCODED_HEADER_BYTES);
}

void wb_spectrum_encode(const wb_spectrum *spectrum, wb_buffer *bytes) {
    append_header(spectrum->count, bytes);
    wb_append(bytes, spectrum->items, spectrum->count * sizeof *spectrum->items);
}

/* Every release has written the same header, so a file's is checked against the one that its length calls
 * for. */
bool wb_spectrum_view(const wb_buffer *bytes, wb_spectrum *spectrum, wb_error *error) {
    size_t count =
        bytes->count > ENCODED_HEADER_BYTES ? (bytes->count - ENCODED_HEADER_BYTES) / WB_SPECTRUM_BANDS : 0;
    wb_buffer header = {0};
    append_header(count, &header);
    bool is_whole = count > 0 && memcmp(bytes->items, header.items, header.count) == 0;
    WB_CLEAR(&header);
    if (!is_whole)
        return wb_fail_as(error, WB_ERROR_SYSTEM, "the spectrogram is damaged");
    *spectrum =
        (wb_spectrum){.items = (wb_spectrum_frame *)(bytes->items + ENCODED_HEADER_BYTES), .count = count};
    return true;
}
