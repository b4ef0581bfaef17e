#include "generator/game_list.h"

#include <assert.h>

#include "generator/games/events/events.h"
#include "generator/games/keys/keys.h"
#include "generator/games/ship/ship.h"

const wb_game *const wb_games[] = {&wb_ship_game, &wb_keys_game, &wb_events_game, NULL};

const wb_game *wb_find_game(const char *name) {
    for (size_t i = 0; wb_games[i]; i++)
        if (!strcmp(wb_games[i]->dialect->game, name))
            return wb_games[i];
    return NULL;
}

const wb_game *wb_game_of_recipe(json_t *flat, wb_error *error) {
    const char *names[WB_COUNT(wb_games)] = {0};
    for (size_t i = 0; wb_games[i]; i++)
        names[i] = wb_games[i]->dialect->game;
    wb_json_reader reader = {.error = error};
    wb_json root = wb_json_root(flat, &reader);
    int index = wb_json_choice_or(&root, "game", names, wb_word_index(WB_SHIP_GAME, names));
    return reader.failed ? NULL : wb_games[index];
}

const wb_game *wb_game_of_level(const wb_level *level) {
    const wb_game *game = wb_find_game(level->info.game);
    assert(game); /* the loader takes no level of another */
    return game;
}

wb_report wb_make_report(const wb_level *level) {
    wb_report report = {.level = level, .hardest = WB_NO_WINDOW};
    for (size_t i = 0; i < level->warning_count; i++)
        wb_report_warn(&report, level->warnings[i].time, "%s", level->warnings[i].message);
    wb_game_of_level(level)->report(level, &report);
    return report;
}
