#include "generator/compose/hand.h"

#include "base/numbers.h"
#include "base/statistics.h"
#include "generator/scopes.h"

#define EARLIEST_SECONDS 0.05

static bool place_spawn(wb_plan *plan, const wb_scope *scope, const wb_hand_spawn *hand, wb_error *error) {
    double time = wb_round(wb_when_seconds(hand->at, &scope->origin), WB_SPAWN_STEPS),
           duration = plan->analysis->track.duration;
    const wb_prototype *prototype = &plan->recipe->prototypes[hand->prototype];
    char position[WB_POSITION_SIZE];
    wb_grid_name(&plan->grid, time, position);
    if (time < EARLIEST_SECONDS || time > duration)
        return wb_fail(error,
                       "the %s placed at %s in \"%s\" falls at %.2f s, but needs a time from %g s to the "
                       "track's end at %.2f s",
                       prototype->name, position, scope->region->name, time, EARLIEST_SECONDS, duration);
    if (time > scope->end + 1e-3)
        wb_plan_warn(
            plan, time,
            "The %s at %s is past the end of its region \"%s\". Times in a region count from its start.",
            prototype->name, position, scope->region->name);
    wb_planned planned = {
        .spawn = {.time = time,
                  .x = wb_round(hand->x, WB_SPAWN_STEPS),
                  .prototype = prototype,
                  .mirror = hand->mirror && hand->path,
                  .duration = wb_round(wb_length_seconds(hand->duration, &plan->grid, time), WB_SPAWN_STEPS),
                  .from = {wb_round(hand->from.x, WB_SPAWN_STEPS), wb_round(hand->from.y, WB_SPAWN_STEPS)},
                  .rule = scope->region->name,
                  .source = "hand",
                  .strength = 1},
        .fixed = !hand->movable,
        .by_hand = true,
        .range = {0, 1},
        .parent = hand->parent,
        .note = -1,
        .cause = hand->cause,
        .properties = hand->properties,
        .origin = &scope->origin};
    double warning = hand->warning.unit ? wb_length_seconds(hand->warning, &plan->grid, time)
                                        : wb_setting_at(plan, NULL, WB_SET_WARNING,
                                                        wb_plan_moment(plan, &scope->origin, time));
    wb_plan_flight(plan, &planned.spawn, hand->path, warning);
    wb_plan_add(plan, &planned,
                hand->id ? hand->id : wb_plan_text(plan, "%s@%s", scope->region->name, position));
    plan->has_placed |= wb_in_play(&planned.spawn);
    if (wb_in_play(&planned.spawn) && !hand->extra)
        WB_PUSH(&plan->placed, time);
    return true;
}

static int compare_cues(const void *a, const void *b) {
    const wb_planned_cue *first = a, *second = b;
    return first->time != second->time ? WB_COMPARE(first->time, second->time)
                                       : WB_COMPARE(first->order, second->order);
}

bool wb_place_by_hand(wb_plan *plan, wb_error *error) {
    WB_EACH (scope, &plan->scopes) {
        const wb_region *region = scope->region;
        if (plan->spawns.count + region->spawn_count > WB_MOST_SPAWNS ||
            plan->cues.count + region->cue_count > WB_MOST_SPAWNS)
            return wb_fail_as(error, WB_ERROR_LIMIT, "the placed spawns or cues pass the limit of %d",
                              WB_MOST_SPAWNS);
        for (size_t i = 0; i < region->spawn_count; i++)
            if (!place_spawn(plan, scope, &region->spawns[i], error))
                return false;
        for (const wb_hand_cue *cue = region->cues; cue < region->cues + region->cue_count; cue++) {
            double time = wb_round(wb_when_seconds(cue->at, &scope->origin), WB_SPAWN_STEPS);
            if (time < 0 || time > plan->analysis->track.duration)
                return wb_fail(error,
                               "the cue \"%.64s\" in \"%s\" falls at %.2f s, outside the track's %.2f s",
                               cue->name, region->name, time, plan->analysis->track.duration);
            wb_planned_cue planned = {cue, &scope->origin, time, plan->cues.count};
            WB_PUSH(&plan->cues, planned);
        }
    }
    WB_SORT(&plan->cues, compare_cues);
    WB_SORT(&plan->placed, wb_compare_doubles);
    return true;
}
