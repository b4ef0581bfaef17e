/* A game: the table of what the generator needs in order to make levels for it.
 *
 * Everything before it is shared. The recipe is read, the regions and phrases are laid out, and each rule's
 * moments are chosen (select/). The game turns those moments into spawns, proves that they can be played, and
 * writes them. To add a game, fill this table in a folder beside ship/, and name it in game_list.c.
 * A game that has only cues needs only `choose_style`, `place`, `report` and `write_spawns`. */
#ifndef WB_GENERATOR_GAMES_GAME_H
#define WB_GENERATOR_GAMES_GAME_H

#include "base/json_write.h"
#include "generator/report/report.h"
#include "generator/select/passages.h"

/* A placed spawn in one occurrence of its region. */
typedef struct {
    const wb_placed_spawn *spawn;
    const wb_scope *scope;
    const char *wanted_id;
    double time;
    double duration;
    double warning; /* seconds from appearing to its time */
    wb_cause cause;
} wb_placement;

/* A patch changes a level that has been settled, and leaves all that it can of the rest as it is. */
typedef enum {
    WB_PATCH_REROLL, /* a passage's generated spawns give way to what the rules make with another seed */
    WB_PATCH_LOCK,   /* they give way to the lock's */
    WB_PATCH_EDITS,  /* the last, which every level has: spawns are deleted, and others placed */
} wb_patch_kind;

typedef struct {
    wb_patch_kind kind;
    const wb_scope *scope;
} wb_patch;

typedef struct {
    /* Its name, and its part of the recipe. */
    const wb_dialect *dialect;

    /* Making a level, in the order of the calls. `state` is what `begin` gave. */

    /* Returns NULL on failure. */
    void *(*begin)(wb_plan *plan, wb_error *error);
    /* What to call a placed spawn in a message, such as "gem". */
    const char *(*name_placed)(const wb_recipe *recipe, const wb_placed_spawn *spawn);
    /* Adds a placed spawn. Returns whether a player must deal with it, so that rules should keep clear of it.
     */
    bool (*place_by_hand)(void *state, const wb_placement *placement);
    /* For each passage of each rule: may set its pattern. Returns false to leave it empty. */
    bool (*choose_style)(void *state, const wb_active_rule *active, wb_passage *passage,
                         wb_rhythm_style *style);
    /* Adds a rule's spawns, and adds to the plan's `taken` the times of those that a player must deal with.
     */
    void (*place)(void *state, const wb_active_rule *active, const wb_passages *passages);
    /* Moves and drops spawns until they can be played, and corrects the plan's count of them. */
    bool (*settle)(void *state, wb_error *error);
    /* For each patch: takes out what it replaces; and once its own spawns are added, settles those. */
    void (*begin_patch)(void *state, const wb_patch *patch);
    bool (*settle_patch)(void *state, const wb_patch *patch, wb_error *error);
    /* Puts the spawns, and whatever else is the game's own, into the plan's level. */
    void (*fill_level)(void *state);
    void (*end)(void *state);

    /* With a finished level, whether it was made or loaded. */

    bool (*prove)(const wb_level *level, wb_error *error);
    void (*report)(const wb_level *level, wb_report *report);
    /* The file's members that come before its cues, and those after its regions, if it has any. */
    void (*write_spawns)(const wb_level *level, wb_json_writer *writer);
    void (*write_proof)(const wb_level *level, wb_json_writer *writer);
    /* The members, besides "at", of a placed spawn that gives this one again. */
    void (*write_as_placed)(const wb_level *level, const wb_spawn *spawn, wb_json_writer *writer);
} wb_game;

#endif
