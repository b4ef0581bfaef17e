#include "generator/games/ship/pieces.h"

#include "base/random.h"
#include "generator/games/ship/footprint.h"
#include "generator/games/ship/paths.h"
#include "generator/games/ship/risk.h"
#include <limits.h>

/* Apart from the draws that shapes.c makes with a point's key. */
enum { DRAW_CHANCE = 16, DRAW_PROTOTYPE, DRAW_PATH };

#define LEFT (-1.0)
#define RIGHT 1.0

/* A path's mirror image depends on where it stands, so it is first stood about as far aside as it will end
 * up. */
#define TRIAL_OFFSET 0.15
/* A path may start this far from the middle, just off the field, before its mirror image is preferred. */
#define FARTHEST_ENTRY 0.55
/* A bend in the line smaller than half a lane is no turn. */
#define LEAST_TURN 0.01
#define LEAST_PITCH_OCTAVES 1e-3
/* A formation that is laid over another may add this share of the risk. */
#define GUEST_RISK_SHARE 0.3

typedef struct {
    wb_ship_plan *plan;
    const wb_piece_tuning *tuning;
    const wb_active_rule *active;
    wb_route line;

    /* The moment that is being placed. */
    wb_line_point point;
    const char *wanted_id;
    double inside;        /* the side toward which the line turns: LEFT or RIGHT */
    double behind;        /* where the line was at the accent before */
    wb_spawn last_threat; /* its prototype is NULL if the moment has none yet */

    int last_partner_bar; /* in which the partner last played */

    /* The piece that is being placed. */
    const wb_formation *formation; /* the point's own, or a guest */
    double lead_seconds;           /* for which it stays, if it is a lead; otherwise 0 */
    double risk;                   /* the most that it may have */
    wb_candidate candidate;
} piece_placer;

/* A path enters on the field if one of its two mirror images does. */
static void stand_at(piece_placer *placer, double x) {
    wb_spawn *spawn = &placer->candidate.spawn;
    wb_move_candidate(&placer->candidate, wb_clamp(x, 0, 1));
    if (!spawn->path)
        return;
    bool flipped = placer->point.flipped;
    double entry_offset = wb_path_point(spawn->path, 0).x * (flipped ? -1 : 1);
    double as_drawn = fabs(x + entry_offset - WB_MID_FIELD);
    double mirrored = fabs(x - entry_offset - WB_MID_FIELD);
    bool enters_better_mirrored = as_drawn > fmax(mirrored, FARTHEST_ENTRY);
    spawn->mirror = flipped != enters_better_mirrored;
}

static void add_at(piece_placer *placer, double x) {
    const wb_spawn *spawn = &placer->candidate.spawn;
    stand_at(placer, x);
    bool is_added = wb_add_candidate(placer->plan, &placer->candidate, placer->wanted_id);
    if (is_added && wb_in_play(spawn))
        WB_PUSH(&placer->plan->common->taken, spawn->time);
    /* Even one that the recipe removes, so that its neighbours stay where they were. */
    if (wb_is_crossing_threat(spawn))
        placer->last_threat = *spawn;
}

/* The positions that would come within `gap` of a ship on the line, or on that side would be too risky. */
static wb_interval too_close(piece_placer *placer, double side, double gap) {
    stand_at(placer, placer->point.x + side * TRIAL_OFFSET);
    wb_interval blocked =
        wb_blocked_positions(placer->line, &placer->plan->recipe->ship, &placer->candidate.spawn);
    if (blocked.low > blocked.high)
        blocked = (wb_interval){placer->point.x, placer->point.x};
    blocked = (wb_interval){blocked.low - gap, blocked.high + gap};
    const wb_spawn *spawn = &placer->candidate.spawn;
    if (isfinite(placer->risk) && wb_is_crossing_threat(spawn)) {
        double *edge = side == LEFT ? &blocked.low : &blocked.high;
        *edge = wb_safe_enough_x(placer->line, &placer->plan->recipe->ship, spawn, *edge, side, placer->risk);
    }
    return blocked;
}

/* Returns false if there is no room on that side. Otherwise `*x` is where it stands, before it is drawn back
 * onto the field. */
static bool add_beside(piece_placer *placer, double side, double gap, double *x) {
    wb_interval blocked = too_close(placer, side, gap);
    *x = side == LEFT ? blocked.low : blocked.high;
    if (fabs(*x - WB_MID_FIELD) > WB_MID_FIELD + fmin(placer->tuning->edge_tolerance, gap))
        return false;
    add_at(placer, *x);
    return true;
}

static void add_on_either_side(piece_placer *placer, double best_side, double gap) {
    double x;
    if (!add_beside(placer, best_side, gap, &x))
        add_beside(placer, -best_side, gap, &x);
}

static void add_on_both_sides(piece_placer *placer, double gap) {
    double x;
    add_beside(placer, -placer->inside, gap, &x);
    add_beside(placer, placer->inside, gap, &x);
}

static void add_wall(piece_placer *placer, double side, double gap) {
    double first;
    if (!add_beside(placer, side, gap, &first))
        return;
    double step = side * (2 * placer->candidate.spawn.prototype->radius + placer->tuning->seam);
    for (int i = 1; fabs(first + i * step - WB_MID_FIELD) <= WB_MID_FIELD; i++)
        add_at(placer, first + i * step);
}

static bool add_if_clear(piece_placer *placer, double x, double gap) {
    wb_interval blocked = too_close(placer, x < placer->point.x ? LEFT : RIGHT, gap);
    if (x > blocked.low && x < blocked.high)
        return false;
    add_at(placer, x);
    return true;
}

static double pitch_position(wb_interval hz, wb_interval range, double frequency) {
    double lowest = wb_octaves(hz.low);
    double span = fmax(wb_octaves(hz.high) - lowest, LEAST_PITCH_OCTAVES);
    return wb_mix(range.low, range.high, wb_clamp((wb_octaves(frequency) - lowest) / span, 0, 1));
}

/* The other tones that start with this one, each at its own pitch. Returns whether there was room for any. */
static bool add_at_tones(piece_placer *placer, double gap) {
    const wb_peak_list *peaks = &placer->plan->common->analysis->peaks;
    const wb_place *place = &placer->point.formation->line;
    wb_interval range = wb_place_range(placer->active, place, placer->point.moment);
    double time = placer->point.moment->time;
    double end = time + placer->tuning->tone_seconds;
    double own_frequency = placer->candidate.cause.frequency;
    int added = 0;
    size_t i = WB_FIRST_FROM(peaks->items, peaks->count, time, time - placer->tuning->tone_seconds);
    for (; i < peaks->count && peaks->items[i].time < end && added < placer->tuning->most_tones; i++) {
        double frequency = peaks->items[i].frequency;
        if (!wb_interval_holds(place->hz, frequency))
            continue;
        placer->candidate.cause.frequency = frequency;
        if (add_if_clear(placer, pitch_position(place->hz, range, frequency), gap))
            added++;
    }
    placer->candidate.cause.frequency = own_frequency;
    return added > 0;
}

/* As close to the last threat as the ship can reach with a small detour. */
static void add_at_brink(piece_placer *placer) {
    const wb_spawn *threat = &placer->last_threat;
    double x = placer->point.x;
    if (threat->prototype) {
        double radius = placer->candidate.spawn.prototype->radius;
        double room = fabs(threat->x - x) - threat->prototype->radius - radius - placer->tuning->seam;
        double farthest = placer->plan->recipe->ship.radius + radius + placer->tuning->brink_detour;
        x += copysign(wb_clamp(room, 0, farthest), threat->x - x);
    }
    add_at(placer, x);
}

/* On a formation's line a tone is only a reason to spawn, and what lasts is a trail. */
static double duration_of(const piece_placer *placer, const wb_piece *piece, const wb_prototype *prototype) {
    const wb_moment *moment = placer->point.moment;
    if (!placer->tuning->stays_for_duration || !wb_has_formations(placer->active))
        return moment->duration;
    if (placer->lead_seconds > 0)
        return placer->lead_seconds;
    if (prototype->role == WB_ROLE_PICKUP && piece->stance == WB_AT_LINE && placer->point.trail_seconds > 0)
        return placer->point.trail_seconds;
    return placer->active->rule->sources[moment->source].kind == WB_ON_MIDI ? moment->duration : 0;
}

/* Makes the piece the placer's candidate. Returns false if chance leaves it out. */
static bool draw_candidate(piece_placer *placer, const wb_piece *piece, uint64_t key) {
    const wb_active_rule *active = placer->active;
    const wb_line_point *point = &placer->point;
    wb_curve_input input = wb_rule_input_at(active, point->moment->time);
    int prototype = wb_choose(&piece->prototypes, input, wb_random(key, DRAW_PROTOTYPE));
    if (prototype < 0 || wb_random(key, DRAW_CHANCE) >= wb_curve_at(&piece->chance, input))
        return false;

    wb_spawn spawn = {
        .time = point->moment->time,
        .x = point->x,
        .duration = wb_round_spawn(duration_of(placer, piece, &active->plan->level->prototypes[prototype])),
        .prototype = &active->plan->level->prototypes[prototype],
    };
    int path = wb_choose(&piece->paths, input, wb_random(key, DRAW_PATH));
    wb_set_flight(placer->plan, &spawn, wb_path_lasting(placer->plan, path, spawn.duration),
                  wb_setting_at(active->plan, active->rule, WB_SET_WARNING, input));

    wb_interval range = {0, 1};
    if (!wb_has_formations(active))
        range = wb_place_range(active, &point->formation->line, point->moment);
    placer->candidate = (wb_candidate){
        .spawn = spawn,
        .cause = wb_moment_cause(active, point->moment),
        .properties = &piece->properties,
        .scope = active->scope,
        .rule = active->rule,
        .formation = point->formation,
        .range = {fmin(range.low, range.high), fmax(range.low, range.high)},
        .has_line = wb_has_formations(active),
        .line = point->x,
        .is_shot = piece->is_shot,
        .closes_lanes = wb_ship_rule_of(active)->close_lanes,
    };
    placer->candidate.cause.formation = placer->formation->name;
    return true;
}

static double gap_for(const piece_placer *placer, const wb_piece *piece) {
    const wb_active_rule *active = placer->active;
    wb_curve_input input = wb_rule_input_at(active, placer->point.moment->time);
    int tightenings = WB_MIN(placer->point.phrase->returns, placer->tuning->most_tightenings);
    double setting = wb_setting_at(active->plan, active->rule, WB_SET_GAP, input);
    if (placer->point.phrase->stage == WB_INTRODUCE)
        setting *= placer->tuning->introduction_gap;
    return setting * wb_curve_at(&piece->gap, input) * (1 - placer->tuning->return_tightening * tightenings);
}

/* A piece with no room where it should stand goes inside the turn. */
static void place_piece(piece_placer *placer, const wb_piece *piece) {
    double gap = gap_for(placer, piece);
    switch (piece->stance) {
    case WB_AT_LINE:
        add_at(placer, placer->point.x);
        break;
    case WB_AT_INSIDE:
        add_on_either_side(placer, placer->inside, gap);
        break;
    case WB_AT_OUTSIDE:
        add_on_either_side(placer, -placer->inside, gap);
        break;
    case WB_AT_BOTH:
        add_on_both_sides(placer, gap);
        break;
    case WB_AT_WALL:
        add_wall(placer, -placer->inside, gap);
        add_wall(placer, placer->inside, gap);
        break;
    case WB_AT_BEHIND:
        if (!add_if_clear(placer, placer->behind, gap))
            add_on_either_side(placer, placer->inside, gap);
        break;
    case WB_AT_BRINK:
        add_at_brink(placer);
        break;
    case WB_AT_TONES:
        if (!add_at_tones(placer, gap))
            add_on_either_side(placer, placer->inside, gap);
        break;
    }
}

static double risk_for(const piece_placer *placer) {
    const wb_active_rule *active = placer->active;
    wb_curve_input input = wb_rule_input_at(active, placer->point.moment->time);
    double risk = wb_setting_at(active->plan, active->rule, WB_SET_RISK, input);
    if (isinf(risk))
        return risk;
    if (placer->formation != placer->point.formation)
        risk *= GUEST_RISK_SHARE;
    return wb_risk_per_threat(placer->plan->recipe, placer->formation, input, risk);
}

/* A partner brings only its threats. Its pickups would stand on those of the line. */
static void place_all(piece_placer *placer, const wb_formation *formation, const wb_pieces *pieces) {
    const wb_line_point *point = &placer->point;
    placer->formation = formation;
    placer->risk = pieces->count ? risk_for(placer) : 0;
    uint64_t key = formation == point->formation ? point->key : wb_key_text(point->key, formation->name);
    for (size_t i = 0; i < pieces->count; i++) {
        const wb_piece *piece = &pieces->items[i];
        if (piece->stage > point->phrase->stage || !draw_candidate(placer, piece, wb_key(key, i)))
            continue;
        if (formation == point->guests.partner && !wb_is_threat(&placer->candidate.spawn))
            continue;
        if (piece->burst)
            WB_PUSH(&placer->plan->bursts,
                    (wb_planned_burst){piece->burst, placer->candidate, placer->wanted_id});
        else
            place_piece(placer, piece);
    }
}

static void place_lead(piece_placer *placer, const wb_formation *formation, double end) {
    placer->point.x = WB_MID_FIELD;
    placer->lead_seconds = end - placer->point.moment->time;
    place_all(placer, formation, &formation->lead);
    placer->lead_seconds = 0;
}

/* It enters on the climax's first beat, whatever the seed, and no reroll replaces it. */
static void place_set_piece_lead(piece_placer *placer) {
    wb_ship_plan *plan = placer->plan;
    wb_interval climax = plan->common->climax;
    wb_moment entrance = *placer->point.moment;
    entrance.time = climax.low;
    placer->point.moment = &entrance;
    placer->wanted_id = wb_plan_id_at(plan->common, placer->active->rule->name, climax.low);
    size_t first = plan->candidates.count;
    place_lead(placer, placer->point.guests.set_piece, climax.high);
    for (size_t i = first; i < plan->candidates.count; i++)
        plan->candidates.items[i].is_set_piece = true;
    placer->point.moment = NULL;
}

static const wb_pieces *pieces_at(const wb_formation *formation, const wb_moment *moment) {
    return moment->accent ? &formation->on_accent : &formation->between;
}

static void place_moment(piece_placer *placer, const wb_line_point *point) {
    const wb_plan *common = placer->plan->common;
    const wb_moment *moment = point->moment;
    const wb_guests *guests = &point->guests;
    placer->point = *point;
    placer->last_threat.prototype = NULL;
    placer->wanted_id = wb_plan_id_at(placer->plan->common, placer->active->rule->name, moment->time);
    place_all(placer, point->formation, pieces_at(point->formation, moment));

    /* A partner joins in once a bar, between the accents, where it does not stand on the formation's own
     * threats. */
    int bar = wb_grid_position(&common->grid, moment->beats + WB_BEAT_TOLERANCE).bar;
    if (guests->partner && !moment->accent && bar != placer->last_partner_bar) {
        place_all(placer, guests->partner, &guests->partner->on_accent);
        placer->last_partner_bar = bar;
    }
    if (guests->set_piece)
        place_all(placer, guests->set_piece, pieces_at(guests->set_piece, moment));
    if (!moment->opens_phrase)
        return;
    place_lead(placer, point->formation, point->phrase->end);
    if (guests->set_piece && point->phrase->start == common->climax.low && !common->reroll)
        place_set_piece_lead(placer);
}

/* Where the line runs straight, the inside is toward the middle of the field. */
static double inside_of_turn(double behind, const wb_line_point *point, double ahead) {
    double bend = behind + ahead - 2 * point->x;
    if (fabs(bend) > LEAST_TURN)
        return bend < 0 ? LEFT : RIGHT;
    if (fabs(point->x - WB_MID_FIELD) > LEAST_TURN)
        return point->x > WB_MID_FIELD ? LEFT : RIGHT;
    return point->flipped ? RIGHT : LEFT;
}

/* The flight that the line stands for. It waits at each trail, and in a loop it goes on over the seam. */
static wb_waypoints trace_line(const wb_ship_plan *plan, const wb_line *line) {
    double loop_seconds = line->count ? plan->common->loop_seconds : 0;
    wb_waypoints waypoints = {0};
    if (loop_seconds > 0)
        WB_PUSH(&waypoints, (wb_waypoint){WB_LAST(line)->moment->time - loop_seconds, WB_LAST(line)->x});
    double trail_end = -INFINITY;
    for (size_t i = 0; i < line->count; i++) {
        const wb_line_point *point = &line->items[i];
        double time = point->moment->time;
        WB_PUSH(&waypoints, (wb_waypoint){time, point->x});
        trail_end = fmax(trail_end, time + point->trail_seconds);
        if (trail_end > time && i + 1 < line->count && trail_end < point[1].moment->time)
            WB_PUSH(&waypoints, (wb_waypoint){trail_end, point->x});
    }
    if (loop_seconds > 0)
        WB_PUSH(&waypoints, (wb_waypoint){line->items[0].moment->time + loop_seconds, line->items[0].x});
    return waypoints;
}

void wb_place_pieces(wb_ship_plan *plan, const wb_active_rule *active, const wb_line *line) {
    wb_waypoints waypoints = trace_line(plan, line);
    piece_placer placer = {
        .plan = plan,
        .tuning = &plan->tuning.pieces,
        .active = active,
        .line = {.points = waypoints.items, .count = waypoints.count},
        .behind = WB_MID_FIELD,
        .last_partner_bar = INT_MIN,
    };
    size_t next_accent = 0;
    for (size_t i = 0; i < line->count; i++) {
        const wb_line_point *point = &line->items[i];
        while (next_accent < line->count && (next_accent <= i || !line->items[next_accent].moment->accent))
            next_accent++;
        /* A phrase looks neither back nor ahead past its own ends, so that it is the same when it returns. */
        if (i > 0 && line->items[i - 1].phrase != point->phrase)
            placer.behind = point->x;
        bool has_accent_ahead = next_accent < line->count && line->items[next_accent].phrase == point->phrase;
        placer.inside =
            inside_of_turn(placer.behind, point, has_accent_ahead ? line->items[next_accent].x : point->x);
        if (!point->moment->silent && !wb_plan_is_overfull(plan->common))
            place_moment(&placer, point);
        if (point->moment->accent)
            placer.behind = point->x;
    }
    WB_CLEAR(&waypoints);
}
