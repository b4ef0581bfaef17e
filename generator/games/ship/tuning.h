/* The values that tune the ship game's levels. Each revision of the generator has a row of them, and tuning.c
 * gives the reason for each. Distances are in widths of the field. */
#ifndef WB_GENERATOR_GAMES_SHIP_TUNING_H
#define WB_GENERATOR_GAMES_SHIP_TUNING_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    double repeat_penalty;
    double penalty_decay;
    double least_luck;
    bool follows_the_arc;
} wb_formation_tuning;

typedef struct {
    double least_pitch_octaves;
    double stray_pitch_share;
    double most_on_one_note;
    double zigzag_inset;
    bool uses_exact_times;
} wb_line_tuning;

typedef struct {
    double return_tightening;
    int most_tightenings;
    double seam;
    double edge_tolerance;
    double brink_detour;
    double tone_seconds;
    int most_tones;
    double introduction_gap;
    bool stays_for_duration;
} wb_piece_tuning;

/* Costs are whole numbers, so that sums are exact. Their unit is the cost of moving one lane. */
typedef struct {
    int64_t pickup_worth;
    int64_t threat_cost;
    int64_t fixed_pickup_worth;
    int64_t fixed_threat_cost;
    int64_t line_worth;
    int64_t centred_worth;
    int full_effort_cost;
    int64_t beam_width;
} wb_search_tuning;

typedef struct {
    double nudge_gap;
    double overlap_share;
    double notable_loss;
    double least_shot_seconds;
    double shot_warning_share;
    double least_shot_height;
    double longest_enemy_seconds;
    bool closes_any_minute;
} wb_settle_tuning;

typedef struct {
    wb_formation_tuning formations;
    wb_line_tuning line;
    wb_piece_tuning pieces;
    wb_search_tuning search;
    wb_settle_tuning settling;
} wb_ship_tuning;

wb_ship_tuning wb_ship_tuning_for(int revision);

#endif
