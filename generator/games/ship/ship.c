/* The ship game's table. Each phrase gets a formation (formations.c), which draws the line that the ship is
 * meant to fly (line.c) and stands pieces on it and beside it (pieces.c). A search then finds the route that
 * spoils the fewest spawns (search.c), and the rest are made to agree with it (settle.c). Rerolls, locks and
 * edits are laid over that (patches.c). */
#include "generator/games/ship/ship.h"

#include "generator/games/ship/fill.h"
#include "generator/games/ship/formations.h"
#include "generator/games/ship/patches.h"
#include "generator/games/ship/pieces.h"
#include "generator/games/ship/placed.h"
#include "generator/games/ship/report.h"
#include "generator/games/ship/settle.h"
#include "generator/games/ship/write.h"
#include "rules/ship/fairness.h"

static void *begin(wb_plan *plan, wb_error *error) {
    return wb_ship_plan_create(plan, error);
}

static const char *name_placed(const wb_recipe *recipe, const wb_placed_spawn *spawn) {
    const wb_ship_recipe *ship_recipe = recipe->game;
    const wb_ship_placed_spawn *placed = spawn->game;
    return ship_recipe->prototype_names[placed->prototype];
}

static bool place_by_hand(void *state, const wb_placement *placement) {
    return wb_add_placed_spawn(state, placement);
}

static bool choose_style(void *state, const wb_active_rule *active, wb_passage *passage,
                         wb_rhythm_style *style) {
    wb_choose_formation(state, active, passage);
    const wb_formation *formation = wb_passage_formation(state, active, passage);
    if (formation)
        *style = formation->style;
    return formation != NULL;
}

static void place(void *state, const wb_active_rule *active, const wb_passages *passages) {
    wb_line line = wb_draw_line(state, active, passages);
    wb_place_pieces(state, active, &line);
    WB_CLEAR(&line);
}

static bool settle(void *state, wb_error *error) {
    return wb_settle(state, error);
}

static void begin_patch(void *state, const wb_patch *patch) {
    wb_begin_ship_patch(state, patch);
}

static bool settle_patch(void *state, const wb_patch *patch, wb_error *error) {
    return wb_settle_ship_patch(state, patch, error);
}

static void fill_level(void *state) {
    wb_fill_ship_level(state);
}

static void end(void *state) {
    wb_ship_plan_destroy(state);
}

static bool prove(const wb_level *level, wb_error *error) {
    wb_verdict verdict;
    wb_judge_fairness(level, &verdict);
    if (verdict.fault_count)
        return wb_fail(error, "no fair level was found: at %.2f s %s", verdict.faults[0].time,
                       verdict.faults[0].message);
    return true;
}

const wb_game wb_ship_game = {
    .dialect = &wb_ship_dialect,
    .begin = begin,
    .name_placed = name_placed,
    .place_by_hand = place_by_hand,
    .choose_style = choose_style,
    .place = place,
    .settle = settle,
    .begin_patch = begin_patch,
    .settle_patch = settle_patch,
    .fill_level = fill_level,
    .end = end,
    .prove = prove,
    .report = wb_report_on_ship_level,
    .write_spawns = wb_write_ship_spawns,
    .write_proof = wb_write_route,
    .write_as_placed = wb_write_as_placed_spawn,
};
