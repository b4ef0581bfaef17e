/* A game that is compiled as MSVC would, with no C library. Its exit status is 0 if it got the right answers,
 * which come back in structs of each size. */
#include <warpbeat-level.h>
#include <warpbeat.h>

static const char chart[] =
    "{\"format\": \"warpbeat.level\", \"version\": 2, \"game\": \"keys\", \"lanes\": 4,"
    " \"track\": {\"duration\": 4}, \"seed\": 5000000000,"
    " \"spawns\": [{\"id\": \"a\", \"appear\": 1, \"time\": 3, \"lane\": 2}]}";

static bool reads_a_level(void) {
    wb_level *level = wb_level_load(chart, sizeof chart - 1, NULL, 0);
    wb_cursor cursor = wb_cursor_at(level, 0);
    wb_due due;
    if (!wb_cursor_next(&cursor, 2, &due) || due.spawn->lane != 2)
        return false;
    wb_point point = wb_spawn_position(due.spawn, 2);
    const wb_level_info *info = wb_level_about(level);
    bool has_info = info->seed == 5000000000 && info->lanes == 4;
    return has_info && point.x == 0.625 && point.y == 0.5 &&
           wb_level_seconds(level, wb_level_position(level, 2)) == 2;
}

static void *refuse(void *context, size_t size) {
    (void)context;
    (void)size;
    return NULL;
}

static void release(void *context, void *block) {
    (void)context;
    (void)block;
}

static bool gets_errors(void) {
    warpbeat_options options = warpbeat_default_options();
    options.meter = 99;
    warpbeat_error error;
    if (warpbeat_generate("{}", 2, &options, NULL, &error) || memcmp(error.message, "the meter", 9) != 0)
        return false;
    warpbeat_host host = {.allocate = refuse, .release = release};
    return !warpbeat_generate("{}", 2, NULL, &host, &error) && error.status == WARPBEAT_OUT_OF_MEMORY;
}

int main(void) {
    return reads_a_level() && gets_errors() ? 0 : 1;
}
