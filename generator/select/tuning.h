/* The values that tune how moments are chosen. Each revision of the generator has a row of them, and tuning.c
 * gives the reason for each. */
#ifndef WB_GENERATOR_SELECT_TUNING_H
#define WB_GENERATOR_SELECT_TUNING_H

#include "base/numbers.h"

typedef struct {
    double short_bar_seconds;
    double long_bar_seconds;
    double same_music_intensity;
    int long_lag_bars;
    int most_loop_returns;
    double least_drop_intensity;
    double earliest_drop_phrases;
    double shortest_drop_phrases;
    double section_start_bonus;
    double least_repeated_rise;
    double lull_fall;
    double shortest_lull_seconds;
    double least_seconds_between_lulls;
    double most_seconds_without_a_lull;
    bool rests_with_the_music;
} wb_phrase_tuning;

typedef struct {
    double least_audible_intensity;
    double snap_seconds;
    double peak_snap_seconds;
    double bare_beat_strength;
    double melody_seconds;
    wb_interval melody_hz;
    double singers_lag_seconds;
    double full_note_seconds;
    double repeated_note_weight;
    /* What a moment's strength is multiplied by, for its place in the bar. */
    double on_downbeat;
    double on_beat;
    double on_eighth;
    double on_triplet;
    double on_sixteenth;
    double off_grid;
} wb_moment_tuning;

typedef struct {
    double same_rhythm_share;
    double same_density_intensity;
    double accent_spread;
    double longest_cell_seconds;
    bool keeps_next_phrase_clear;
} wb_rhythm_tuning;

typedef struct {
    wb_phrase_tuning phrases;
    wb_moment_tuning moments;
    wb_rhythm_tuning rhythm;
    bool rerolls_are_patches;
    bool removes_last;
} wb_select_tuning;

wb_select_tuning wb_select_tuning_for(int revision);

#endif
