#include "analyzer/mix/findings.h"

#include <stdio.h>

#include "base/json_write.h"
#include "base/numbers.h"

/* EBU R 128's limit, which leaves room for the overshoot of a lossy encoder. */
#define HIGHEST_TRUE_PEAK_DB (-1.0)
/* Wide sound scatters about 0. Under this, the channels work against each other. */
#define OPPOSITE_CORRELATION (-0.2)
/* From one channel to the other. At the first, the whole mix sits about half way to one speaker. */
#define LOPSIDED_DB 6.0
#define DEAD_CHANNEL_DB 50.0

enum { MOST_CLIPPING_FINDINGS = 2 }; /* a crushed master has hundreds of passages, which "clipping" lists */

const char *const wb_finding_kind_names[] = {"clipping", "true_peak", "phase", "lopsided", "crowding", NULL};

WB_PRINTF(4)
static void add_finding(wb_mix_findings *findings, wb_finding_kind kind, double time, const char *format,
                        ...) {
    wb_mix_finding finding = {.kind = kind, .time = time};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(finding.message, sizeof finding.message, format, arguments);
    va_end(arguments);
    WB_PUSH(findings, finding);
}

/* The worst comes first. */
static int compare_passages(const void *a, const void *b) {
    const wb_clipped_passage *first = a;
    const wb_clipped_passage *second = b;
    if (first->samples != second->samples)
        return WB_COMPARE(second->samples, first->samples);
    return WB_COMPARE(first->start, second->start);
}

static void find_clipping(const wb_clipping *clipping, wb_mix_findings *findings) {
    wb_clipping sorted = {0};
    WB_EACH (passage, clipping)
        WB_PUSH(&sorted, *passage);
    WB_SORT(&sorted, compare_passages);
    for (size_t i = 0; i < WB_MIN(sorted.count, (size_t)MOST_CLIPPING_FINDINGS); i++) {
        const wb_clipped_passage *passage = &sorted.items[i];
        char rank[64] = "";
        if (i == 0 && sorted.count > 1)
            snprintf(rank, sizeof rank, ", the worst of %zu passages", sorted.count);
        add_finding(findings, WB_FINDING_CLIPPING, passage->start, "%zu samples clip within %.1f s%s.",
                    passage->samples, ceil(10 * (passage->end - passage->start) + 1e-3) / 10, rank);
    }
    WB_CLEAR(&sorted);
}

static bool is_opposite(const wb_stereo_image *image) {
    return image->has_sound && image->correlation < OPPOSITE_CORRELATION;
}

static double mono_loss_db(const wb_stereo_image *image) {
    return -10 * log10(fmax(1 - image->width, 1 / WB_CURVE_STEPS));
}

/* One fault is told once: of the whole mix if no band escapes it, else of its bands, else of its passage. */
static void find_opposite_phase(const wb_stereo *stereo, wb_mix_findings *findings) {
    int sounding_bands = 0;
    int opposite_bands = 0;
    for (int band = 0; band < WB_MIX_BANDS; band++) {
        sounding_bands += stereo->bands[band].has_sound;
        opposite_bands += is_opposite(&stereo->bands[band]);
    }
    if (opposite_bands > 1 && opposite_bands == sounding_bands) {
        add_finding(findings, WB_FINDING_PHASE, stereo->whole.worst_time,
                    "The channels are in opposite phase, and cancel in mono.");
        return;
    }
    for (int band = 0; band < WB_MIX_BANDS; band++) {
        const wb_stereo_image *image = &stereo->bands[band];
        if (is_opposite(image))
            add_finding(findings, WB_FINDING_PHASE, image->worst_time,
                        "The %s band is out of phase, and loses %.0f dB%s in mono.", wb_mix_band_names[band],
                        mono_loss_db(image), image->width < 1 ? "" : " or more");
    }
    if (opposite_bands == 0 && stereo->has_opposite_passage)
        add_finding(findings, WB_FINDING_PHASE, stereo->opposite_start,
                    "The channels are out of phase for %.0f s, and cancel in mono.",
                    stereo->opposite_end - stereo->opposite_start);
}

static void find_lopsidedness(const wb_meters *meters, wb_mix_findings *findings) {
    double decibels = fabs(meters->stereo.left_over_right);
    const char *side = meters->stereo.left_over_right > 0 ? "right" : "left";
    double time = meters->loudness.true_peak_time;
    if (decibels >= DEAD_CHANNEL_DB)
        add_finding(findings, WB_FINDING_LOPSIDED, time, "The %s channel is silent.", side);
    else if (decibels >= LOPSIDED_DB)
        add_finding(findings, WB_FINDING_LOPSIDED, time, "The %s channel is %.0f dB quieter than the other.",
                    side, decibels);
}

void wb_find_meter_faults(const wb_meters *meters, wb_mix_findings *findings) {
    const wb_loudness *loudness = &meters->loudness;
    find_clipping(&meters->clipping, findings);
    find_opposite_phase(&meters->stereo, findings);
    find_lopsidedness(meters, findings);
    if (loudness->true_peak > HIGHEST_TRUE_PEAK_DB)
        add_finding(findings, WB_FINDING_TRUE_PEAK, loudness->true_peak_time,
                    "The true peak is %+.1f dBTP. Above %g dBTP, encoding for a stream may distort it.",
                    loudness->true_peak, HIGHEST_TRUE_PEAK_DB);
}

/* Of the sections in which the band crowds, the one where it is loudest. NULL if there is none. */
static const wb_section *worst_section(const wb_analysis *analysis, int band, size_t *count) {
    const wb_section *worst = NULL;
    *count = 0;
    WB_EACH (section, &analysis->sections) {
        if (!section->has_balance || !section->balance[band].crowds)
            continue;
        (*count)++;
        if (!worst || section->balance[band].level > worst->balance[band].level)
            worst = section;
    }
    return worst;
}

static void find_crowding(const wb_analysis *analysis, int band, wb_mix_findings *findings) {
    const char *name = wb_mix_band_names[band];
    const char *yardstick = analysis->yardstick.kind == WB_AGAINST_REFERENCE ? "reference" : "slope";
    const char *opening = analysis->eq.count ? "With the EQ, the" : "The";
    size_t count;
    const wb_section *worst = worst_section(analysis, band, &count);
    if (analysis->balance[band].crowds) {
        add_finding(findings, WB_FINDING_CROWDING, worst ? worst->start : 0,
                    "%s %s band crowds the whole mix, %.1f dB over the %s.", opening, name,
                    analysis->balance[band].excess, yardstick);
    } else if (worst) {
        char others[48] = "";
        if (count > 1)
            snprintf(others, sizeof others, ", and %zu more", count - 1);
        add_finding(findings, WB_FINDING_CROWDING, worst->start, "%s %s band crowds section %s by %.1f dB%s.",
                    opening, name, worst->label, worst->balance[band].excess, others);
    }
}

void wb_find_balance_faults(const wb_analysis *analysis, wb_mix_findings *findings) {
    for (int band = 0; band < WB_MIX_BANDS; band++)
        if (analysis->balance[band].crowds)
            find_crowding(analysis, band, findings);
    for (int band = 0; band < WB_MIX_BANDS; band++)
        if (!analysis->balance[band].crowds)
            find_crowding(analysis, band, findings);
}

json_t *wb_findings_to_json(const wb_mix_findings *findings) {
    json_t *list = wb_must(json_array());
    WB_EACH (finding, findings)
        json_array_append_new(list, wb_json_pack("{ss sf ss}", "kind", wb_finding_kind_names[finding->kind],
                                                 "time", finding->time, "message", finding->message));
    return list;
}
