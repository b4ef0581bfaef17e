#include "generator/select/tuning.h"

#include <assert.h>

#include "generator/recipe/revision.h"

static const wb_phrase_tuning phrases_1 = {
    /* A phrase has 4 bars, or 8 short ones, or 2 long ones. That keeps it between about 4 and 13 seconds:
     * long enough to learn its pattern, and not so long that the pattern wears out. */
    .short_bar_seconds = 1.1,
    .long_bar_seconds = 3.2,
    /* Music that returns this much louder or softer is felt as new, so it gets a new pattern. */
    .same_music_intensity = 0.2,
    /* A repeat from this far back is a return even within one section. It gets its pattern back this often,
     * after which the level would be as repetitive as a looped track. */
    .long_lag_bars = 16,
    .most_loop_returns = 2,
    /* Of the loudest phrase's. A steep rise into a middling passage is no climax. */
    .least_drop_intensity = 0.75,
    /* In lengths of a phrase. A track's opening always rises, and a fragment cannot hold a set piece. */
    .earliest_drop_phrases = 1.5,
    .shortest_drop_phrases = 0.7,
    /* In units of intensity: between two like rises, the one that starts a section wins. */
    .section_start_bonus = 0.15,
    /* A drop that rises by less was only the best of a flat track, and is not repeated. */
    .least_repeated_rise = 0.1,
    /* The fall in intensity from one phrase to the next that counts as a break, and not as a quiet bar. */
    .lull_fall = 0.18,
    /* `check` counts nothing shorter as a rest. */
    .shortest_lull_seconds = 3,
    /* Closer rests would break the level up, and further ones would tire a player. */
    .least_seconds_between_lulls = 25,
    .most_seconds_without_a_lull = 75,
};

static const wb_moment_tuning moments_1 = {
    /* The tail of a fade is under this. */
    .least_audible_intensity = 0.04,
    /* Under half a sixteenth up to 187 BPM, so a sound is near one step only. */
    .snap_seconds = 0.04,
    /* A tone with no attack has no exact start. */
    .peak_snap_seconds = 0.07,
    /* A beat on which nothing starts can still be played, but loses to most that is heard. */
    .bare_beat_strength = 0.1,
    /* A tone that starts within about two frames of the spectrogram is taken as an onset's pitch, if it lies
     * where tunes do: above the bass and under the cymbals. */
    .melody_seconds = 0.045,
    .melody_hz = {180, 2600},
    /* A sung note reaches its pitch about this long after the beat that it belongs to. */
    .singers_lag_seconds = 0.09,
    /* A note of the melody that is shorter than this weighs less, in proportion. */
    .full_note_seconds = 0,
    /* Multiplies the weight of a note at the pitch of the one before. */
    .repeated_note_weight = 1,
    /* Thinning keeps the weightiest, so these make a sparse level follow the pulse and a dense one the
       detail. */
    .on_downbeat = 1.6,
    .on_beat = 1.4,
    .on_eighth = 1.0,
    .on_triplet = 0.9,
    .on_sixteenth = 0.5,
    .off_grid = 0.3,
};

static const wb_rhythm_tuning rhythm_1 = {
    /* A repeat takes its first playing's rhythm if this share of their weight coincides. That allows a fill
     * in one bar of four. */
    .same_rhythm_share = 0.75,
    /* A repeat within this much intensity keeps the density that it had, so that it can be recognised. */
    .same_density_intensity = 0.06,
    /* Accents are at least this share of their mean distance apart, so that they cannot bunch. */
    .accent_spread = 0.5,
    /* Moments are thinned a bar at a time. A bar half as long again as this is cut up, so that its moments
     * cannot all fall at one end. */
    .longest_cell_seconds = 4,
};

static void revise_to_2(wb_select_tuning *tuning) {
    /* A rest in loud music feels like a fault in the level. arc.c finds where the music itself rests. */
    tuning->phrases.rests_with_the_music = true;
    /* People hum the long notes, and the analysis is surest of them. */
    tuning->moments.full_note_seconds = 0.25;
    /* It is the changes of pitch that draw a tune. */
    tuning->moments.repeated_note_weight = 0.4;
    /* A filling rule leaves room for the next phrase's first beat, so that no choice crosses a phrase's edge.
     */
    tuning->rhythm.keeps_next_phrase_clear = true;
    /* A region's seed and a removal act on the finished level, so that they can change nothing else. */
    tuning->rerolls_are_patches = true;
    tuning->removes_last = true;
}

wb_select_tuning wb_select_tuning_for(int revision) {
    _Static_assert(WB_NEWEST_GENERATOR == WB_GENERATOR_2, "each revision has its changes here");
    assert(revision >= WB_GENERATOR_1 && revision <= WB_NEWEST_GENERATOR);
    wb_select_tuning tuning = {.phrases = phrases_1, .moments = moments_1, .rhythm = rhythm_1};
    if (revision >= WB_GENERATOR_2)
        revise_to_2(&tuning);
    return tuning;
}
