#include "generator/compose/compose.h"

#include "base/numbers.h"
#include "base/random.h"
#include "base/statistics.h"
#include "generator/compose/line.h"
#include "generator/compose/pieces.h"
#include "generator/compose/rhythm.h"
#include "generator/scopes.h"

/* A formation that has just played is held back, and recovers by this factor with each new phrase. */
#define FATIGUE 12.0
#define RECOVERY 0.62

enum { DRAW_FORMATION = 100 };

typedef struct {
    wb_voice voice;
    bool *silenced; /* for each stretch */
    int *program;   /* for each phrase, the formation that `program_seed` gives it */
    long long program_seed;
    wb_moments phrase, all;
} composer;

static uint64_t phrase_key(const composer *self, long long seed, const wb_phrase *phrase) {
    uint64_t key = wb_key_text(wb_key(0, (uint64_t)seed), self->voice.rule->name);
    return wb_key(key, (uint64_t)(int64_t)self->voice.plan->phrases.items[phrase->origin].key);
}

/* The best of those that suit the occasion and the intensity, or -1. */
static int pick_formation(const composer *self, const wb_phrase *phrase, wb_occasion occasion,
                          bool any_intensity, const double *fatigue) {
    const wb_choice *choice = &self->voice.rule->formations;
    const wb_phrase *origin = &self->voice.plan->phrases.items[phrase->origin];
    wb_curve_input at = {&self->voice.scope->origin, (phrase->start + phrase->end) / 2, origin->intensity};
    uint64_t key = phrase_key(self, self->program_seed, phrase);
    double best = 0;
    int picked = -1;
    for (size_t i = 0; i < choice->count; i++) {
        int index = choice->options[i].index;
        const wb_formation *formation = &self->voice.plan->recipe->formations[index];
        double luck = 0.3 + wb_random(wb_key_text(key, formation->name), DRAW_FORMATION);
        double score = wb_curve_at(&choice->options[i].weight, at, 1) * luck / (1 + fatigue[index]);
        bool suits =
            any_intensity || (formation->occasion == occasion && at.intensity >= formation->intensity.low &&
                              at.intensity <= formation->intensity.high);
        if (suits && score > best)
            best = score, picked = index;
    }
    return picked;
}

/* The whole track's formations under one seed. A region with its own seed takes its part of another
 * program, so it changes nothing around it. */
static void draw_program(composer *self, long long seed) {
    const wb_plan *plan = self->voice.plan;
    double *fatigue = WB_NEW(double, plan->recipe->formation_count);
    self->program_seed = seed;
    for (size_t i = 0; i < plan->phrases.count; i++) {
        const wb_phrase *phrase = &plan->phrases.items[i];
        int picked = phrase->occasion ? pick_formation(self, phrase, phrase->occasion, false, fatigue) : -1;
        int inherited = phrase->origin < i ? self->program[phrase->origin] : -1;
        if (picked < 0 && inherited >= 0 && !plan->recipe->formations[inherited].occasion)
            picked = inherited;
        for (int any = 0; any < 2 && picked < 0; any++)
            picked = pick_formation(self, phrase, WB_FOR_ANY, any, fatigue);
        for (size_t other = 0; other < plan->recipe->formation_count; other++)
            fatigue[other] = (int)other == picked ? fatigue[other] + FATIGUE : fatigue[other] * RECOVERY;
        self->program[i] = picked;
    }
    free(fatigue);
}

/* Lays out the whole phrase as this stretch would have it, and keeps the part that lies in it. */
static void play(composer *self, const wb_phrase *phrase, const wb_stretch *stretch, double start,
                 double end) {
    const wb_voice *voice = &self->voice;
    const wb_plan *plan = voice->plan;
    const wb_formation *formation = &voice->rule->own;
    bool formed = voice->rule->formations.count;
    if (formed) {
        if (self->program_seed != stretch->seed)
            draw_program(self, stretch->seed);
        int index =
            stretch->formation >= 0 ? stretch->formation : self->program[phrase - plan->phrases.items];
        if (index < 0)
            return;
        formation = &plan->recipe->formations[index];
    }
    wb_choose_rhythm(voice, phrase, formation, &self->phrase);
    wb_draw_line(voice, phrase, &formation->line, phrase_key(self, stretch->seed, phrase), &self->phrase);
    bool opened = false;
    WB_EACH (moment, &self->phrase) {
        moment->opens = !opened && !moment->ghost && moment->time >= phrase->start;
        opened |= moment->opens;
        if (formed)
            wb_keep_in_reach(voice, moment > self->phrase.items ? moment - 1 : NULL, moment);
        moment->formation = formation, moment->phrase = phrase;
        if (moment->time >= start && moment->time < end)
            WB_PUSH(&self->all, *moment);
    }
}

static void mark_silenced(composer *self) {
    const wb_plan *plan = self->voice.plan;
    for (size_t i = 0; i < plan->stretches.count; i++)
        self->silenced[i] = plan->stretches.items[i].locked;
    WB_EACH (scope, &plan->scopes)
        if (scope->region->mute && wb_word_index(self->voice.rule->name, scope->region->mute) >= 0)
            for (size_t i = wb_stretch_index(plan, scope->start);
                 i < plan->stretches.count && plan->stretches.items[i].start < scope->end; i++)
                self->silenced[i] = true;
}

static void play_phrase(composer *self, const wb_phrase *phrase) {
    const wb_plan *plan = self->voice.plan;
    const wb_stretch *stretches = plan->stretches.items;
    double start = fmax(phrase->start, self->voice.scope->start),
           end = fmin(phrase->end, self->voice.scope->end);
    for (size_t first = wb_stretch_index(plan, start), next = first; start < end; first = next) {
        while (next < plan->stretches.count && stretches[next].start < end &&
               stretches[next].seed == stretches[first].seed &&
               stretches[next].formation == stretches[first].formation &&
               self->silenced[next] == self->silenced[first])
            next++;
        double until = next > first && next < plan->stretches.count ? fmin(stretches[next].start, end) : end;
        if (!self->silenced[first])
            play(self, phrase, &stretches[first], start, until);
        start = until;
    }
}

/* Phrases are laid out alone, so their edges are mended here. */
static void join_phrases(composer *self) {
    const wb_voice *voice = &self->voice;
    const wb_plan *plan = voice->plan;
    wb_moment *moments = self->all.items;
    size_t kept = 0;
    WB_EACH (moment, &self->all) {
        bool crowded = kept && moment->time - moments[kept - 1].time <
                                   fmax(wb_least_gap(voice, moments[kept - 1].time), WB_SAME_MOMENT);
        if (crowded && moment->weight <= moments[kept - 1].weight)
            continue;
        kept -= crowded;
        double spacing = wb_setting_at(plan, voice->rule, WB_SET_SPACING, wb_voice_at(voice, moment->time));
        moment->ghost |= moment->time < fmax(plan->recipe->clear_seconds, 0.1) ||
                         wb_crowds(&plan->placed, moment->time, spacing);
        moments[kept++] = *moment;
    }
    self->all.count = kept;
    for (size_t i = kept; voice->rule->formations.count && i-- > 1;)
        wb_keep_in_reach(voice, &moments[i], &moments[i - 1]);
    const wb_place *place = &voice->rule->own.line;
    const wb_moment *last[WB_MIDI_NOTES + 1] = {0};
    for (size_t i = 0; !voice->rule->formations.count &&
                       (place->kind == WB_PLACE_GRAY || place->kind == WB_PLACE_KIT) && i < kept;
         i++) {
        const wb_moment **before =
            &last[place->kind == WB_PLACE_KIT || place->notes ? moments[i].note + 1 : 0];
        wb_interval range = wb_place_range(voice, place, &moments[i]);
        double half_code =
            (range.high - range.low) / 14; /* between two codes, so it repeats neither neighbour */
        if (*before && fabs((*before)->x - moments[i].x) < 1e-6)
            moments[i].x += (2 * moments[i].x < range.low + range.high ? 7 : -7) * half_code;
        *before = moments[i].ghost ? *before : &moments[i];
    }
}

static void run_rule(wb_plan *plan, const wb_scope *scope, const wb_rule *rule) {
    composer self = {.voice = {plan, rule, scope}, .program_seed = -1};
    self.silenced = WB_NEW(bool, plan->stretches.count);
    self.program = WB_NEW(int, plan->phrases.count);
    mark_silenced(&self);
    for (size_t i = WB_FIRST_FROM(plan->phrases.items, plan->phrases.count, end, scope->start);
         i < plan->phrases.count && plan->phrases.items[i].start < scope->end; i++)
        play_phrase(&self, &plan->phrases.items[i]);
    join_phrases(&self);
    size_t before = plan->spawns.count;
    wb_place_pieces(&self.voice, &self.all);
    for (size_t i = before; i < plan->spawns.count; i++)
        if (wb_in_play(&plan->spawns.items[i].spawn))
            WB_PUSH(&plan->taken, plan->spawns.items[i].spawn.time);
    wb_sort_apart(&plan->taken, WB_SAME_MOMENT);
    if (!self.all.count && !rule->fill && scope == plan->scopes.items)
        wb_plan_warn(plan, -1, "Rule \"%s\" found nothing to spawn on.", rule->name);
    free(self.silenced);
    free(self.program);
    free(self.phrase.items);
    free(self.all.items);
}

void wb_compose(wb_plan *plan) {
    for (int fill = 0; fill < 2; fill++)
        for (size_t i = plan->scopes.count; i--;) {
            const wb_scope *scope = &plan->scopes.items[i];
            for (const wb_rule *rule = scope->region->rules;
                 rule < scope->region->rules + scope->region->rule_count; rule++)
                if (rule->enabled && rule->fill == fill && plan->spawns.count <= 2UL * WB_MOST_SPAWNS)
                    run_rule(plan, scope, rule);
        }
}
