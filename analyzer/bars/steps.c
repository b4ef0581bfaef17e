/* A step is described mostly by comparing it with others: how much the music changes there, and how like it
 * is to the step a bar earlier, for each length of bar. Such numbers are the same in any key and on any
 * instrument, so what the counter learns from some music holds for other music. It was trained on exactly
 * these, so changing one needs new weights. */
#include "analyzer/bars/steps.h"

#include <assert.h>

#include "analyzer/bars/step_sound.h"
#include "analyzer/signal/vector.h"
#include "base/host.h"
#include "base/numbers.h"

/* Added to squared lengths, so that near silence is like nothing else and divides safely. */
#define TONE_NOISE_FLOOR 1.0F
/* A step at 120 BPM. */
#define USUAL_STEP_SECONDS 0.25

enum {
    SOUND_SIZE = sizeof(wb_step_sound) / sizeof(float),
    LONGEST_SPAN = 16,                     /* steps: two bars of four */
    CONTEXT_STEPS = 8,                     /* each way, that a step's timbre is compared with */
    REGISTERS = 3,                         /* bass, middle and treble: equal parts of the tones */
    RHYTHM_SIZE = 2 * WB_STEP_TIMBRES + 8, /* the timbre, both attacks and the padding */
    BATCH_STEPS = 256,                     /* that a thread takes at a time: about a millisecond of work */
    /* Intervals, in bands. */
    MAJOR_THIRD = 9,
    FOURTH = 12,
    FIFTH = 16,
};

/* In steps: a beat, each length of bar, and two and four bars of four. */
static const size_t lags[] = {2, 4, 5, 6, 7, 8, 10, 12, 14, 16, 32};

typedef struct {
    const wb_step_sound *sounds;
    size_t count;
    size_t index;   /* of the step that is being described */
    float *written; /* where its next value goes */
} describer;

static void put(describer *self, float value) {
    *self->written = value;
    self->written++;
}

/* Of two vectors, with themselves and with each other. */
typedef struct {
    float aa, bb, ab;
} dot_products;

/* In one loop, so that no sum waits for its own last addition. */
WB_VECTORISED static dot_products multiply(const float *a, const float *b, size_t count) {
    wb_lanes aa = {0};
    wb_lanes bb = {0};
    wb_lanes ab = {0};
    for (size_t i = 0; i < count; i += WB_VECTOR_LANES) {
        aa += WB_LANES_AT(a + i) * WB_LANES_AT(a + i);
        bb += WB_LANES_AT(b + i) * WB_LANES_AT(b + i);
        ab += WB_LANES_AT(a + i) * WB_LANES_AT(b + i);
    }
    return (dot_products){wb_sum_lanes(&aa), wb_sum_lanes(&bb), wb_sum_lanes(&ab)};
}

/* The cosine of the angle between them. */
static float likeness(const float *a, const float *b, size_t count) {
    dot_products dots = multiply(a, b, count);
    float lengths = sqrtf((dots.aa + TONE_NOISE_FLOOR) * (dots.bb + TONE_NOISE_FLOOR));
    return (dots.ab + TONE_NOISE_FLOOR) / lengths;
}

/* The root keeps the difference between two small distances. */
static float unlikeness(const float *a, const float *b, size_t count) {
    return sqrtf(fmaxf(1 - likeness(a, b, count), 0));
}

static float rms_difference(const float *a, const float *b, size_t count) {
    dot_products dots = multiply(a, b, count);
    float squares = dots.aa + dots.bb - 2 * dots.ab;
    return sqrtf(fmaxf(squares, 0) / (float)count);
}

static float transposed_likeness(const float *chroma, size_t interval, const float *other) {
    float transposed[WB_STEP_CHROMA] = {0};
    for (size_t band = 0; band < WB_BANDS_PER_OCTAVE; band++)
        transposed[(band + interval) % WB_BANDS_PER_OCTAVE] = chroma[band];
    return likeness(transposed, other, WB_STEP_CHROMA);
}

/* Moves the mean of `taken` sounds on to the mean with one more. */
WB_VECTORISED static void add_to_mean(wb_step_sound *restrict mean, const wb_step_sound *restrict sound,
                                      size_t taken) {
    float *means = (float *)mean;
    const float *values = (const float *)sound;
    float share = 1 / (float)(taken + 1);
    for (size_t i = 0; i < SOUND_SIZE; i++)
        means[i] += (values[i] - means[i]) * share;
}

/* The distance between the mean sound before the step and that from it on. */
static void put_change(describer *self, const wb_step_sound *before, const wb_step_sound *after) {
    put(self, unlikeness(before->tones, after->tones, WB_STEP_TONES));
    put(self, unlikeness(before->chord, after->chord, WB_STEP_CHROMA));
    put(self, unlikeness(before->bass, after->bass, WB_STEP_CHROMA));
    put(self, sqrtf(rms_difference(before->timbre, after->timbre, WB_STEP_TIMBRES)));
}

/* A bass that moves by a fourth or a fifth, or plays its chord's root, is likely to be on a strong beat. */
static void put_root_motion(describer *self, const wb_step_sound *before, const wb_step_sound *after) {
    put(self, transposed_likeness(before->bass, FOURTH, after->bass));
    put(self, transposed_likeness(before->bass, FIFTH, after->bass));
    put(self, likeness(after->bass, after->chord, WB_STEP_CHROMA));
    put(self, transposed_likeness(after->bass, MAJOR_THIRD, after->chord));
    put(self, transposed_likeness(after->bass, FIFTH, after->chord));
}

/* The step against the mean of its surroundings. */
static void put_contrast(describer *self, const wb_step_sound *before, const wb_step_sound *after) {
    const wb_step_sound *own = &self->sounds[self->index];
    wb_step_sound around = *before;
    add_to_mean(&around, after, 1);
    for (size_t i = 0; i < WB_STEP_TIMBRES; i++)
        put(self, own->timbre[i] - around.timbre[i]);
    put(self, likeness(own->chord, around.chord, WB_STEP_CHROMA));
    put(self, likeness(own->bass, around.bass, WB_STEP_CHROMA));
}

/* Over spans of 1, 2, 4, 8 and 16 steps each way. At the very start, the step stands for what came before. */
static void put_changes(describer *self) {
    size_t index = self->index;
    wb_step_sound before = self->sounds[index];
    wb_step_sound after = self->sounds[index];
    for (size_t span = 1; span <= LONGEST_SPAN; span++) {
        if (span <= index)
            add_to_mean(&before, &self->sounds[index - span], span - 1);
        if (index + span <= self->count)
            add_to_mean(&after, &self->sounds[index + span - 1], span - 1);
        bool is_power_of_two = (span & (span - 1)) == 0;
        if (is_power_of_two)
            put_change(self, &before, &after);
        if (span == 2)
            put_root_motion(self, &before, &after);
        if (span == CONTEXT_STEPS)
            put_contrast(self, &before, &after);
    }
}

/* Puts each distance less their mean, then the mean. Lags that reach before the start give 0. */
static void put_centred(describer *self, const float *distances, size_t known) {
    float mean = 0;
    for (size_t i = 0; i < known; i++)
        mean += distances[i] / (float)known;
    for (size_t i = 0; i < WB_COUNT(lags); i++)
        put(self, i < known ? distances[i] - mean : 0);
    put(self, mean);
}

static void put_repetition(describer *self) {
    const wb_step_sound *own = &self->sounds[self->index];
    float in_tones[WB_COUNT(lags)];
    float in_rhythm[WB_COUNT(lags)];
    size_t known = 0;
    for (; known < WB_COUNT(lags) && lags[known] <= self->index; known++) {
        const wb_step_sound *earlier = own - lags[known];
        const size_t rhythm_at = offsetof(wb_step_sound, timbre) / sizeof(float);
        in_tones[known] = unlikeness(own->tones, earlier->tones, WB_STEP_TONES);
        in_rhythm[known] = sqrtf(
            rms_difference((const float *)own + rhythm_at, (const float *)earlier + rhythm_at, RHYTHM_SIZE));
    }
    put_centred(self, in_tones, known);
    put_centred(self, in_rhythm, known);
}

/* From 0 to 1 across the range. */
static float centre_of_mass(const float *tones, size_t count) {
    float moment = 0.5F * (float)count * TONE_NOISE_FLOOR;
    float mass = TONE_NOISE_FLOOR;
    for (size_t i = 0; i < count; i++) {
        moment += (float)i * tones[i] * tones[i];
        mass += tones[i] * tones[i];
    }
    return moment / mass / (float)count;
}

/* How much tone each register has and how much of it is new, and how high the bass and the rest lie. */
static void put_registers(describer *self) {
    const size_t width = WB_STEP_TONES / REGISTERS;
    const float *tones = self->sounds[self->index].tones;
    const float *earlier = self->sounds[self->index - (self->index > 0)].tones;
    for (size_t first = 0; first < WB_STEP_TONES; first += width) {
        float total = 0;
        float added = 0;
        for (size_t i = first; i < first + width; i++) {
            total += tones[i];
            added += WB_MAX(tones[i] - earlier[i], 0.0F);
        }
        put(self, sqrtf(total / (float)width));
        put(self, added / (total + TONE_NOISE_FLOOR));
    }
    put(self, centre_of_mass(tones, width));
    put(self, centre_of_mass(tones + width, WB_STEP_TONES - width));
}

static void put_step(describer *self, wb_step step) {
    const wb_step_sound *own = &self->sounds[self->index];
    float level = 0;
    for (size_t i = 0; i < WB_STEP_TIMBRES; i++) {
        put(self, sqrtf(own->attack[i]));
        level += own->timbre[i] / WB_STEP_TIMBRES;
    }
    for (size_t i = 0; i < WB_STEP_LATE_ATTACKS; i++)
        put(self, sqrtf(own->late_attack[i]));
    put(self, level);
    put(self, (float)log2((step.end - step.start) / USUAL_STEP_SECONDS));
    put_changes(self);
    put_repetition(self);
    put_registers(self);
}

typedef struct {
    const wb_spectrum *spectrum;
    int ceiling;
    const wb_step *steps;
    size_t count;
    wb_step_sound *sounds;
    float *descriptions;
} description_job;

static void measure_batch(void *context, size_t batch) {
    const description_job *job = context;
    size_t end = WB_MIN((batch + 1) * BATCH_STEPS, job->count);
    for (size_t i = batch * BATCH_STEPS; i < end; i++)
        wb_measure_step(job->spectrum, job->ceiling, job->steps[i], &job->sounds[i]);
}

static void describe_batch(void *context, size_t batch) {
    const description_job *job = context;
    size_t end = WB_MIN((batch + 1) * BATCH_STEPS, job->count);
    describer self = {.sounds = job->sounds, .count = job->count, .index = batch * BATCH_STEPS};
    self.written = job->descriptions + self.index * WB_COUNTER_INPUTS;
    for (; self.index < end; self.index++) {
        assert(job->steps[self.index].end > job->steps[self.index].start);
        put_step(&self, job->steps[self.index]);
    }
    assert(self.written == job->descriptions + end * WB_COUNTER_INPUTS);
}

void wb_describe_steps(const wb_spectrum *spectrum, int ceiling, const wb_step *steps, size_t count,
                       int threads, float *descriptions) {
    description_job job = {.spectrum = spectrum, .ceiling = ceiling, .steps = steps, .count = count};
    job.sounds = WB_NEW(wb_step_sound, count);
    job.descriptions = descriptions;
    size_t batches = (count + BATCH_STEPS - 1) / BATCH_STEPS;
    wb_host_parallel_for(batches, threads, measure_batch, &job);
    wb_host_parallel_for(batches, threads, describe_batch, &job);
    wb_free(job.sounds);
}
