#include "generator/select/moments.h"

#include <assert.h>

#include "generator/select/swells.h"
#include "generator/select/tune.h"

/* The steps in a beat. */
#define SIXTEENTHS 4.0
#define TRIPLETS 3.0
#define NO_STEPS 0.0

/* In shares of the snapping distance. A sound takes the other feel's step only if it is plainly on that and
 * off its own: a triplet and a sixteenth can be a twelfth of a beat apart, which is less than players'
 * scatter. */
#define PLAINLY_ON_DIVISOR 3
#define PLAINLY_OFF 0.6

/* A fallback's sound must be this far from any other, which is more than an eighth note at most tempos. */
#define FALLBACK_SECONDS 0.3

#define SEMITONE 1.0594630943592953
#define LOUDEST_VELOCITY 127.0
#define HZ_STEPS 10

typedef struct {
    const wb_active_rule *active;
    const wb_moment_tuning *tuning;
    const wb_analysis *analysis;
    const wb_grid *grid;
    double first_beat, end_beat;
    double start, end; /* seconds, reaching out by the snapping distance */
    bool in_triplets;
    int source; /* the one being gathered */
    wb_moments *moments;
} moment_gatherer;

/* It gives passages of the music, which may start in silence and between the steps. */
static bool follows_the_form(wb_source_kind kind) {
    return kind == WB_ON_SECTION || kind == WB_ON_ABOVE || kind == WB_ON_BELOW;
}

/* From a time to the nearest of so many steps in a beat. */
static double seconds_off_step(const wb_grid *grid, double time, double beats, double steps) {
    return fabs(wb_grid_seconds(grid, wb_round(beats, steps)) - time);
}

/* Whether the onsets between the beats sit nearer to thirds than to quarters. */
static bool feels_in_triplets(const moment_gatherer *gatherer) {
    const wb_onset_list *onsets = &gatherer->analysis->onsets;
    double farthest = gatherer->tuning->snap_seconds;
    double lean = 0;
    size_t i = WB_FIRST_FROM(onsets->items, onsets->count, time, gatherer->start);
    for (; i < onsets->count && onsets->items[i].time < gatherer->end; i++) {
        const wb_onset *onset = &onsets->items[i];
        double beats = wb_grid_beats(gatherer->grid, onset->time);
        double off_sixteenth = seconds_off_step(gatherer->grid, onset->time, beats, SIXTEENTHS);
        double off_triplet = seconds_off_step(gatherer->grid, onset->time, beats, TRIPLETS);
        lean += onset->strength * (fmin(off_sixteenth, farthest) - fmin(off_triplet, farthest));
    }
    return lean > 0;
}

static double own_steps(const moment_gatherer *gatherer) {
    return gatherer->in_triplets ? TRIPLETS : SIXTEENTHS;
}

/* The steps that a moment lies on: those of the passage's own feel, or of the other, or none. */
static double steps_under(const moment_gatherer *gatherer, const wb_moment *moment) {
    const wb_moment_tuning *tuning = gatherer->tuning;
    double other_steps = gatherer->in_triplets ? SIXTEENTHS : TRIPLETS;
    double off_own = seconds_off_step(gatherer->grid, moment->time, moment->beats, own_steps(gatherer));
    double off_other = seconds_off_step(gatherer->grid, moment->time, moment->beats, other_steps);
    if (off_other < tuning->snap_seconds / PLAINLY_ON_DIVISOR && off_own > tuning->snap_seconds * PLAINLY_OFF)
        return other_steps;
    wb_source_kind kind = gatherer->active->rule->sources[gatherer->source].kind;
    bool is_tone = kind == WB_ON_PEAK || kind == WB_ON_MELODY;
    double reach = is_tone ? tuning->peak_snap_seconds : tuning->snap_seconds;
    return off_own < reach ? own_steps(gatherer) : NO_STEPS;
}

static double weight_of_step(const moment_gatherer *gatherer, double beats, double steps) {
    const wb_moment_tuning *tuning = gatherer->tuning;
    double into_beat = beats - floor(beats);
    if (into_beat == 0)
        return wb_grid_position(gatherer->grid, beats).beat == 1 ? tuning->on_downbeat : tuning->on_beat;
    if (steps != own_steps(gatherer))
        return tuning->on_sixteenth;
    if (into_beat == 0.5)
        return tuning->on_eighth;
    return gatherer->in_triplets ? tuning->on_triplet : tuning->on_sixteenth;
}

/* Snaps a sound to its step, and returns the weight of its place in the bar. */
static double place_on_grid(const moment_gatherer *gatherer, wb_moment *moment) {
    const wb_rule *rule = gatherer->active->rule;
    moment->beats = wb_grid_beats(gatherer->grid, moment->time);
    if (!wb_grid_has_pulse(gatherer->grid))
        return 1;
    if (follows_the_form(rule->sources[gatherer->source].kind))
        return gatherer->tuning->on_downbeat;
    double steps = steps_under(gatherer, moment);
    if (steps == NO_STEPS) {
        /* Against a steady tempo, a sound between the steps is no reason to fill. */
        bool is_ignored = rule->fill && rule->snap && gatherer->analysis->tempo.kind != WB_GRID_TRACKED;
        return is_ignored ? 0 : gatherer->tuning->off_grid;
    }
    double step = wb_round(moment->beats, steps);
    bool comes_from_grid = rule->sources[gatherer->source].kind <= WB_ON_SUBDIVISION;
    if (rule->snap && !comes_from_grid) {
        moment->beats = step;
        moment->time = wb_grid_seconds(gatherer->grid, step);
    }
    return weight_of_step(gatherer, step, steps);
}

static void add_moment(const moment_gatherer *gatherer, wb_moment moment) {
    const wb_source *source = &gatherer->active->rule->sources[gatherer->source];
    double place_weight = place_on_grid(gatherer, &moment);
    double source_weight = wb_curve_at(&source->weight, wb_rule_input_at(gatherer->active, moment.time));
    moment.source = gatherer->source;
    moment.weight = place_weight * moment.strength * source_weight * (1 - moment.weight_lost);
    moment.time = wb_round_spawn(moment.time);
    /* A loop's first beat may be heard a hair before its start. */
    if (gatherer->active->plan->loop_seconds > 0 && moment.time < 0 && moment.time > -WB_SAME_MOMENT)
        moment.time = 0;
    bool is_inside = moment.beats >= gatherer->first_beat - WB_BEAT_TOLERANCE &&
                     moment.beats < gatherer->end_beat - WB_BEAT_TOLERANCE;
    if (moment.weight > 0 && is_inside)
        WB_PUSH(gatherer->moments, moment);
}

/* That of the onset there, if there is one. */
static double strength_of_step(const moment_gatherer *gatherer, double time) {
    const wb_onset_list *onsets = &gatherer->analysis->onsets;
    const wb_moment_tuning *tuning = gatherer->tuning;
    size_t near = WB_FIRST_FROM(onsets->items, onsets->count, time, time - tuning->snap_seconds);
    if (near == onsets->count || onsets->items[near].time >= time + tuning->snap_seconds)
        return tuning->bare_beat_strength;
    return fmax(onsets->items[near].strength, tuning->bare_beat_strength);
}

static void gather_steps(const moment_gatherer *gatherer, const wb_source *source) {
    const wb_grid *grid = gatherer->grid;
    if (!wb_grid_has_pulse(grid))
        return;
    int parts = source->kind == WB_ON_SUBDIVISION ? source->parts : 1;
    long first = lround(ceil(fmax(gatherer->first_beat, 0) * parts));
    long end = lround(fmin(gatherer->end_beat, (double)grid->count) * parts);
    for (long step = first; step < end; step++) {
        double beats = (double)step / parts;
        if (source->kind == WB_ON_DOWNBEAT && wb_grid_position(grid, beats).beat != 1)
            continue;
        double time = wb_grid_seconds(grid, beats);
        add_moment(
            gatherer,
            (wb_moment){.time = time, .strength = strength_of_step(gatherer, time), .note = WB_NOT_GIVEN});
    }
}

static bool hears_onset(const wb_source *source, const wb_onset *onset) {
    if (source->kind == WB_ON_ONSET)
        return source->band == WB_NOT_GIVEN || source->band == (int)onset->band;
    return onset->drums[WB_DRUM_KICK + (source->kind - WB_ON_KICK)];
}

static void gather_onsets(const moment_gatherer *gatherer, const wb_source *source) {
    const wb_onset_list *onsets = &gatherer->analysis->onsets;
    size_t i = WB_FIRST_FROM(onsets->items, onsets->count, time, gatherer->start);
    for (; i < onsets->count && onsets->items[i].time < gatherer->end; i++) {
        const wb_onset *onset = &onsets->items[i];
        if (hears_onset(source, onset))
            add_moment(gatherer,
                       (wb_moment){.time = onset->time, .strength = onset->strength, .note = WB_NOT_GIVEN});
    }
}

static void gather_peaks(const moment_gatherer *gatherer, const wb_source *source) {
    const wb_peak_list *peaks = &gatherer->analysis->peaks;
    size_t i = WB_FIRST_FROM(peaks->items, peaks->count, time, gatherer->start);
    for (; i < peaks->count && peaks->items[i].time < gatherer->end; i++) {
        const wb_peak *peak = &peaks->items[i];
        if (!wb_interval_holds(source->hz, peak->frequency) || (source->only_struck && peak->drifted))
            continue;
        wb_moment moment = {.time = peak->time,
                            .strength = peak->strength,
                            .duration = peak->duration,
                            .frequency = peak->frequency,
                            .note = WB_NOT_GIVEN};
        add_moment(gatherer, moment);
    }
}

/* By multiplying, since the C library's pow differs in its last bit between machines. */
static double note_frequency(int note) {
    double hz = WB_LOWEST_NOTE_HZ;
    for (int i = 0; i < note; i++)
        hz *= SEMITONE;
    return wb_round(hz, HZ_STEPS);
}

static void gather_melody(const moment_gatherer *gatherer, const wb_source *source) {
    const wb_melody *melody = &gatherer->analysis->melody;
    size_t i = WB_FIRST_FROM(melody->items, melody->count, time, gatherer->start);
    for (; i < melody->count && melody->items[i].time < gatherer->end; i++) {
        const wb_melody_note *note = &melody->items[i];
        int nearest_note = (int)lround(note->pitch);
        if (!wb_interval_holds(source->pitches, nearest_note))
            continue;
        if (source->widest_stray > 0 && wb_strays_from_tune(melody, i, source->widest_stray))
            continue;
        wb_moment moment = {.time = note->time,
                            .strength = note->strength,
                            .duration = note->duration,
                            .frequency = note_frequency(nearest_note),
                            .note = nearest_note,
                            .weight_lost = 1 - wb_note_importance(gatherer->tuning, melody, i)};
        add_moment(gatherer, moment);
    }
}

static bool matches(int wanted, int value) {
    return wanted == WB_NOT_GIVEN || wanted == value;
}

static bool hears_note(const wb_midi_filter *filter, const wb_note *note) {
    return filter->notes[note->pitch] && matches(filter->channel, note->channel) &&
           matches(filter->track, note->track) && matches(filter->drums, note->drum);
}

static void gather_notes(const moment_gatherer *gatherer, const wb_source *source) {
    const wb_midi *midi = gatherer->active->plan->midi;
    assert(midi);
    size_t i = WB_FIRST_FROM(midi->notes.items, midi->notes.count, time, gatherer->start);
    for (; i < midi->notes.count && midi->notes.items[i].time < gatherer->end; i++) {
        const wb_note *note = &midi->notes.items[i];
        if (!hears_note(&source->midi, note))
            continue;
        wb_moment moment = {.time = note->time,
                            .strength = wb_round(note->velocity / LOUDEST_VELOCITY, WB_SHARE_STEPS),
                            .note = note->pitch};
        if (!note->drum) {
            moment.duration = note->duration;
            moment.frequency = note_frequency(note->pitch);
        }
        add_moment(gatherer, moment);
    }
}

/* The nearest beat, if that is in the track and within reach; or else the time itself. */
static double snap_to_beat(const moment_gatherer *gatherer, double time, double reach) {
    const wb_grid *grid = gatherer->grid;
    double beat = wb_grid_seconds(grid, round(wb_grid_beats(grid, time)));
    bool is_in_track = beat >= 0 && beat < gatherer->analysis->track.duration;
    return wb_grid_has_pulse(grid) && is_in_track && fabs(beat - time) <= reach ? beat : time;
}

static void add_passage(const moment_gatherer *gatherer, wb_interval passage) {
    double intensity = wb_analysis_mean_intensity(gatherer->analysis, passage.low, passage.high);
    wb_moment moment = {.time = passage.low,
                        .strength =
                            fmax(wb_round(intensity, WB_SHARE_STEPS), gatherer->tuning->bare_beat_strength),
                        .duration = passage.high - passage.low,
                        .note = WB_NOT_GIVEN};
    add_moment(gatherer, moment);
}

static void gather_sections(const moment_gatherer *gatherer) {
    const wb_section_list *sections = &gatherer->analysis->sections;
    size_t i = WB_FIRST_FROM(sections->items, sections->count, start, gatherer->start);
    for (; i < sections->count && sections->items[i].start < gatherer->end; i++) {
        const wb_section *section = &sections->items[i];
        add_passage(gatherer,
                    (wb_interval){snap_to_beat(gatherer, section->start, WB_SAME_MOMENT), section->end});
    }
}

/* The intensity is smooth, so its crossing has no exact time, and goes to the nearest beat. */
static void gather_swells(const moment_gatherer *gatherer, const wb_source *source) {
    wb_interval span = {wb_grid_seconds(gatherer->grid, gatherer->first_beat - 1),
                        wb_grid_seconds(gatherer->grid, gatherer->end_beat + 1)};
    int direction = source->kind == WB_ON_ABOVE ? 1 : -1;
    wb_swells swells = wb_find_swells(gatherer->analysis, source->threshold, direction, span);
    WB_EACH (swell, &swells) {
        double start = snap_to_beat(gatherer, swell->low, gatherer->active->rule->snap ? INFINITY : 0);
        add_passage(gatherer, (wb_interval){start, fmax(swell->high, start)});
    }
    WB_CLEAR(&swells);
}

/* By time, and then the weightiest first. The rest only make the order total. */
static int compare_moments(const void *a, const void *b) {
    const wb_moment *first = a;
    const wb_moment *second = b;
    const double differences[] = {
        first->time - second->time,     second->weight - first->weight,
        first->source - second->source, second->frequency - first->frequency,
        first->note - second->note,     first->duration - second->duration,
        first->beats - second->beats,   first->strength - second->strength,
    };
    for (size_t i = 0; i < WB_COUNT(differences); i++)
        if (differences[i] != 0)
            return differences[i] > 0 ? 1 : -1;
    return 0;
}

/* The weightiest sound is the cause, and each source adds its weight once. */
static wb_moment merge_sounds(const wb_moment *sounds, size_t count) {
    bool counted[WB_MOST_SOURCES] = {0};
    wb_moment merged = sounds[0];
    double weight = 0;
    double first_frequency = 0;
    for (size_t i = 0; i < count; i++) {
        if (!counted[sounds[i].source])
            weight += sounds[i].weight;
        counted[sounds[i].source] = true;
        if (first_frequency == 0)
            first_frequency = sounds[i].frequency;
        if (sounds[i].weight > merged.weight)
            merged = sounds[i];
    }
    merged.weight = weight;
    if (merged.frequency == 0)
        merged.frequency = first_frequency;
    return merged;
}

/* Sounds that start together are one moment. */
static void merge_simultaneous(wb_moments *moments) {
    wb_moment *items = moments->items;
    size_t kept = 0;
    for (size_t first = 0; first < moments->count;) {
        size_t end = first + 1;
        while (end < moments->count && items[end].time - items[first].time <= WB_SAME_MOMENT)
            end++;
        wb_moment merged = merge_sounds(items + first, end - first);
        if (!kept || merged.time - items[kept - 1].time > WB_SAME_MOMENT) {
            items[kept] = merged;
            kept++;
        }
        first = end;
    }
    moments->count = kept;
}

/* The frequency of the strongest tone that starts at about this time and could be the tune, or 0. */
static double melody_at(const moment_gatherer *gatherer, double time) {
    const wb_peak_list *peaks = &gatherer->analysis->peaks;
    const wb_moment_tuning *tuning = gatherer->tuning;
    double strongest = 0;
    double frequency = 0;
    size_t i = WB_FIRST_FROM(peaks->items, peaks->count, time, time - tuning->melody_seconds);
    for (; i < peaks->count && peaks->items[i].time < time + tuning->melody_seconds; i++) {
        const wb_peak *peak = &peaks->items[i];
        if (peak->strength > strongest && wb_interval_holds(tuning->melody_hz, peak->frequency)) {
            strongest = peak->strength;
            frequency = peak->frequency;
        }
    }
    return frequency;
}

static void gather_source(const moment_gatherer *gatherer, const wb_source *source) {
    switch (source->kind) {
    case WB_ON_BEAT:
    case WB_ON_DOWNBEAT:
    case WB_ON_SUBDIVISION:
        gather_steps(gatherer, source);
        break;
    case WB_ON_ONSET:
    case WB_ON_KICK:
    case WB_ON_SNARE:
    case WB_ON_HAT:
        gather_onsets(gatherer, source);
        break;
    case WB_ON_PEAK:
        gather_peaks(gatherer, source);
        break;
    case WB_ON_MIDI:
        gather_notes(gatherer, source);
        break;
    case WB_ON_MELODY:
        gather_melody(gatherer, source);
        break;
    case WB_ON_SECTION:
        gather_sections(gatherer);
        break;
    case WB_ON_ABOVE:
    case WB_ON_BELOW:
        gather_swells(gatherer, source);
        break;
    }
}

static void gather_sources(moment_gatherer *gatherer, bool fallbacks) {
    const wb_rule *rule = gatherer->active->rule;
    for (size_t i = 0; i < rule->source_count; i++) {
        gatherer->source = (int)i;
        if (rule->sources[i].is_fallback == fallbacks)
            gather_source(gatherer, &rule->sources[i]);
    }
}

/* One on the very moment of another source stays too, and adds to its weight. */
static void keep_fallbacks_in_gaps(wb_moments *moments, size_t first_fallback) {
    if (first_fallback == moments->count)
        return;
    wb_sort(moments->items, first_fallback, sizeof *moments->items, compare_moments);
    size_t kept = first_fallback;
    for (size_t i = first_fallback; i < moments->count; i++) {
        double time = moments->items[i].time;
        size_t next = WB_FIRST_FROM(moments->items, first_fallback, time, time);
        double since = next > 0 ? time - moments->items[next - 1].time : INFINITY;
        double until = next < first_fallback ? moments->items[next].time - time : INFINITY;
        double distance = fmin(since, until);
        bool is_in_a_note = next > 0 && since < moments->items[next - 1].duration;
        if (distance > WB_SAME_MOMENT && (distance < FALLBACK_SECONDS || is_in_a_note))
            continue;
        moments->items[kept] = moments->items[i];
        kept++;
    }
    moments->count = kept;
}

void wb_gather_moments(const wb_active_rule *active, double first_beat, double end_beat,
                       wb_moments *moments) {
    const wb_plan *plan = active->plan;
    const wb_moment_tuning *tuning = &plan->tuning.moments;
    moment_gatherer gatherer = {
        .active = active,
        .tuning = tuning,
        .analysis = plan->analysis,
        .grid = &plan->grid,
        .first_beat = first_beat,
        .end_beat = end_beat,
        .start = wb_grid_seconds(&plan->grid, first_beat) - tuning->peak_snap_seconds,
        .end = wb_grid_seconds(&plan->grid, end_beat) + tuning->peak_snap_seconds,
        .moments = moments,
    };
    gatherer.in_triplets = feels_in_triplets(&gatherer);
    moments->count = 0;
    gather_sources(&gatherer, false);
    size_t first_fallback = moments->count;
    gather_sources(&gatherer, true);
    keep_fallbacks_in_gaps(moments, first_fallback);
    WB_SORT(moments, compare_moments);
    merge_simultaneous(moments);
    WB_EACH (moment, moments) {
        if (moment->frequency == 0 && moment->note == WB_NOT_GIVEN)
            moment->frequency = melody_at(&gatherer, moment->time);
        wb_find_tune(plan, moment);
    }
}

static bool is_in_sections(const wb_analysis *analysis, double time, const char *const *labels) {
    if (!analysis->sections.count)
        return false;
    const wb_section *section = &analysis->sections.items[wb_section_index(analysis, time)];
    for (const char *const *label = labels; *label; label++)
        if (wb_section_is_called(section, *label))
            return true;
    return false;
}

bool wb_moment_passes(const wb_active_rule *active, const wb_moment *moment) {
    const wb_plan *plan = active->plan;
    const wb_rule *rule = active->rule;
    if (rule->sections && !is_in_sections(plan->analysis, moment->time, rule->sections))
        return false;
    bool needs_a_sound = !follows_the_form(rule->sources[moment->source].kind);
    if (needs_a_sound &&
        !wb_is_audible(plan->analysis, moment->time, plan->tuning.moments.least_audible_intensity))
        return false;
    return moment->strength >= wb_curve_at(&rule->strength, wb_rule_input_at(active, moment->time));
}

wb_cause wb_moment_cause(const wb_active_rule *active, const wb_moment *moment) {
    return (wb_cause){
        .rule = active->rule->name,
        .source = wb_source_names[active->rule->sources[moment->source].kind],
        .strength = moment->strength,
        .frequency = moment->frequency > 0 ? moment->frequency : WB_NOT_GIVEN,
        .note = moment->note,
    };
}
