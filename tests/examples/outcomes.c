/* outcomes FOLDER COUNT prints what the C reader makes of each level there, as readers.py describes. It is
 * built for Windows too. */
#include <string.h>
#include <warpbeat-level.h>

#include "../library/read_file.h"

#define MOMENT 3.3

static void print_summary(const wb_level *level) {
    const wb_level_info *info = wb_level_about(level);
    double leaves = 0;
    wb_point places = {0, 0};
    int roles = 0;
    for (size_t i = 0; i < info->spawn_count; i++) {
        const wb_spawn *spawn = wb_level_spawn(level, i);
        wb_point point = wb_spawn_position(spawn, spawn->appear + 0.3 * (spawn->time - spawn->appear));
        leaves += spawn->leave;
        places.x += point.x;
        places.y += point.y;
        roles += (int)spawn->prototype->role;
    }
    int due_count = 0;
    wb_cursor cursor = wb_cursor_at(level, 1);
    for (wb_due due; wb_cursor_next(&cursor, MOMENT, &due);)
        due_count++;
    wb_position position = wb_level_position(level, MOMENT);
    printf("loaded %d %d %d %d %.9g %.9g %.9g", info->loops, info->lanes, roles, due_count, leaves, places.x,
           places.y);
    printf(" %.9g %d %.9g", wb_level_route(level, MOMENT), position.bar, position.beat);
    printf(" %.9g", wb_level_envelope(level, WB_ENVELOPE_LOW, MOMENT));
    printf(" %.9g\n", wb_level_envelope(level, WB_ENVELOPE_INTENSITY, MOMENT));
}

int main(int count, char **words) {
    for (long number = 0; count > 2 && number < strtol(words[2], NULL, 10); number++) {
        char path[4096];
        snprintf(path, sizeof path, "%s/%ld.json", words[1], number);
        size_t length;
        char *text = read_file(path, &length);
        char message[512];
        wb_level *level = wb_level_load(text, length, message, sizeof message);
        if (level)
            print_summary(level);
        else
            printf("refused %.*s\n", (int)strcspn(message, "\r\n"), message);
        wb_level_free(level);
        free(text);
    }
    return 0;
}
