/* The tones of each frame are folded into one octave. Once the track's tuning is known, they become the
 * weights of the twelve pitch classes, which are correlated with each key's profile (Krumhansl 1990). The
 * bass line has a vote of its own, since it tells a key from its relative, and so has the opening chord. The
 * constants were chosen on pieces that bench/keys.py renders. */
#include "analyzer/mix/key.h"

#include "base/numbers.h"

/* As MIDI note numbers. Higher tones are mostly harmonics, and lower ones are too blurred to count as
 * harmony. */
#define LOWEST_TONE 35.5
#define HIGHEST_TONE 83.5
#define LOWEST_BASS_NOTE 27.5
#define HIGHEST_BASS_NOTE 59.5

/* In shares of the amplitude of the frame's strongest tone. */
#define FAINTEST_TONE 0.03
#define FAINTEST_BASS_NOTE 0.15
/* -80 dB, so that a silence's noise does not count as much as the music. */
#define SILENT_AMPLITUDE 1e-4
/* A tone has this many times the power of a bin just outside its own main lobe. */
#define LEAST_SHARPNESS 4.0
#define TINY_POWER 1e-20

#define BASS_WEIGHT 0.3
#define OPENING_WEIGHT 0.2
/* Weights that differ by less than this share of their mean are damped, or noise would fit some key by
 * chance. */
#define EVEN_SHARE 0.2
/* A key whose score is this much higher is e times as likely. Rendered pieces fit 0.07; recordings are less
 * clear. */
#define SCORE_SCALE 0.09
/* What "no key at all" scores, as for drums alone. Pieces with a clear key score 1 to 1.4. */
#define KEYLESS_SCORE 0.75
/* A key and its relative have the same notes, and listeners too can differ on which is home. */
#define MOST_CONFIDENCE 0.9
/* Under this chance, naming a key would be only a guess. */
#define LEAST_CONFIDENCE 0.02

enum {
    FIRST_BIN = 12, /* 32 Hz */
    END_BIN = 1900, /* 5.1 kHz */
    OUTSIDE_LOBE_BINS = 3,
    BLOCK_FRAMES = 16, /* three seconds: the opening, and how nearly the halves meet */
    MODES = 2,         /* major and minor */
    KEYS = MODES * WB_PITCH_CLASSES,
};

/* The share of the time that each degree sounds (Albrecht and Shanahan 2013). */
static const double tone_profiles[MODES][WB_PITCH_CLASSES] = {
    {0.238, 0.006, 0.111, 0.006, 0.137, 0.094, 0.016, 0.214, 0.009, 0.080, 0.008, 0.081},
    {0.220, 0.006, 0.104, 0.123, 0.019, 0.103, 0.012, 0.214, 0.062, 0.022, 0.061, 0.052},
};

/* The roots of each mode's usual chords, by how usual they are. */
static const double bass_profiles[MODES][WB_PITCH_CLASSES] = {
    {4, 0, 1, 0, 1, 2, 0, 2.5, 0, 1.5, 0, 0.3},
    {4, 0, 0.3, 1.5, 0, 1.5, 0, 2, 2, 0, 2, 0},
};

static const double tonic_chords[MODES][WB_PITCH_CLASSES] = {
    {2, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0},
    {2, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0},
};

typedef struct {
    double pitch;
    double amplitude;
} tone;

/* The channels' powers are added, so that nothing cancels. */
static double power_at(const wb_long_frame *frame, int bin) {
    return (frame->left[bin] + frame->right[bin]) / 2 + TINY_POWER;
}

static bool is_tone(const wb_long_frame *frame, int bin) {
    double power = power_at(frame, bin);
    if (power <= power_at(frame, bin - 1) || power < power_at(frame, bin + 1))
        return false;
    double outside = fmin(power_at(frame, bin - OUTSIDE_LOBE_BINS), power_at(frame, bin + OUTSIDE_LOBE_BINS));
    return power > LEAST_SHARPNESS * outside;
}

/* The top of the parabola through the levels of three bins. */
static tone tone_at(const wb_long_frame *frame, int bin) {
    double left = log(power_at(frame, bin - 1));
    double middle = log(power_at(frame, bin));
    double right = log(power_at(frame, bin + 1));
    double shift = 0.5 * (left - right) / fmin(left - 2 * middle + right, -TINY_POWER);
    double hz = (bin + wb_clamp(shift, -0.5, 0.5)) * WB_LONG_BIN_HZ;
    return (tone){.pitch = 69 + WB_PITCH_CLASSES * log2(hz / 440), .amplitude = sqrt(power_at(frame, bin))};
}

static size_t step_of(double pitch) {
    return (size_t)lround(pitch * WB_KEY_STEPS_PER_SEMITONE) % WB_KEY_STEPS;
}

/* Every frame that sounds counts alike, however loud it is. */
void wb_key_meter_add(wb_key_meter *meter, const wb_long_frame *frame) {
    tone tones[END_BIN / 2]; /* no two are in neighbouring bins */
    size_t count = 0;
    double strongest = 0;
    for (int bin = FIRST_BIN; bin < END_BIN; bin++) {
        if (!is_tone(frame, bin))
            continue;
        tones[count] = tone_at(frame, bin);
        strongest = fmax(strongest, tones[count].amplitude);
        count++;
    }
    if (strongest < SILENT_AMPLITUDE)
        return;
    if (meter->frame_count % BLOCK_FRAMES == 0)
        WB_PUSH(&meter->blocks, (wb_octave_weights){0});
    meter->frame_count++;
    wb_octave_weights *block = WB_LAST(&meter->blocks);
    bool has_bass_note = false;
    for (const tone *each = tones; each < tones + count; each++) {
        double share = each->amplitude / strongest;
        if (share > FAINTEST_TONE && each->pitch >= LOWEST_TONE && each->pitch < HIGHEST_TONE)
            block->tones[step_of(each->pitch)] += sqrt(share);
        bool is_bass = each->pitch >= LOWEST_BASS_NOTE && each->pitch < HIGHEST_BASS_NOTE;
        if (!has_bass_note && is_bass && share > FAINTEST_BASS_NOTE) {
            block->bass_notes[step_of(each->pitch)]++;
            has_bass_note = true;
        }
    }
}

/* In semitones from A at 440 Hz, within a half: the circular mean of where the tones lie between the notes.
 */
static double find_tuning(const double steps[WB_KEY_STEPS]) {
    double across = 0;
    double up = 0;
    for (int step = 0; step < WB_KEY_STEPS; step++) {
        double angle = 2 * M_PI * step / WB_KEY_STEPS_PER_SEMITONE;
        across += steps[step] * cos(angle);
        up += steps[step] * sin(angle);
    }
    return atan2(up, across) / (2 * M_PI);
}

/* A step counts for less the further it is out of tune. */
static void fold_steps(const double steps[WB_KEY_STEPS], double tuning, double classes[WB_PITCH_CLASSES]) {
    memset(classes, 0, WB_PITCH_CLASSES * sizeof *classes);
    for (int step = 0; step < WB_KEY_STEPS; step++) {
        double pitch = (double)step / WB_KEY_STEPS_PER_SEMITONE - tuning + WB_PITCH_CLASSES;
        double closeness = cos(M_PI * (pitch - round(pitch)));
        classes[lround(pitch) % WB_PITCH_CLASSES] += steps[step] * closeness * closeness;
    }
}

static double mean_of(const double classes[WB_PITCH_CLASSES]) {
    double sum = 0;
    for (int i = 0; i < WB_PITCH_CLASSES; i++)
        sum += classes[i];
    return sum / WB_PITCH_CLASSES;
}

static double correlate(const double heard[WB_PITCH_CLASSES], const double profile[WB_PITCH_CLASSES],
                        int tonic) {
    double heard_mean = mean_of(heard);
    double profile_mean = mean_of(profile);
    double product = 0;
    double heard_squares = WB_PITCH_CLASSES * pow(EVEN_SHARE * heard_mean, 2);
    double profile_squares = 0;
    for (int degree = 0; degree < WB_PITCH_CLASSES; degree++) {
        double heard_offset = heard[(tonic + degree) % WB_PITCH_CLASSES] - heard_mean;
        double profile_offset = profile[degree] - profile_mean;
        product += heard_offset * profile_offset;
        heard_squares += heard_offset * heard_offset;
        profile_squares += profile_offset * profile_offset;
    }
    return heard_mean > 0 ? product / sqrt(heard_squares * profile_squares) : 0;
}

/* Of the blocks from `first` up to `end`. */
static wb_octave_weights sum_blocks(const wb_key_meter *meter, size_t first, size_t end) {
    wb_octave_weights sums = {0};
    for (size_t block = first; block < end; block++) {
        for (int step = 0; step < WB_KEY_STEPS; step++) {
            sums.tones[step] += meter->blocks.items[block].tones[step];
            sums.bass_notes[step] += meter->blocks.items[block].bass_notes[step];
        }
    }
    return sums;
}

/* The chance of each key, the major ones first. What they lack of 1 is the chance of none. */
static void weigh_keys(const wb_octave_weights *weights, const double opening[WB_PITCH_CLASSES],
                       double tuning, double chances[KEYS]) {
    double tones[WB_PITCH_CLASSES];
    double bass_notes[WB_PITCH_CLASSES];
    fold_steps(weights->tones, tuning, tones);
    fold_steps(weights->bass_notes, tuning, bass_notes);
    double total_odds = 1; /* each is over those of no key */
    for (int key = 0; key < KEYS; key++) {
        int mode = key / WB_PITCH_CLASSES;
        int tonic = key % WB_PITCH_CLASSES;
        double score = correlate(tones, tone_profiles[mode], tonic) +
                       BASS_WEIGHT * correlate(bass_notes, bass_profiles[mode], tonic) +
                       OPENING_WEIGHT * correlate(opening, tonic_chords[mode], tonic);
        chances[key] = exp((score - KEYLESS_SCORE) / SCORE_SCALE);
        total_odds += chances[key];
    }
    for (int key = 0; key < KEYS; key++)
        chances[key] /= total_odds;
}

/* A track that changes its key may fit a third one well as a whole, so each half must bear the key out. */
wb_musical_key wb_key_meter_read(const wb_key_meter *meter) {
    enum { WHOLE, FIRST_HALF, SECOND_HALF, PARTS };
    size_t count = meter->blocks.count;
    if (meter->frame_count < BLOCK_FRAMES) /* a few seconds hold a chord, and no key */
        return (wb_musical_key){0};
    const wb_octave_weights parts[PARTS] = {sum_blocks(meter, 0, count),
                                            sum_blocks(meter, 0, (count + 1) / 2),
                                            sum_blocks(meter, count / 2, count)};
    double tuning = find_tuning(parts[WHOLE].tones);
    double opening[WB_PITCH_CLASSES];
    fold_steps(meter->blocks.items[0].tones, tuning, opening);
    double chances[PARTS][KEYS];
    for (int part = 0; part < PARTS; part++)
        weigh_keys(&parts[part], opening, tuning, chances[part]);
    int best = 0;
    for (int key = 1; key < KEYS; key++)
        if (chances[WHOLE][key] > chances[WHOLE][best])
            best = key;
    double by_halves = (chances[FIRST_HALF][best] + chances[SECOND_HALF][best]) / 2;
    double confidence = wb_round(MOST_CONFIDENCE * fmin(chances[WHOLE][best], by_halves), WB_CURVE_STEPS);
    return (wb_musical_key){
        .is_found = confidence >= LEAST_CONFIDENCE,
        .tonic = best % WB_PITCH_CLASSES,
        .is_minor = best >= WB_PITCH_CLASSES,
        .confidence = confidence,
    };
}
