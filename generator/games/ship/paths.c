#include "generator/games/ship/paths.h"

/* That of level/grid.h's grid for music with no pulse. */
#define PULSELESS_BPM 120

/* With a recipe's own, this is as many as a level may have. */
enum { MOST_MADE_PATHS = 3000 };

#define RAY_PREFIX "#ray#"
/* Rays start at tenths of a width, which is within a large enemy, and head at whole degrees. So bursts share
 * them. */
#define RAY_HEIGHT_STEPS 10
/* A ray is long enough to leave the field, but stops this far short of the ship's line. */
#define RAY_LENGTH 1.2
#define RAY_LEAST_HEIGHT 0.05
#define RAY_POINT_STEPS 1e4

static bool add_path(wb_ship_plan *plan, const wb_path_recipe *recipe, wb_error *error) {
    wb_arena *arena = &plan->common->level->arena;
    double bpm = plan->common->analysis->tempo.bpm;
    if (!wb_grid_has_pulse(&plan->common->grid) || bpm <= 0)
        bpm = PULSELESS_BPM;
    wb_laid_path *laid = WB_TAKE(arena, wb_laid_path, 1);
    if (!wb_lay_out_path(recipe, plan->recipe->depth, 60 / bpm, arena, laid, error))
        return false;
    laid->number = plan->paths.count;
    WB_PUSH(&plan->paths, laid);
    return true;
}

bool wb_lay_out_paths(wb_ship_plan *plan, wb_error *error) {
    WB_PUSH(&plan->paths, NULL); /* WB_STRAIGHT */
    for (size_t i = WB_STRAIGHT + 1; i < plan->recipe->path_count; i++)
        if (!add_path(plan, &plan->recipe->paths[i], error))
            return false;
    return true;
}

/* WB_STRAIGHT if there is none. */
static int find_made_path(const wb_ship_plan *plan, const char *name) {
    const long long *number = wb_name_map_find(&plan->made_paths, name);
    return number ? (int)*number : WB_STRAIGHT;
}

static int name_last_path(wb_ship_plan *plan, const char *name) {
    int number = (int)plan->paths.count - 1;
    wb_name_map_set(&plan->made_paths, name, number);
    return number;
}

int wb_path_lasting(wb_ship_plan *plan, int path, double duration) {
    if (path <= WB_STRAIGHT)
        return path;
    const wb_path_recipe *recipe = &plan->recipe->paths[path];
    const wb_path *once = &plan->paths.items[path]->path;
    double round_seconds = 0;
    for (size_t i = 0; i < recipe->count; i++)
        if (recipe->legs[i].repeats)
            round_seconds += once->legs[i].seconds;
    double seconds_short = duration - (once->seconds - once->anchor);
    if (round_seconds == 0 || seconds_short <= 0)
        return path;

    int rounds = 1 + (int)fmin(ceil(seconds_short / round_seconds), WB_MOST_LEGS);
    const char *name = wb_plan_format(plan->common, "%s#%d", recipe->name, rounds);
    int known = find_made_path(plan, name);
    if (known != WB_STRAIGHT)
        return known;
    wb_path_recipe repeated = wb_repeat_legs(recipe, rounds, &plan->common->level->arena);
    repeated.name = name;
    wb_error ignored; /* a path that speeds up in each round can run out of bounds, and is then flown once */
    if (plan->made_paths.count == MOST_MADE_PATHS || !add_path(plan, &repeated, &ignored))
        return path;
    return name_last_path(plan, name);
}

/* The C library's sine differs in its last bit between machines. This is its series to the 15th power, which
 * is within a millionth for half a turn each way. */
static double sine(double degrees) {
    double radians = (degrees - 360 * round(degrees / 360)) * M_PI / 180;
    double sum = 1;
    for (int power = 15; power > 1; power -= 2)
        sum = 1 - sum * radians * radians / (power * (power - 1));
    return radians * sum;
}

wb_point wb_heading_direction(double heading) {
    return (wb_point){sine(heading), -sine(heading + 90)};
}

static wb_path make_ray(const char *name, double heading, double height, wb_arena *arena) {
    enum { POINTS = 4 };
    wb_point direction = wb_heading_direction(heading);
    double length = RAY_LENGTH;
    if (direction.y < 0)
        length = fmin(length, (height - RAY_LEAST_HEIGHT) / -direction.y);
    wb_point *points = WB_TAKE(arena, wb_point, POINTS);
    for (int i = 0; i < POINTS; i++) {
        double share = i / (POINTS - 1.0);
        points[i].x = wb_round(direction.x * length * (share - WB_RAY_ANCHOR), RAY_POINT_STEPS);
        points[i].y = wb_round(height + direction.y * length * share, RAY_POINT_STEPS);
    }
    wb_leg *leg = WB_TAKE(arena, wb_leg, 1);
    leg->seconds = 1;
    if (!wb_leg_set_points(leg, points, POINTS, arena))
        wb_host_out_of_memory();
    wb_path path = {.name = name, .anchor = WB_RAY_ANCHOR};
    wb_path_set_legs(&path, leg, 1);
    return path;
}

int wb_ray_path(wb_ship_plan *plan, double heading, double height) {
    heading = wb_round(heading - 360 * round(heading / 360), 1);
    height = fmax(wb_round(height, RAY_HEIGHT_STEPS), 2 * RAY_LEAST_HEIGHT);
    const char *name = wb_plan_format(plan->common, RAY_PREFIX "%d#%d", (int)heading,
                                      (int)lround(height * RAY_HEIGHT_STEPS));
    int known = find_made_path(plan, name);
    if (known != WB_STRAIGHT || plan->made_paths.count == MOST_MADE_PATHS)
        return known;
    wb_arena *arena = &plan->common->level->arena;
    wb_laid_path *laid = WB_TAKE(arena, wb_laid_path, 1);
    *laid = (wb_laid_path){.path = make_ray(name, heading, height, arena), .number = plan->paths.count};
    WB_PUSH(&plan->paths, laid);
    return name_last_path(plan, name);
}

bool wb_is_ray(const wb_path *path, double *heading) {
    if (!path || strncmp(path->name, RAY_PREFIX, strlen(RAY_PREFIX)) != 0)
        return false;
    *heading = (double)strtol(path->name + strlen(RAY_PREFIX), NULL, 10);
    return true;
}
