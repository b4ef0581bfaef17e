#include "generator/games/ship/pieces.h"

#include "base/random.h"
#include "generator/games/ship/footprint.h"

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

    wb_candidate candidate; /* the piece that is being placed */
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

/* The positions that would come within `gap` of a ship on the line. */
static wb_interval too_close(piece_placer *placer, double side, double gap) {
    stand_at(placer, placer->point.x + side * TRIAL_OFFSET);
    wb_interval blocked =
        wb_blocked_positions(placer->line, &placer->plan->recipe->ship, &placer->candidate.spawn);
    if (blocked.low > blocked.high)
        blocked = (wb_interval){placer->point.x, placer->point.x};
    return (wb_interval){blocked.low - gap, blocked.high + gap};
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
        .duration = wb_round_spawn(point->moment->duration),
        .prototype = &active->plan->level->prototypes[prototype],
    };
    int path = wb_choose(&piece->paths, input, wb_random(key, DRAW_PATH));
    wb_set_flight(placer->plan, &spawn, path,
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
        .range = {fmin(range.low, range.high), fmax(range.low, range.high)},
        .has_line = wb_has_formations(active),
        .line = point->x,
        .is_shot = piece->is_shot,
        .closes_lanes = wb_ship_rule_of(active)->close_lanes,
    };
    placer->candidate.cause.formation = point->formation->name;
    return true;
}

static double gap_for(const piece_placer *placer, const wb_piece *piece) {
    const wb_active_rule *active = placer->active;
    wb_curve_input input = wb_rule_input_at(active, placer->point.moment->time);
    int tightenings = WB_MIN(placer->point.phrase->returns, placer->tuning->most_tightenings);
    double setting = wb_setting_at(active->plan, active->rule, WB_SET_GAP, input);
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

static void place_all(piece_placer *placer, const wb_pieces *pieces) {
    for (size_t i = 0; i < pieces->count; i++)
        if (draw_candidate(placer, &pieces->items[i], wb_key(placer->point.key, i)))
            place_piece(placer, &pieces->items[i]);
}

static void place_moment(piece_placer *placer, const wb_line_point *point) {
    const wb_moment *moment = point->moment;
    placer->point = *point;
    placer->last_threat.prototype = NULL;
    placer->wanted_id = wb_plan_id_at(placer->plan->common, placer->active->rule->name, moment->time);
    place_all(placer, moment->accent ? &point->formation->on_accent : &point->formation->between);
    if (moment->opens_phrase) {
        placer->point.x = WB_MID_FIELD;
        place_all(placer, &point->formation->lead);
    }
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

void wb_place_pieces(wb_ship_plan *plan, const wb_active_rule *active, const wb_line *line) {
    wb_waypoint *waypoints = WB_NEW(wb_waypoint, line->count);
    for (size_t i = 0; i < line->count; i++)
        waypoints[i] = (wb_waypoint){line->items[i].moment->time, line->items[i].x};
    piece_placer placer = {
        .plan = plan,
        .tuning = &plan->tuning.pieces,
        .active = active,
        .line = {waypoints, line->count},
        .behind = WB_MID_FIELD,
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
    wb_free(waypoints);
}
