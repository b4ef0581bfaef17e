#include "generator/compose/pieces.h"

#include "base/numbers.h"
#include "base/random.h"
#include "generator/compose/line.h"
#include "generator/route/footprint.h"
#include "generator/scopes.h"

#define RETURN_TIGHTENING 0.12 /* each time that music returns, up to twice, its gaps close by this share */
#define SEAM 0.012             /* between objects that stand side by side */
#define EDGE_TOLERANCE 0.04    /* a piece this far past the edge is drawn back to it, if there is room */
#define TONE_SECONDS 0.08

enum { MOST_TONES = 2, DRAW_CHANCE = 16, DRAW_PROTOTYPE, DRAW_PATH };

typedef struct {
    const wb_voice *voice;
    wb_route line;
    const wb_moment *moment;
    const char *name; /* of the moment, for ids */
    double inside;    /* the side toward which the line turns: -1 or 1 */
    double behind;    /* where it was at the accent before */
    wb_spawn threat;  /* the last at this moment; its prototype is NULL if there is none */
    wb_planned planned;
} placer;

/* A path enters on the field if one of its two mirror images does. */
static void stand_at(placer *self, double x) {
    wb_spawn *spawn = &self->planned.spawn;
    wb_plan_move(&self->planned, wb_clamp(x, 0, 1));
    if (!spawn->path)
        return;
    double offset = wb_path_point(spawn->path, 0).x * (self->moment->flipped ? -1 : 1);
    spawn->mirror = self->moment->flipped != (fabs(x + offset - 0.5) > fmax(fabs(x - offset - 0.5), 0.55));
}

static void add(placer *self, double x) {
    stand_at(self, x);
    wb_plan_add(self->voice->plan, &self->planned, self->name);
    if (wb_is_threat(&self->planned.spawn) && self->planned.spawn.crosses)
        self->threat = self->planned.spawn;
}

/* The positions that would come within `gap` of a ship on the line. */
static wb_interval forbidden(placer *self, double side, double gap) {
    stand_at(self, self->moment->x + side * 0.15);
    wb_interval blocked =
        wb_blocked_positions(self->line, &self->voice->plan->recipe->ship, &self->planned.spawn);
    if (blocked.low > blocked.high)
        blocked.low = blocked.high = self->moment->x;
    return (wb_interval){blocked.low - gap, blocked.high + gap};
}

/* Returns where it stands, or NAN if there is no room on that side. */
static double add_beside(placer *self, double side, double gap) {
    wb_interval blocked = forbidden(self, side, gap);
    double x = side < 0 ? blocked.low : blocked.high;
    if (fabs(x - 0.5) > 0.5 + fmin(EDGE_TOLERANCE, gap))
        return NAN;
    add(self, x);
    return x;
}

static void add_wall(placer *self, double side, double gap) {
    double radius = self->planned.spawn.prototype->radius, first = add_beside(self, side, gap),
           step = side * (2 * radius + SEAM);
    for (int i = 1; fabs(first + i * step - 0.5) <= 0.5; i++)
        add(self, first + i * step);
}

static bool add_if_clear(placer *self, double x, double gap) {
    wb_interval blocked = forbidden(self, x < self->moment->x ? -1 : 1, gap);
    if (x > blocked.low && x < blocked.high)
        return false;
    add(self, x);
    return true;
}

/* The other tones that start with this one, each at its own pitch. */
static bool add_tones(placer *self, double gap) {
    const wb_peak_list *peaks = &self->voice->plan->analysis->peaks;
    const wb_place *place = &self->moment->formation->line;
    wb_interval range = wb_place_range(self->voice, place, self->moment);
    double time = self->moment->time;
    int added = 0;
    for (size_t i = WB_FIRST_FROM(peaks->items, peaks->count, time, time - TONE_SECONDS);
         i < peaks->count && peaks->items[i].time < time + TONE_SECONDS && added < MOST_TONES; i++) {
        self->planned.frequency = peaks->items[i].frequency;
        if (self->planned.frequency >= place->hz.low && self->planned.frequency <= place->hz.high)
            added += add_if_clear(self, wb_pitch_position(place->hz, range, self->planned.frequency), gap);
    }
    self->planned.frequency = self->moment->frequency;
    return added;
}

static void add_at_brink(placer *self) {
    const wb_spawn *threat = &self->threat;
    double x = self->moment->x;
    if (threat->prototype) {
        double room =
            fabs(threat->x - x) - threat->prototype->radius - self->planned.spawn.prototype->radius - SEAM;
        /* The ship need not leave the line far to reach it. */
        x += copysign(
            wb_clamp(room, 0,
                     self->voice->plan->recipe->ship.radius + self->planned.spawn.prototype->radius + 0.02),
            threat->x - x);
    }
    add(self, x);
}

static bool prepare(placer *self, const wb_piece *piece, uint64_t key) {
    const wb_voice *voice = self->voice;
    const wb_moment *moment = self->moment;
    wb_plan *plan = voice->plan;
    wb_curve_input at = wb_voice_at(voice, moment->time);
    int prototype = wb_choose(&piece->spawn, at, wb_random(key, DRAW_PROTOTYPE));
    if (prototype < 0 || wb_random(key, DRAW_CHANCE) >= wb_curve_at(&piece->chance, at, 1))
        return false;
    wb_interval range = voice->rule->formations.count
                            ? (wb_interval){0, 1}
                            : wb_place_range(voice, &moment->formation->line, moment);
    self->planned =
        (wb_planned){.spawn = {.time = moment->time,
                               .x = moment->x,
                               .duration = wb_round(moment->duration, WB_SPAWN_STEPS),
                               .prototype = &plan->recipe->prototypes[prototype],
                               .rule = voice->rule->name,
                               .source = wb_source_names[voice->rule->sources[moment->source].kind],
                               .strength = moment->strength},
                     .shot = piece->shot,
                     .closes_lanes = voice->rule->close_lanes,
                     .range = {fmin(range.low, range.high), fmax(range.low, range.high)},
                     .line = moment->x,
                     .formation = moment->formation->name,
                     .frequency = moment->frequency,
                     .note = moment->note,
                     .properties = piece->properties,
                     .origin = &voice->scope->origin};
    wb_plan_flight(plan, &self->planned.spawn, wb_choose(&piece->path, at, wb_random(key, DRAW_PATH)),
                   wb_setting_at(plan, voice->rule, WB_SET_WARNING, at));
    return true;
}

static void place_piece(placer *self, const wb_piece *piece) {
    const wb_voice *voice = self->voice;
    wb_curve_input at = wb_voice_at(voice, self->moment->time);
    double gap = wb_setting_at(voice->plan, voice->rule, WB_SET_GAP, at) * wb_curve_at(&piece->gap, at, 1) *
                 (1 - RETURN_TIGHTENING * WB_MIN(self->moment->phrase->returns, 2));
    double side = piece->at == WB_AT_OUTSIDE ? -self->inside : self->inside;
    if (piece->at == WB_AT_LINE) {
        add(self, self->moment->x);
    } else if (piece->at == WB_AT_BRINK) {
        add_at_brink(self);
    } else if (piece->at == WB_AT_WALL) {
        add_wall(self, -side, gap);
        add_wall(self, side, gap);
    } else if (piece->at == WB_AT_BOTH) {
        add_beside(self, -side, gap);
        add_beside(self, side, gap);
    } else if (!(piece->at == WB_AT_BEHIND && add_if_clear(self, self->behind, gap)) &&
               !(piece->at == WB_AT_TONES && add_tones(self, gap))) {
        if (isnan(add_beside(self, side, gap)))
            add_beside(self, -side, gap);
    }
}

static void place_all(placer *self, const wb_pieces *pieces) {
    for (size_t i = 0; i < pieces->count; i++)
        if (prepare(self, &pieces->items[i], wb_key(self->moment->key, i)))
            place_piece(self, &pieces->items[i]);
}

/* A formation's lead enters with the phrase, in the middle of the field. */
static void place_lead(placer *self) {
    const wb_moment *first = self->moment;
    wb_moment centred = *first;
    centred.x = 0.5;
    self->moment = &centred;
    place_all(self, &first->formation->lead);
    self->moment = first;
}

void wb_place_pieces(const wb_voice *voice, const wb_moments *moments) {
    wb_waypoint *points = WB_NEW(wb_waypoint, moments->count);
    for (size_t i = 0; i < moments->count; i++)
        points[i] = (wb_waypoint){moments->items[i].time, moments->items[i].x};
    placer self = {.voice = voice, .line = {points, moments->count}, .behind = 0.5};
    const wb_moment *end = moments->items + moments->count, *next = moments->items;
    WB_EACH (moment, moments) {
        while (next < end && (next <= moment || !next->accent))
            next++;
        if (moment > moments->items && moment[-1].phrase != moment->phrase)
            self.behind = moment->x;
        double ahead = next < end && next->phrase == moment->phrase ? next->x : moment->x,
               turn = self.behind + ahead - 2 * moment->x;
        turn = fabs(turn) > 0.01              ? turn
               : fabs(moment->x - 0.5) > 0.01 ? 0.5 - moment->x
                                              : moment->flipped - 0.5;
        self.inside = turn < 0 ? -1 : 1;
        if (!moment->ghost && voice->plan->spawns.count <= 2UL * WB_MOST_SPAWNS) {
            char position[WB_POSITION_SIZE];
            wb_grid_name(&voice->plan->grid, moment->time, position);
            self.moment = moment, self.threat.prototype = NULL;
            self.name = wb_plan_text(voice->plan, "%s@%s", voice->rule->name, position);
            place_all(&self, moment->accent ? &moment->formation->on_accent : &moment->formation->between);
            if (moment->opens)
                place_lead(&self);
        }
        self.behind = moment->accent ? moment->x : self.behind;
    }
    free(points);
}
