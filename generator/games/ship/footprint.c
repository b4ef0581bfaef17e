#include "generator/games/ship/footprint.h"

#include "level/path.h"

/* A path near the line is sampled about once for each step of the rules. */
#define PROBE_SECONDS 0.004
/* One box round a path that slides along the line would bar far more than the object does, so it gets
 * several. */
#define LONGEST_BOX_SECONDS 0.12
/* Covers the rounding of positions to thousandths. */
#define MARGIN 0.002
/* Keeps a still object's speed from being a divisor of 0. */
#define LEAST_SPEED 1e-6

static wb_box straight_footprint(const wb_spawn *spawn, double reach) {
    double seconds_within_reach = reach / spawn->from.y * (spawn->time - spawn->appear);
    double half_width = reach + fabs(spawn->x - spawn->from.x) * reach / spawn->from.y;
    return (wb_box){
        .start = spawn->time - seconds_within_reach - WB_TIMING_SLACK,
        .end = spawn->time + seconds_within_reach + WB_TIMING_SLACK,
        .x = {spawn->x - half_width, spawn->x + half_width},
    };
}

/* Each sample bars the chord that its circle cuts from the line, widened by how far it can move before the
 * next. While the object is far off, the samples are as far apart as its top speed allows. */
static void add_path_footprint(const wb_spawn *spawn, double reach, wb_boxes *boxes) {
    double speed = wb_spawn_top_speed(spawn) + LEAST_SPEED;
    double blur = speed * PROBE_SECONDS / 2;
    double box_opened = -INFINITY;
    double time = spawn->appear;
    while (time <= spawn->leave + PROBE_SECONDS) {
        wb_point at = wb_spawn_position(spawn, time);
        double clearance = fabs(at.y) - reach - blur;
        if (clearance < 0) {
            if (time - box_opened > LONGEST_BOX_SECONDS) {
                box_opened = time;
                WB_PUSH(boxes, (wb_box){.start = time - PROBE_SECONDS - WB_TIMING_SLACK, .x = {at.x, at.x}});
            }
            double height = fmax(fabs(at.y) - blur, 0);
            double half_width = sqrt(reach * reach - height * height) + blur;
            wb_box *box = WB_LAST(boxes);
            box->end = time + PROBE_SECONDS + WB_TIMING_SLACK;
            box->x.low = fmin(box->x.low, at.x - half_width);
            box->x.high = fmax(box->x.high, at.x + half_width);
        }
        time += fmax(clearance / speed, PROBE_SECONDS);
    }
}

void wb_add_footprint(const wb_ship *ship, const wb_spawn *spawn, wb_boxes *boxes) {
    double reach = ship->radius + spawn->prototype->radius + MARGIN;
    if (spawn->path)
        add_path_footprint(spawn, reach, boxes);
    else
        WB_PUSH(boxes, straight_footprint(spawn, reach));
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
    WB_CLEAR(&boxes);
    return blocked;
}
