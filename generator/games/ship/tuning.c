#include "generator/games/ship/tuning.h"

#include <assert.h>

#include "generator/recipe/revision.h"

static const wb_formation_tuning formations_1 = {
    /* A formation's score is divided by one more than its penalty. Luck spans a factor of 4.3, so a formation
     * that has just played, at a thirteenth, loses to any rested one of like weight. */
    .repeat_penalty = 12,
    /* The penalty is multiplied by this for each phrase that it sits out. It is under 1 after six, by when
     * most of the eight ordinary formations of a built-in recipe have had a turn. */
    .penalty_decay = 0.62,
    /* Luck runs from this to one more. A floor keeps the recipe's weights in charge, where luck from 0 would
     * let any formation beat any other. */
    .least_luck = 0.3,
};

static const wb_line_tuning line_1 = {
    /* A narrower tune is not stretched to the whole range, or a semitone would become a leap. */
    .least_pitch_octaves = 0.6,
    /* This share of a phrase's pitches at each end is left out of its span, so that one stray tone cannot
     * squeeze the tune. */
    .stray_pitch_share = 0.1,
    /* A line with more of its moments than this on one note could be flown by a parked ship. */
    .most_on_one_note = 0.6,
    /* Each turn of a zigzag falls up to this share of the range short of its end, so that turns differ, while
     * every leg still crosses the middle. */
    .zigzag_inset = 0.3,
};

static const wb_piece_tuning pieces_1 = {
    /* A player knows returning music's pattern, so each return closes its gaps by this share, up to about a
     * quarter. That is less than the step to the next difficulty. */
    .return_tightening = 0.12,
    .most_tightenings = 2,
    /* Between objects that stand side by side: they look separate, and no ship fits through. */
    .seam = 0.012,
    /* A piece up to this far past the edge is drawn back to it, since half a gate would not read as one. */
    .edge_tolerance = 0.04,
    /* The most that the ship must leave its line to reach a pickup at the brink: one lane of the search. */
    .brink_detour = 0.02,
    /* Tones that start this close to a moment are its chord. More than two of them would be a wall. */
    .tone_seconds = 0.08,
    .most_tones = 2,
    /* Multiplies the gaps of a formation that is being introduced. */
    .introduction_gap = 1,
};

static const wb_search_tuning search_1 = {
    /* Each is worth more than crossing the whole field, so the route goes wherever it can to keep a spawn. A
     * threat outweighs a pickup because threats give a formation its shape. */
    .pickup_worth = 300,
    .threat_cost = 400,
    /* What a designer fixed cannot be moved, so it outweighs all the generated spawns around it. Touching a
     * fixed threat fails the level, so that outweighs any number of pickups. */
    .fixed_pickup_worth = 100000,
    .fixed_threat_cost = 1000000000,
    /* Where no spawn is at stake, the route flies a formation as it was drawn, and through the middle of a
     * pickup. Both together are worth less than one spawn. */
    .line_worth = 80,
    .centred_worth = 30,
    /* For a move at the ship's limit, and less by the square of the effort, so that moves are spread out. */
    .full_effort_cost = 12,
    /* Lanes that trail the best by more than a pickup and a threat together are given up. They seldom catch
     * up, and leaving them out is most of the search's speed. */
    .beam_width = 700,
};

static const wb_settle_tuning settling_1 = {
    /* A threat that is moved off the route clears it by this much, so that rounding cannot put it back. */
    .nudge_gap = 0.012,
    /* Objects overlap if their squared distance is under this share of where they touch. That lets those
     * which only graze each other stay. */
    .overlap_share = 0.8,
    /* A rule that loses more than this share of its spawns no longer plays as it was written. */
    .notable_loss = 0.25,
    /* A shot flies for this share of the warning time, since its enemy has been in view already. It is never
     * quicker than the 0.6 s that people need, with a margin. */
    .least_shot_seconds = 0.65,
    .shot_warning_share = 0.6,
    /* Of the depth. A shot from nearer would crawl, and come in at a flat angle that is hard to read. */
    .least_shot_height = 0.3,
    /* An enemy that is in flight crossed, or had its accent, no longer ago than a boss stays. */
    .longest_enemy_seconds = 20,
};

static void revise_to_2(wb_ship_tuning *tuning) {
    /* palette.c chooses the formations. Luck spans a factor of two, so a formation must suit the song to
     * play. */
    tuning->formations.follows_the_arc = true;
    tuning->formations.least_luck = 1;
    /* Rounded times make a sixteenth 113 ms here and 114 ms there, and so would move a line by a lane in a
     * mix that starts a little later. */
    tuning->line.uses_exact_times = true;
    /* About the step to the next easier difficulty. */
    tuning->pieces.introduction_gap = 1.3;
    /* A long note is a trail, and a boss stays for the whole climax. */
    tuning->pieces.stays_for_duration = true;
    tuning->settling.longest_enemy_seconds = 60;
    /* lanes.c closes the safe spots, in place of parking.c. */
    tuning->settling.closes_any_minute = true;
}

wb_ship_tuning wb_ship_tuning_for(int revision) {
    _Static_assert(WB_NEWEST_GENERATOR == WB_GENERATOR_2, "each revision has its changes here");
    assert(revision >= WB_GENERATOR_1 && revision <= WB_NEWEST_GENERATOR);
    wb_ship_tuning tuning = {formations_1, line_1, pieces_1, search_1, settling_1};
    if (revision >= WB_GENERATOR_2)
        revise_to_2(&tuning);
    return tuning;
}
