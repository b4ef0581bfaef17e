/* A mix's level falls about evenly with each octave, and a band's excess is how far it stands over that
 * slope. A line that is fitted through the bands' levels would tip toward a band at fault, and so blame the
 * others. Here no band's gain has a say in the slope, and none has a say in its own verdict:
 *
 * - The slope is measured inside the bands, from each one's lower half to its upper half.
 * - The line's height for a band is the median of the other bands.
 *
 * So a band that is raised gains just that much excess, and the others can only lose some. */
#include "analyzer/mix/balance.h"

#include <assert.h>

#include "analyzer/mix/mean_spectrum.h"
#include "base/host.h"
#include "base/statistics.h"

/* In decibels an octave. Pink noise reads as the first on this spectrogram. A mix that is flatter than that,
 * or steeper than the second, is at fault itself. */
#define FLATTEST_SLOPE (-2.5)
#define STEEPEST_SLOPE (-5.0)
/* Among the slopes of finished music, which scatter by about a decibel an octave. */
#define SLOPE_VARIANCE 1.0

/* The bands of finished music scatter widely: at 3 dB, four tracks in five would be told of a fault. */
#define CROWDING_DB 4.5
/* A band that only stands out in a section because the others rest there is no fault. It must be this much
 * louder there than in the whole track. */
#define SECTION_RISE_DB 2.5

/* Under the strongest band, along the usual slope. What is emptier than this counts as no emptier. */
#define DEEPEST_DB 60.0
/* The same. A band that is so faint crowds nothing, however empty the rest are. */
#define MASKED_DB 30.0
/* No band is over this in silence, which the spectrogram shows as its floor. */
#define SILENT_DB (WB_SPECTRUM_FLOOR_DB + 10)
#define FINE_STEPS 100.0 /* for the levels and the slope, whose rounding adds up in an excess */

enum {
    EDGE_BANDS = 2, /* of the spectrum, left out of a slope since a neighbour's sound spills into them */
    /* Many mixes and files leave out both ends, so only the bands from the bass to the presence set the
     * line's height. The bass holds too few notes to show a slope. */
    FIRST_HEIGHT_BAND = 1,
    FIRST_SLOPE_BAND = 2,
    LAST_LINE_BAND = WB_MIX_BANDS - 2,
};

/* From the spectrum's lowest band to the middle of this one. */
static double octaves_to(int band) {
    return (wb_mix_band_edge(band) + wb_mix_band_edge(band + 1) - 1) / 2.0 / WB_BANDS_PER_OCTAVE;
}

static void measure_levels(const wb_mean_spectrum *mean, double levels[WB_MIX_BANDS]) {
    for (int band = 0; band < WB_MIX_BANDS; band++) {
        double tilted = 10 * log10(mean->mix_bands[band]);
        levels[band] = wb_round(tilted + WB_USUAL_SLOPE * octaves_to(band), FINE_STEPS);
    }
}

static double decibels_of(const wb_mean_spectrum *mean, int first, int end) {
    assert(first < end);
    double sum = 0;
    for (int band = first; band < end; band++)
        sum += mean->powers[band];
    return 10 * log10(sum / (end - first));
}

/* How much the band's own slope is over the usual one. */
static double slope_within(const wb_mean_spectrum *mean, int band, double *weight) {
    int first = wb_mix_band_edge(band) + EDGE_BANDS;
    int end = wb_mix_band_edge(band + 1) - EDGE_BANDS;
    int middle = (first + end) / 2;
    double octaves = (end - first) / 2.0 / WB_BANDS_PER_OCTAVE;
    *weight = octaves * octaves; /* a wider band measures a slope more surely */
    return (decibels_of(mean, middle, end) - decibels_of(mean, first, middle)) / octaves;
}

/* A few loud notes tilt a band too. So the less the bands agree, the nearer it keeps to the usual slope. */
static double measure_slope(const wb_mean_spectrum *mean) {
    double sum = 0;
    double sum_of_squares = 0;
    double total_weight = 0;
    for (int band = FIRST_SLOPE_BAND; band <= LAST_LINE_BAND; band++) {
        double weight;
        double slope = slope_within(mean, band, &weight);
        sum += weight * slope;
        sum_of_squares += weight * slope * slope;
        total_weight += weight;
    }
    double measured = sum / total_weight;
    double variance =
        (sum_of_squares / total_weight - measured * measured) / (LAST_LINE_BAND - FIRST_SLOPE_BAND);
    double trust = SLOPE_VARIANCE / (SLOPE_VARIANCE + variance);
    return wb_round(wb_clamp(WB_USUAL_SLOPE + trust * measured, STEEPEST_SLOPE, FLATTEST_SLOPE), FINE_STEPS);
}

/* The strongest band's level, carried to this one along the usual slope. */
static double strongest_at(const double levels[WB_MIX_BANDS], int band) {
    double strongest = -INFINITY;
    for (int other = 0; other < WB_MIX_BANDS; other++)
        strongest = fmax(strongest, levels[other] + WB_USUAL_SLOPE * (octaves_to(band) - octaves_to(other)));
    return strongest;
}

/* The level under which a band counts as empty. */
static double floor_of(const double levels[WB_MIX_BANDS], int band) {
    return strongest_at(levels, band) - DEEPEST_DB;
}

static bool is_silent(const double levels[WB_MIX_BANDS]) {
    for (int band = 0; band < WB_MIX_BANDS; band++)
        if (levels[band] > SILENT_DB)
            return false;
    return true;
}

static double median_of_others(const double heights[WB_MIX_BANDS], int band) {
    double others[WB_MIX_BANDS];
    size_t count = 0;
    for (int other = FIRST_HEIGHT_BAND; other <= LAST_LINE_BAND; other++) {
        if (other == band)
            continue;
        others[count] = heights[other];
        count++;
    }
    return wb_quantile(others, count, 0.5);
}

/* `target` has the shape that the levels should have, at any height. */
static void judge_bands(const double target[WB_MIX_BANDS], wb_mix_band bands[WB_MIX_BANDS]) {
    double levels[WB_MIX_BANDS];
    for (int band = 0; band < WB_MIX_BANDS; band++)
        levels[band] = bands[band].level;
    double heights[WB_MIX_BANDS];
    for (int band = 0; band < WB_MIX_BANDS; band++)
        heights[band] = fmax(levels[band], floor_of(levels, band)) - target[band];
    for (int band = 0; band < WB_MIX_BANDS; band++) {
        double excess = is_silent(levels) ? 0 : heights[band] - median_of_others(heights, band);
        /* It is rounded toward 0, so that no band is told of more than it has. */
        bands[band].excess = wb_round(
            trunc(wb_round(excess * WB_DECIBEL_STEPS, FINE_STEPS)) / WB_DECIBEL_STEPS, WB_DECIBEL_STEPS);
        bool is_heard = levels[band] > fmax(strongest_at(levels, band) - MASKED_DB, SILENT_DB);
        bands[band].crowds = bands[band].excess >= CROWDING_DB && is_heard;
    }
}

static void judge_track_and_sections(const double target[WB_MIX_BANDS], wb_analysis *analysis) {
    judge_bands(target, analysis->balance);
    WB_EACH (section, &analysis->sections) {
        if (!section->has_balance)
            continue;
        judge_bands(target, section->balance);
        for (int band = 0; band < WB_MIX_BANDS; band++) {
            const wb_mix_band *whole = &analysis->balance[band];
            bool has_risen = section->balance[band].level >= whole->level + SECTION_RISE_DB;
            section->balance[band].crowds &= whole->crowds || has_risen;
        }
    }
}

/* The two outer bands also count the peaks beyond them. */
static double share_of_peaks(const wb_peak_list *peaks, int band) {
    double low = band == 0 ? -INFINITY : wb_mix_band_edges[band];
    double high = band == WB_MIX_BANDS - 1 ? INFINITY : wb_mix_band_edges[band + 1];
    size_t count = 0;
    WB_EACH (peak, peaks)
        if (peak->frequency >= low && peak->frequency < high)
            count++;
    return (double)count / fmax((double)peaks->count, 1);
}

static void set_levels(const wb_mean_spectrum *mean, wb_mix_band bands[WB_MIX_BANDS]) {
    double levels[WB_MIX_BANDS];
    measure_levels(mean, levels);
    for (int band = 0; band < WB_MIX_BANDS; band++)
        bands[band].level = levels[band];
}

void wb_measure_band_levels(const wb_spectrum *spectrum, const wb_interval *passages, size_t count,
                            double levels[WB_MIX_BANDS]) {
    wb_mean_spectrum mean = wb_measure_mean_spectrum(spectrum, &(wb_eq){0}, passages, count);
    measure_levels(&mean, levels);
}

typedef struct {
    const wb_spectrum *spectrum;
    wb_analysis *analysis;
} balance_job;

static void measure_section(void *context, size_t index) {
    const balance_job *job = context;
    wb_section *section = &job->analysis->sections.items[index];
    wb_interval seconds = {section->start, section->end};
    wb_mean_spectrum mean = wb_measure_mean_spectrum(job->spectrum, &job->analysis->eq, &seconds, 1);
    set_levels(&mean, section->balance);
    section->has_balance = true;
}

/* Passage 0 is the whole track, and the others are its sections. */
static void measure_passage(void *context, size_t index) {
    if (index > 0) {
        measure_section(context, index - 1);
        return;
    }
    const balance_job *job = context;
    wb_analysis *analysis = job->analysis;
    wb_mean_spectrum mean =
        wb_measure_mean_spectrum(job->spectrum, &analysis->eq, &(wb_interval){0, INFINITY}, 1);
    set_levels(&mean, analysis->balance);
    analysis->yardstick = (wb_yardstick){.kind = WB_AGAINST_SLOPE, .slope = measure_slope(&mean)};
}

static void judge_by_slope(wb_analysis *analysis) {
    double target[WB_MIX_BANDS];
    for (int band = 0; band < WB_MIX_BANDS; band++) {
        target[band] = analysis->yardstick.slope * octaves_to(band);
        analysis->balance[band].peaks = wb_round(share_of_peaks(&analysis->peaks, band), WB_SHARE_STEPS);
    }
    judge_track_and_sections(target, analysis);
}

void wb_measure_balance(const wb_spectrum *spectrum, int threads, wb_analysis *analysis) {
    balance_job job = {spectrum, analysis};
    wb_host_parallel_for(1 + analysis->sections.count, threads, measure_passage, &job);
    judge_by_slope(analysis);
}

void wb_measure_balance_of_sections(const wb_spectrum *spectrum, int threads, wb_analysis *analysis) {
    if (analysis->yardstick.kind != WB_AGAINST_SLOPE) {
        wb_measure_balance(spectrum, threads, analysis);
        return;
    }
    balance_job job = {spectrum, analysis};
    wb_host_parallel_for(analysis->sections.count, threads, measure_section, &job);
    judge_by_slope(analysis);
}

bool wb_check_reference(const double levels[WB_MIX_BANDS], wb_error *error) {
    return !is_silent(levels) || wb_fail(error, "is silent, so it cannot be a reference");
}

void wb_judge_by_reference(const wb_track *reference, const double levels[WB_MIX_BANDS],
                           wb_analysis *analysis) {
    assert(analysis->yardstick.kind != WB_AGAINST_FITTED_LINE);
    analysis->yardstick = (wb_yardstick){.kind = WB_AGAINST_REFERENCE, .reference = *reference};
    double target[WB_MIX_BANDS];
    for (int band = 0; band < WB_MIX_BANDS; band++)
        target[band] = fmax(levels[band], floor_of(levels, band));
    judge_track_and_sections(target, analysis);
}
