/* The public questions about a loaded level. */
#include "base/numbers.h"
#include "level/model.h"

const wb_level_info *wb_level_about(const wb_level *level) {
    return &level->info;
}

const wb_spawn *wb_level_spawn(const wb_level *level, size_t index) {
    return index < level->spawn_count ? &level->spawns[index] : NULL;
}

const wb_cue *wb_level_cue(const wb_level *level, size_t index) {
    return index < level->cue_count ? &level->cues[index] : NULL;
}

const wb_level_beat *wb_level_beat_number(const wb_level *level, size_t index) {
    return index < level->grid.count ? &level->grid.beats[index] : NULL;
}

const wb_level_section *wb_level_section_number(const wb_level *level, size_t index) {
    return index < level->section_count ? &level->sections[index] : NULL;
}

const wb_level_region *wb_level_region_number(const wb_level *level, size_t index) {
    return index < level->region_count ? &level->regions[index] : NULL;
}

double wb_level_route(const wb_level *level, double time) {
    return wb_route_x(level->route, time);
}

wb_position wb_level_position(const wb_level *level, double time) {
    return wb_grid_position(&level->grid, wb_grid_beats(&level->grid, time));
}

double wb_level_seconds(const wb_level *level, wb_position position) {
    return wb_grid_seconds(&level->grid, wb_grid_bar_start(&level->grid, position.bar) + position.beat - 1);
}

double wb_level_beats(const wb_level *level, double time) {
    return wb_grid_beats(&level->grid, time);
}

double wb_level_beat_seconds(const wb_level *level, double beats) {
    return wb_grid_seconds(&level->grid, beats);
}

const wb_level_section *wb_level_section_at(const wb_level *level, double time) {
    size_t after = WB_FIRST_FROM(level->sections, level->section_count, start, nextafter(time, INFINITY));
    return wb_level_section_number(level, WB_MAX(after, 1) - 1);
}

double wb_level_envelope(const wb_level *level, wb_envelope envelope, double time) {
    if ((unsigned)envelope >= WB_ENVELOPE_KINDS)
        return 0;
    const wb_series *series = &level->envelopes[envelope];
    return wb_sample_at(series->values, series->count, time * series->rate);
}

double wb_level_since_hit(const wb_level *level, wb_drum_hit drum, double time) {
    if ((unsigned)drum >= WB_HIT_KINDS)
        return INFINITY;
    const wb_series *hits = &level->hits[drum];
    size_t after = wb_count_below(hits->values, hits->count, sizeof(double), nextafter(time, INFINITY));
    return after ? time - hits->values[after - 1] : INFINITY;
}
