#include "analyzer/mix/history.h"

#include "base/json_write.h"

#define POINT_SECONDS ((double)WB_LONG_HOP / WB_SAMPLE_RATE)
#define RELATIVE_GATE_LU 10.0 /* under the ungated loudness, as EBU R 128 has it */
#define HIGHEST_DB 200.0      /* over any file of floats that is read */

enum { MOST_POINTS = 1000000 }; /* two days */

static double power_of(double decibels) {
    return pow(10, decibels / 10);
}

static double stored_level(double decibels) {
    return wb_round(wb_clamp(decibels, WB_HISTORY_FLOOR_DB, HIGHEST_DB), WB_DECIBEL_STEPS);
}

void wb_history_add(wb_history *history, const wb_long_frame *frame, double lufs) {
    wb_mix_levels point = {.loudness = stored_level(lufs)};
    for (int band = 0; band < WB_MIX_BANDS; band++) {
        double power = 0;
        for (size_t bin = wb_long_bin_at(wb_mix_band_edges[band]);
             bin < wb_long_bin_at(wb_mix_band_edges[band + 1]); bin++)
            power += (frame->left[bin] + frame->right[bin]) / 2;
        point.bands[band] = stored_level(10 * log10(power));
    }
    WB_PUSH(history, point);
}

/* The mean of the points that are louder than the gate. Each counts by how much of it lies in the passages.
 */
static wb_mix_levels gated_mean(const wb_history *history, const wb_interval *passages, size_t count,
                                double gate) {
    wb_mix_levels sums = {0};
    double total_weight = 0;
    for (size_t passage = 0; passage < count; passage++) {
        /* On this scale point i runs from i to i + 1. */
        double from = wb_clamp(passages[passage].low / POINT_SECONDS + 0.5, 0, (double)history->count);
        double to = wb_clamp(passages[passage].high / POINT_SECONDS + 0.5, 0, (double)history->count);
        for (size_t i = (size_t)from; (double)i < to; i++) {
            const wb_mix_levels *point = &history->items[i];
            if (point->loudness <= gate)
                continue;
            double weight = fmin((double)i + 1, to) - fmax((double)i, from);
            sums.loudness += weight * power_of(point->loudness);
            for (int band = 0; band < WB_MIX_BANDS; band++)
                sums.bands[band] += weight * power_of(point->bands[band]);
            total_weight += weight;
        }
    }
    bool has_sound = total_weight > 0;
    wb_mix_levels mean = {.loudness = has_sound ? 10 * log10(sums.loudness / total_weight) : -INFINITY};
    for (int band = 0; band < WB_MIX_BANDS; band++)
        mean.bands[band] = has_sound ? 10 * log10(sums.bands[band] / total_weight) : WB_HISTORY_FLOOR_DB;
    return mean;
}

wb_mix_levels wb_history_mean(const wb_history *history, const wb_interval *passages, size_t count) {
    wb_mix_levels sounding = gated_mean(history, passages, count, WB_SILENT_LUFS);
    return gated_mean(history, passages, count, fmax(sounding.loudness - RELATIVE_GATE_LU, WB_SILENT_LUFS));
}

json_t *wb_history_to_json(const wb_history *history) {
    json_t *points = wb_must(json_array());
    WB_EACH (point, history) {
        json_t *row = wb_json_numbers(point->bands, WB_MIX_BANDS);
        json_array_insert_new(row, 0, json_real(point->loudness));
        json_array_append_new(points, row);
    }
    return wb_json_pack("{sf so}", "rate", 1 / POINT_SECONDS, "points", points);
}

static double read_level(const wb_json *row, size_t index) {
    wb_json item = wb_json_item(row, index);
    return wb_json_number(&item, NULL, WB_HISTORY_FLOOR_DB, HIGHEST_DB);
}

bool wb_history_from_json(json_t *json, wb_history *history, wb_error *error) {
    wb_json_reader reader = {.error = error};
    wb_json root = wb_json_root(json, &reader);
    wb_json points = wb_json_member(&root, "points");
    for (size_t i = 0; i < wb_json_length(&points, MOST_POINTS); i++) {
        wb_json row = wb_json_item(&points, i);
        wb_mix_levels point = {.loudness = read_level(&row, 0)};
        for (size_t band = 0; band < WB_MIX_BANDS; band++)
            point.bands[band] = read_level(&row, 1 + band);
        WB_PUSH(history, point);
    }
    return !reader.failed;
}
