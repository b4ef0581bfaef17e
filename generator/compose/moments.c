#include "generator/compose/moments.h"

#include "base/numbers.h"

#define SNAP_SECONDS 0.04
#define PEAK_SNAP_SECONDS 0.07 /* a tone with no attack has no exact start */
#define TONE_SECONDS 0.045
#define MELODY_LOW_HZ 180.0
#define MELODY_HIGH_HZ 2600.0
#define BARE_BEAT_STRENGTH 0.1
/* How much a moment's place in the bar adds to its weight. */
#define ON_DOWNBEAT 1.6
#define ON_BEAT 1.4
#define ON_EIGHTH 1.0
#define ON_TRIPLET 0.9
#define ON_SIXTEENTH 0.5
#define OFF_GRID 0.3

typedef struct {
    const wb_voice *voice;
    const wb_analysis *analysis;
    const wb_grid *grid;
    double first_beat, end_beat, start, end; /* the times reach out by the snapping distance */
    int source;
    bool triplets;
    wb_moments *moments;
} gatherer;

static double seconds_from(const wb_grid *grid, double time, double beats, double parts) {
    return fabs(wb_grid_seconds(grid, wb_round(beats, parts)) - time);
}

/* Whether the onsets between the beats sit nearer to thirds than to quarters. */
static bool feels_in_triplets(const gatherer *self) {
    const wb_onset_list *onsets = &self->analysis->onsets;
    double lean = 0;
    for (size_t i = WB_FIRST_FROM(onsets->items, onsets->count, time, self->start);
         i < onsets->count && onsets->items[i].time < self->end; i++) {
        double time = onsets->items[i].time, beats = wb_grid_beats(self->grid, time);
        double straight = seconds_from(self->grid, time, beats, 4),
               triplet = seconds_from(self->grid, time, beats, 3);
        lean += onsets->items[i].strength * (fmin(straight, SNAP_SECONDS) - fmin(triplet, SNAP_SECONDS));
    }
    return lean > 0;
}

/* Snaps a moment to the passage's own feel, or to the other if it is clearly there, and weighs its place. */
static double place_on_grid(const gatherer *self, wb_moment *moment, bool exact) {
    double own = self->triplets ? 3 : 4, other = 7 - own;
    double reach =
        self->voice->rule->sources[self->source].kind == WB_ON_PEAK ? PEAK_SNAP_SECONDS : SNAP_SECONDS;
    moment->beats = wb_grid_beats(self->grid, moment->time);
    if (!wb_grid_has_pulse(self->grid))
        return 1;
    double near = seconds_from(self->grid, moment->time, moment->beats, own),
           far = seconds_from(self->grid, moment->time, moment->beats, other);
    double parts = far < SNAP_SECONDS / 3 && near > SNAP_SECONDS * 0.6 ? other : near < reach ? own : 0;
    if (parts == 0) /* against a steady tempo, a sound between the steps is no reason to fill */
        return self->voice->rule->fill && self->voice->rule->snap &&
                       self->analysis->tempo.kind != WB_GRID_TRACKED
                   ? 0
                   : OFF_GRID;
    double beats = wb_round(moment->beats, parts), part = beats - floor(beats);
    if (self->voice->rule->snap && !exact)
        moment->beats = beats, moment->time = wb_grid_seconds(self->grid, beats);
    if (part == 0)
        return wb_grid_position(self->grid, beats).beat == 1 ? ON_DOWNBEAT : ON_BEAT;
    return parts != own ? ON_SIXTEENTH : part == 0.5 ? ON_EIGHTH : self->triplets ? ON_TRIPLET : ON_SIXTEENTH;
}

static void offer(const gatherer *self, wb_moment moment, bool exact) {
    const wb_source *source = &self->voice->rule->sources[self->source];
    moment.source = self->source;
    moment.weight = place_on_grid(self, &moment, exact) * moment.strength *
                    wb_curve_at(&source->weight, wb_voice_at(self->voice, moment.time), 1);
    moment.time = wb_round(moment.time, WB_SPAWN_STEPS);
    if (moment.weight > 0 && moment.beats >= self->first_beat - 1e-6 && moment.beats < self->end_beat - 1e-6)
        WB_PUSH(self->moments, moment);
}

static void offer_grid(const gatherer *self, const wb_source *source) {
    const wb_onset_list *onsets = &self->analysis->onsets;
    int parts = source->kind == WB_ON_SUBDIVISION ? source->parts : 1;
    if (!wb_grid_has_pulse(self->grid))
        return;
    long last = lround(fmin(self->end_beat, (double)self->grid->count) * parts);
    for (long step = lround(ceil(fmax(self->first_beat, 0) * parts)); step < last; step++) {
        double beats = (double)step / parts;
        wb_moment moment = {
            .time = wb_grid_seconds(self->grid, beats), .strength = BARE_BEAT_STRENGTH, .note = -1};
        size_t near = WB_FIRST_FROM(onsets->items, onsets->count, time, moment.time - SNAP_SECONDS);
        if (near < onsets->count && onsets->items[near].time < moment.time + SNAP_SECONDS)
            moment.strength = fmax(onsets->items[near].strength, BARE_BEAT_STRENGTH);
        if (source->kind != WB_ON_DOWNBEAT || wb_grid_position(self->grid, beats).beat == 1)
            offer(self, moment, true);
    }
}

static void offer_onsets(const gatherer *self, const wb_source *source) {
    const wb_onset_list *onsets = &self->analysis->onsets;
    for (size_t i = WB_FIRST_FROM(onsets->items, onsets->count, time, self->start);
         i < onsets->count && onsets->items[i].time < self->end; i++) {
        const wb_onset *onset = &onsets->items[i];
        if (source->kind == WB_ON_ONSET ? source->band < 0 || source->band == (int)onset->band
                                        : onset->drums[source->kind - WB_ON_KICK])
            offer(self, (wb_moment){.time = onset->time, .strength = onset->strength, .note = -1}, false);
    }
}

static void offer_peaks(const gatherer *self, const wb_source *source) {
    const wb_peak_list *peaks = &self->analysis->peaks;
    for (size_t i = WB_FIRST_FROM(peaks->items, peaks->count, time, self->start);
         i < peaks->count && peaks->items[i].time < self->end; i++) {
        const wb_peak *peak = &peaks->items[i];
        if (peak->frequency >= source->hz.low && peak->frequency <= source->hz.high)
            offer(self,
                  (wb_moment){.time = peak->time,
                              .strength = peak->strength,
                              .duration = peak->duration,
                              .frequency = peak->frequency,
                              .note = -1},
                  false);
    }
}

static double note_frequency(int note) {
    double hz = 8.175798915643707;
    while (note--)
        hz *= 1.0594630943592953;
    return wb_round(hz, 10);
}

static void offer_notes(const gatherer *self, const wb_source *source) {
    const wb_midi *midi = self->voice->plan->midi;
    for (size_t i = midi ? WB_FIRST_FROM(midi->notes.items, midi->notes.count, time, self->start) : 0;
         midi && i < midi->notes.count && midi->notes.items[i].time < self->end; i++) {
        const wb_note *note = &midi->notes.items[i];
        if (source->notes[note->pitch] && (source->channel < 0 || source->channel == note->channel) &&
            (source->track < 0 || source->track == note->track) &&
            (source->drums < 0 || source->drums == note->drum))
            offer(self,
                  (wb_moment){.time = note->time,
                              .strength = wb_round(note->velocity / 127.0, WB_SHARE_STEPS),
                              .duration = note->drum ? 0 : note->duration,
                              .frequency = note->drum ? 0 : note_frequency(note->pitch),
                              .note = note->pitch},
                  false);
    }
}

static int compare_moments(const void *a, const void *b) {
    const wb_moment *first = a, *second = b;
    const double orders[] = {first->time - second->time,     second->weight - first->weight,
                             first->source - second->source, second->frequency - first->frequency,
                             first->note - second->note,     first->duration - second->duration,
                             first->beats - second->beats,   first->strength - second->strength};
    for (size_t i = 0; i < WB_COUNT(orders); i++)
        if (orders[i] != 0)
            return orders[i] > 0 ? 1 : -1;
    return 0;
}

/* Sounds that start together are one moment. The heaviest is its cause, and each source adds its weight once.
 */
static void merge(wb_moments *moments) {
    size_t kept = 0;
    for (size_t first = 0, next = 0; first < moments->count; first = next) {
        wb_moment lead = moments->items[first];
        double weight = 0, frequency = 0;
        uint64_t counted = 0;
        for (; next < moments->count &&
               moments->items[next].time - moments->items[first].time <= WB_SAME_MOMENT;
             next++) {
            const wb_moment *member = &moments->items[next];
            weight += counted >> member->source & 1U ? 0 : member->weight;
            counted |= 1ULL << member->source;
            frequency = frequency > 0 ? frequency : member->frequency;
            lead = member->weight > lead.weight ? *member : lead;
        }
        lead.weight = weight;
        lead.frequency = lead.frequency > 0 ? lead.frequency : frequency;
        if (!kept || lead.time - moments->items[kept - 1].time > WB_SAME_MOMENT)
            moments->items[kept++] = lead;
    }
    moments->count = kept;
}

static double melody_at(const wb_peak_list *peaks, double time) {
    double strongest = 0, frequency = 0;
    for (size_t i = WB_FIRST_FROM(peaks->items, peaks->count, time, time - TONE_SECONDS);
         i < peaks->count && peaks->items[i].time < time + TONE_SECONDS; i++)
        if (peaks->items[i].strength > strongest && peaks->items[i].frequency >= MELODY_LOW_HZ &&
            peaks->items[i].frequency <= MELODY_HIGH_HZ)
            strongest = peaks->items[i].strength, frequency = peaks->items[i].frequency;
    return frequency;
}

void wb_gather_moments(const wb_voice *voice, double first_beat, double end_beat, wb_moments *moments) {
    const wb_plan *plan = voice->plan;
    gatherer self = {voice, plan->analysis, &plan->grid, first_beat, end_beat, .moments = moments};
    self.start = wb_grid_seconds(self.grid, first_beat) - PEAK_SNAP_SECONDS;
    self.end = wb_grid_seconds(self.grid, end_beat) + PEAK_SNAP_SECONDS;
    self.triplets = feels_in_triplets(&self);
    moments->count = 0;
    for (; (size_t)self.source < voice->rule->source_count; self.source++) {
        const wb_source *source = &voice->rule->sources[self.source];
        if (source->kind <= WB_ON_SUBDIVISION)
            offer_grid(&self, source);
        else if (source->kind <= WB_ON_HAT)
            offer_onsets(&self, source);
        else if (source->kind == WB_ON_PEAK)
            offer_peaks(&self, source);
        else
            offer_notes(&self, source);
    }
    WB_SORT(moments, compare_moments);
    merge(moments);
    WB_EACH (moment, moments)
        if (moment->frequency == 0 && moment->note < 0)
            moment->frequency = melody_at(&plan->analysis->peaks, moment->time);
}

bool wb_moment_passes(const wb_voice *voice, const wb_moment *moment) {
    const wb_analysis *analysis = voice->plan->analysis;
    const wb_rule *rule = voice->rule;
    if (rule->sections &&
        (!analysis->sections.count ||
         wb_word_index(analysis->sections.items[wb_section_index(analysis, moment->time)].label,
                       rule->sections) < 0))
        return false;
    return wb_is_audible(analysis, moment->time) &&
           moment->strength >= wb_curve_at(&rule->strength, wb_voice_at(voice, moment->time), 0);
}
