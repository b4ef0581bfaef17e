#include "http/jobs/child/series.h"

#include "host/system/hasher.h"

static void add_series(wb_hasher *hasher, const wb_series *series) {
    wb_hash_add(hasher, &series->rate, sizeof series->rate);
    wb_hash_add(hasher, &series->count, sizeof series->count);
    if (series->count)
        wb_hash_add(hasher, series->values, series->count * sizeof *series->values);
}

void wb_hash_series(const wb_level *level, char hash[WB_HASH_SIZE]) {
    wb_hasher hasher;
    wb_hash_begin(&hasher);
    for (int drum = 0; drum < WB_HIT_KINDS; drum++)
        add_series(&hasher, &level->hits[drum]);
    for (int kind = 0; kind < WB_ENVELOPE_KINDS; kind++)
        add_series(&hasher, &level->envelopes[kind]);
    wb_hash_end(&hasher, hash);
}

wb_level wb_without_series(const wb_level *level) {
    wb_level copy = *level;
    for (int drum = 0; drum < WB_HIT_KINDS; drum++)
        copy.hits[drum].count = 0;
    for (int kind = 0; kind < WB_ENVELOPE_KINDS; kind++)
        copy.envelopes[kind].count = 0;
    return copy;
}
