#include "generator/games/ship/risk.h"

#include "rules/ship/player.h"

/* A formation with fewer threats to a moment than this does not get to make each of them the deadlier. */
#define LEAST_THREATS_TO_A_MOMENT 0.4

/* Six aim noises further out, nobody is hit. Halving that finds the place to a thousandth. */
#define FARTHEST_PUSH 0.15
enum { HALVINGS = 7 };

/* How many threats the pieces stand beside the line, on average. Of a wall, only the two at the opening
 * matter. */
static double threats_beside(const wb_ship_recipe *recipe, const wb_pieces *pieces, wb_curve_input input) {
    double count = 0;
    WB_EACH (piece, pieces) {
        wb_role role = recipe->prototypes[piece->prototypes.items[0].index].role;
        if (role != WB_ROLE_HAZARD && role != WB_ROLE_ENEMY)
            continue;
        int sides = piece->stance == WB_AT_BOTH || piece->stance == WB_AT_WALL ? 2 : 1;
        count += sides * wb_curve_at(&piece->chance, input);
    }
    return count;
}

double wb_risk_per_threat(const wb_ship_recipe *recipe, const wb_formation *formation, wb_curve_input input,
                          double risk) {
    const wb_curve *accents = &formation->style.accents;
    double accent_share = accents->kind == WB_CURVE_UNSET ? 1 : wb_curve_at(accents, input);
    double threats = wb_mix(threats_beside(recipe, &formation->between, input),
                            threats_beside(recipe, &formation->on_accent, input), accent_share);
    return risk / fmax(threats, LEAST_THREATS_TO_A_MOMENT);
}

double wb_safe_enough_x(wb_route line, const wb_ship *ship, const wb_spawn *threat, double x, double side,
                        double chance) {
    wb_dodge dodge = wb_plan_dodge(&wb_practised_player, line, ship, threat);
    if (wb_hit_chance(&dodge, x) <= chance)
        return x;
    double too_near = x;
    double far_enough = x + side * FARTHEST_PUSH;
    for (int i = 0; i < HALVINGS; i++) {
        double middle = (too_near + far_enough) / 2;
        if (wb_hit_chance(&dodge, middle) <= chance)
            far_enough = middle;
        else
            too_near = middle;
    }
    return far_enough;
}
