#include "viewer/play/transport.h"

#include "viewer/play/screens.h"

/* While the music plays, "back" this soon after a boundary means the one before. Otherwise a second press
 * could never get past the first. */
#define SKIP_BACK_GRACE_SECONDS 0.35

/* A time within the bar or section to whose start, or end, a skip goes. */
static double skip_origin(const wb_app *app, wb_skip_direction direction) {
    double time = wb_playthrough_place(&app->game);
    if (direction == WB_SKIP_FORWARD)
        return time + WB_BOUNDARY_MARGIN_SECONDS;
    if (app->overlay.screen == WB_SCREEN_PLAY)
        return time - SKIP_BACK_GRACE_SECONDS;
    return time - WB_BOUNDARY_MARGIN_SECONDS;
}

void wb_app_skip_bar(wb_app *app, wb_skip_direction direction) {
    const wb_level *level = app->content->level;
    int bar = wb_level_position(level, skip_origin(app, direction)).bar;
    if (direction == WB_SKIP_FORWARD)
        bar++;
    wb_app_seek(app, wb_level_seconds(level, (wb_position){.bar = bar, .beat = 1}));
}

void wb_app_skip_section(wb_app *app, wb_skip_direction direction) {
    const wb_level_section *section = wb_level_section_at(app->content->level, skip_origin(app, direction));
    if (section)
        wb_app_seek(app, direction == WB_SKIP_FORWARD ? section->end : section->start);
}

/* NULL if no region that is shorter than the track holds this time. */
static const wb_level_region *shortest_region_at(const wb_level *level, double time) {
    const wb_level_region *shortest = NULL;
    double shortest_seconds = wb_level_about(level)->duration;
    for (size_t i = 0; wb_level_region_number(level, i); i++) {
        const wb_level_region *region = wb_level_region_number(level, i);
        bool holds_time = region->start <= time + WB_BOUNDARY_MARGIN_SECONDS && time < region->end;
        double seconds = region->end - region->start;
        if (holds_time && seconds < shortest_seconds) {
            shortest = region;
            shortest_seconds = seconds;
        }
    }
    return shortest;
}

static void set_loop(wb_app *app, double start, double end, const char *name) {
    app->overlay.loop = (wb_interval){start, end};
    wb_app_notice(app, "Loop %s", wb_is_looping(&app->overlay) ? name : "off");
}

void wb_app_toggle_loop(wb_app *app) {
    const wb_level *level = app->content->level;
    double time = wb_playthrough_place(&app->game);
    const wb_level_region *region = shortest_region_at(level, time);
    const wb_level_section *section = wb_level_section_at(level, time);
    if (wb_is_looping(&app->overlay))
        set_loop(app, 0, 0, "off");
    else if (region)
        set_loop(app, region->start, region->end, region->name);
    else if (section)
        set_loop(app, section->start, section->end, section->label);
    else
        set_loop(app, 0, wb_level_about(level)->duration, "all");
}
