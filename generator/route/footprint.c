#include "generator/route/footprint.h"

#include "base/numbers.h"
#include "level/path.h"

#define PROBE_SECONDS 0.004
#define LONGEST_BOX_SECONDS 0.12
#define MARGIN 0.002 /* covers the rounding of positions */

void wb_add_footprint(const wb_ship *ship, const wb_spawn *spawn, wb_boxes *boxes) {
    double reach = ship->radius + spawn->prototype->radius + MARGIN, speed = wb_spawn_top_speed(spawn) + 1e-6;
    if (!spawn->path) {
        double pass = reach / spawn->from.y * (spawn->time - spawn->appear);
        double half = reach + fabs(spawn->x - spawn->from.x) * reach / spawn->from.y;
        WB_PUSH(boxes, (wb_box){spawn->time - pass - WB_TIMING_SLACK,
                                spawn->time + pass + WB_TIMING_SLACK,
                                {spawn->x - half, spawn->x + half}});
        return;
    }
    double opened = -INFINITY, blur = speed * PROBE_SECONDS / 2;
    for (double time = spawn->appear; time <= spawn->leave + PROBE_SECONDS;) {
        wb_point at = wb_spawn_position(spawn, time);
        double away = fabs(at.y) - reach - blur;
        if (away < 0) {
            double height = fmax(fabs(at.y) - blur, 0), half = sqrt(reach * reach - height * height) + blur;
            if (!boxes->count || time - opened > LONGEST_BOX_SECONDS) {
                opened = time;
                WB_PUSH(boxes, (wb_box){time - PROBE_SECONDS - WB_TIMING_SLACK, 0, {at.x, at.x}});
            }
            wb_box *box = &boxes->items[boxes->count - 1];
            box->end = time + PROBE_SECONDS + WB_TIMING_SLACK;
            box->x = (wb_interval){fmin(box->x.low, at.x - half), fmax(box->x.high, at.x + half)};
        }
        time += fmax(away / speed, PROBE_SECONDS);
    }
}

wb_interval wb_blocked_positions(wb_route route, const wb_ship *ship, const wb_spawn *spawn) {
    wb_boxes boxes = {0};
    wb_interval blocked = {INFINITY, -INFINITY};
    wb_add_footprint(ship, spawn, &boxes);
    WB_EACH (box, &boxes) {
        wb_interval sweep = wb_route_sweep(route, box->start, box->end);
        blocked.low = fmin(blocked.low, sweep.low - (box->x.high - spawn->x));
        blocked.high = fmax(blocked.high, sweep.high - (box->x.low - spawn->x));
    }
    free(boxes.items);
    return blocked;
}
