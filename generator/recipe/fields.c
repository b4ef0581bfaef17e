/* A released range only ever widens, because recipes that users have stored must go on loading. */
#include "generator/recipe/fields.h"

#include "analyzer/analysis.h"
#include "generator/recipe/check.h"
#include "generator/recipe/revision.h"
#include "level/model.h"

/* These limits bound the time that a hostile recipe can take. */
enum { MOST_RULES = 256, MOST_REGIONS = 4096, MOST_REPEATS = 4096, MOST_BAR_KEYS = 4096 };
enum { MOST_ID_BYTES = 2 * WB_MOST_NAME_BYTES, NORMAL = 1 };

#define HOUR 3600

#define TEXTS WB_ONE_OR_LIST_OF(WB_TEXT, WB_MOST_SPAWNS)
#define ONLY_FIELD \
    WB_FIELD("only", WB_ONE_OR_LIST_OF(WB_WORD(wb_difficulty_names), WB_DIFFICULTIES), \
             "The difficulties that it applies to. Without it, all.")

/* Sources */

const char *const wb_source_names[] = {"beat", "downbeat", "subdivision", "onset",   "kick",  "snare", "hat",
                                       "peak", "midi",     "melody",      "section", "above", "below", NULL};

const wb_field wb_midi_filter_fields[] = {
    WB_FIELD("note", WB_ONE_OR_LIST_OF(WB_WHOLE(0, WB_MIDI_NOTES - 1), WB_MIDI_NOTES), "These notes."),
    WB_FIELD("range", WB_RANGE(0, WB_MIDI_NOTES - 1),
             "The notes from one to another, besides any in `note`."),
    WB_FIELD("channel", WB_WHOLE(1, 16), "Only this channel."),
    WB_FIELD("track", WB_WHOLE(1, 65535), "Only this track of the file."),
    WB_FIELD("drums", WB_FLAG, "Only drums, or with `false` only what is not drums."),
    {0},
};

static const wb_value_type midi_filter_type = {
    .kind = WB_KIND_OBJECT,
    .name = "MIDI filter",
    .about = "Which of a MIDI file's notes a rule hears.",
    .groups = {wb_midi_filter_fields},
};

const wb_field wb_source_variants[] = {
    WB_FIELD("beat", WB_TRUE, "Every beat."),
    WB_FIELD("downbeat", WB_TRUE, "The first beat of every bar."),
    WB_FIELD("subdivision", WB_EITHER(WB_WHOLE(1, 16), WB_TRUE),
             "Every beat, cut into this many equal parts.", WB_DEFAULT(2)),
    WB_FIELD("onset", WB_EITHER(WB_WORD(wb_band_names), WB_TRUE),
             "Every start of a sound, or those in one band."),
    WB_FIELD("kick", WB_TRUE, "Every kick drum."),
    WB_FIELD("snare", WB_TRUE, "Every snare drum."),
    WB_FIELD("hat", WB_TRUE, "Every hi-hat."),
    WB_FIELD("peak", WB_RANGE(0, WB_HIGHEST_HZ), "Every tone that stands out, or those in a range of hertz."),
    WB_FIELD("midi", WB_EITHER(&midi_filter_type, WB_TRUE), "The notes of the MIDI file."),
    WB_FIELD("melody", WB_EITHER(WB_RANGE(0, WB_MIDI_NOTES - 1), WB_TRUE),
             "Every note of the tune that was heard, or those in a range of MIDI notes."),
    WB_FIELD("section", WB_TRUE, "The start of every section. It lasts as long as the section."),
    WB_FIELD("above", WB_EITHER(WB_NUMBER(0, 1), WB_TRUE),
             "Each time that the intensity rises above this value. It lasts until that falls again.",
             WB_DEFAULT(0.7)),
    WB_FIELD("below", WB_EITHER(WB_NUMBER(0, 1), WB_TRUE),
             "Each time that the intensity falls below this value. It lasts until that rises again.",
             WB_DEFAULT(0.3)),
    {0},
};

const wb_field wb_source_fields[] = {
    WB_FIELD("weight", WB_CURVE(0, 100), "How much this source counts when a rule must choose among moments.",
             WB_DEFAULT(1)),
    WB_FIELD("struck", WB_FLAG,
             "With `peak`: only tones that start there, and none that were sounding already."),
    WB_FIELD("within", WB_NUMBER(1, WB_MIDI_NOTES),
             "With `melody`: only notes within this many semitones of the tune around them."),
    WB_FIELD("fallback", WB_FLAG, "It counts only where the rule's other sources leave a gap."),
    {0},
};

static const wb_value_type source_type = {
    .kind = WB_KIND_OBJECT,
    .name = "source",
    .about = "What a rule listens to. It has exactly one of the keys from `beat` to `below`.",
    .noun = "source",
    .groups = {wb_source_variants, wb_source_fields},
};

#define SOURCE \
    WB_EITHER(WB_TYPE(.kind = WB_KIND_WORD, .words = wb_source_names, .noun = "source"), &source_type)

/* Rules */

const wb_field wb_setting_fields[] = {
    WB_FIELD("rate", WB_CURVE(0, 100), "The most moments a second. Without it there is no limit."),
    WB_FIELD("density", WB_CURVE(0, 10),
             "Multiplies the rate. The recipe's, the rule's and the region's all apply.", WB_DEFAULT(1)),
    WB_FIELD("warning", WB_CURVE(0.1, 30), "Seconds from a spawn's appearing to its time.", WB_DEFAULT(1.8)),
    WB_FIELD("recovery", WB_CURVE(0, 30), "The least seconds between two accents.", WB_DEFAULT(0.5)),
    WB_FIELD("spacing", WB_CURVE(WB_SAME_MOMENT, 30), "The least seconds between two moments.",
             WB_DEFAULT(0.07)),
    WB_FIELD("share", WB_CURVE(0, 1),
             "The most of the sounds in a bar that a rule takes. Without it there is no limit."),
    {0},
};

const wb_field wb_rule_fields[] = {
    WB_FIELD("name", &wb_name_type, "The start of its spawns' ids. Rules with the same name merge.",
             .need = WB_REQUIRED),
    WB_FIELD("enabled", WB_FLAG, "`false` turns off an inherited rule.", WB_DEFAULT(true)),
    WB_FIELD("on", WB_ONE_OR_LIST_OF(SOURCE, WB_MOST_SOURCES),
             "What it listens to. A rule must have or inherit this."),
    WB_FIELD("section", TEXTS, "The labels or roles of the sections that it plays in. Without it, all."),
    WB_FIELD("strength", WB_CURVE(0, 1), "The least strength of a sound that it takes.", WB_DEFAULT(0)),
    WB_FIELD("min_gap", WB_EITHER(WB_CURVE(0, HOUR), WB_TYPE(.kind = WB_KIND_BEATS)),
             "The least time between its moments, in seconds or beats."),
    WB_FIELD("snap", WB_FLAG, "Moves a sound that is nearly on a sixteenth or a triplet onto it.",
             WB_DEFAULT(true)),
    WB_FIELD("fill", WB_FLAG,
             "It runs last, and adds only the moments that other rules leave its rate short of.",
             WB_DEFAULT(false)),
    WB_FIELD("cue", WB_TEXT, "Puts a cue of this name at each of its moments. It then needs no `spawn`."),
    {0},
};

static const wb_value_type rule_type = {
    .kind = WB_KIND_OBJECT,
    .name = "rule",
    .about = "Turns sounds into spawns.",
    .groups = {wb_rule_fields, wb_setting_fields},
    .game_parts = {[WB_PART_RULE] = true, [WB_PART_SETTINGS] = true},
};

/* What a designer places */

static const wb_field cause_fields[] = {
    WB_FIELD("rule", WB_TEXT, "The rule or region that made it."),
    WB_FIELD("source", WB_TEXT, "What the rule heard, or `hand` or `script`."),
    WB_FIELD("strength", WB_NUMBER(0, 1), "The sound's strength."),
    WB_FIELD("formation", WB_TEXT, "The formation that it was part of."),
    WB_FIELD("frequency", WB_NUMBER(0, 1e5), "The tone's hertz."),
    WB_FIELD("note", WB_WHOLE(0, WB_MIDI_NOTES - 1), "The MIDI note."),
    {0},
};

static const wb_value_type cause_type = {
    .kind = WB_KIND_OBJECT,
    .name = "cause",
    .about = "Why a spawn is there. `lock` writes it, and it passes through to the level.",
    .groups = {cause_fields},
};

static const wb_value_type id_type = {
    .kind = WB_KIND_TEXT, .most = MOST_ID_BYTES, .complaint = "an id must have 1 to 128 bytes"};

const wb_field wb_placed_spawn_fields[] = {
    WB_FIELD("at", WB_TIME, "Its time.", .need = WB_REQUIRED),
    WB_FIELD("id", &id_type, "Its id in the level. Without it, its region's name and its position."),
    WB_FIELD("duration", WB_LENGTH, "How long the sound that it stands for lasts."),
    WB_FIELD("warning", WB_LENGTH, "From its appearing to its time, in place of the setting."),
    WB_FIELD("extra", WB_FLAG, "Rules leave it no room, and spawn as if it were not there.",
             WB_DEFAULT(false)),
    WB_FIELD("properties", WB_PROPERTIES, "Your own values, which pass through to the game."),
    WB_FIELD("cause", &cause_type, "Why it is there."),
    WB_FIELD("edit", WB_FLAG,
             "Written by `edit`: it is laid over the finished level, and only its neighbours make way.",
             WB_DEFAULT(false)),
    ONLY_FIELD,
    {0},
};

const wb_value_type wb_placed_spawn_type = {
    .kind = WB_KIND_OBJECT,
    .name = "placed spawn",
    .about = "A spawn that you put at a time yourself.",
    .groups = {wb_placed_spawn_fields},
    .game_parts = {[WB_PART_PLACED_SPAWN] = true},
};

static const wb_field cue_fields[] = {
    WB_FIELD("at", WB_TIME, "Its time.", .need = WB_REQUIRED),
    WB_FIELD("name", WB_TEXT, "What the game knows it by.", .need = WB_REQUIRED),
    WB_FIELD("duration", WB_LENGTH, "How long it lasts."),
    WB_FIELD("properties", WB_PROPERTIES, "Your own values, which pass through to the game."),
    ONLY_FIELD,
    {0},
};

const wb_value_type wb_cue_type = {
    .kind = WB_KIND_OBJECT,
    .name = "cue",
    .about = "A named event for the game, such as a flash or a line of speech.",
    .groups = {cue_fields},
};

#define MARK_FIELDS \
    WB_FIELD("at", WB_TIME, "Its time.", .need = WB_REQUIRED), \
        WB_FIELD("x", WB_NUMBER(-WB_FARTHEST, WB_FARTHEST), "Where it stood.", WB_DEFAULT(0.5)), \
        WB_FIELD("role", WB_WORD(wb_role_names), "What it was to the player.", WB_DEFAULT(WB_ROLE_PICKUP))

static const wb_field neighbour_fields[] = {MARK_FIELDS, {0}};

static const wb_value_type neighbour_type = {
    .kind = WB_KIND_OBJECT,
    .name = "neighbour",
    .about = "A spawn that stays, on the sound of one that was deleted.",
    .groups = {neighbour_fields},
};

const wb_field wb_deletion_fields[] = {
    MARK_FIELDS,
    WB_FIELD("except", WB_LIST_OF(&neighbour_type, WB_MOST_NEIGHBOURS),
             "The spawns on that sound that stay."),
    WB_FIELD("crosses", WB_FLAG, "`false` for a spawn that never reaches the ship, such as a boss.",
             WB_DEFAULT(true)),
    WB_FIELD("placed", WB_FLAG, "It was placed by a script or by hand, and not by a rule.",
             WB_DEFAULT(false)),
    WB_FIELD("lane", WB_WHOLE(0, WB_MOST_LANES - 1), "The lane of a note, by which a history tells of it."),
    WB_FIELD("moved_to", WB_TEXT, "The id of the placed spawn that it became."),
    {0},
};

static const wb_value_type deletion_type = {
    .kind = WB_KIND_OBJECT,
    .name = "deletion",
    .about = "A sound whose spawn is deleted. Nothing spawns on it but what `except` lists.",
    .groups = {wb_deletion_fields},
};

/* Regions */

static const wb_field content_fields[] = {
    WB_FIELD("rules",
             WB_TYPE(.kind = WB_KIND_LIST, .item = &rule_type, .most = MOST_RULES, .items_have_names = true),
             "The rules that play here."),
    WB_FIELD("spawns", WB_LIST_OF(&wb_placed_spawn_type, WB_MOST_SPAWNS), "The spawns that you place here."),
    WB_FIELD("cues", WB_LIST_OF(&wb_cue_type, WB_MOST_SPAWNS), "The cues that you place here."),
    WB_FIELD("regions",
             WB_TYPE(.kind = WB_KIND_LIST, .item = &wb_region_type, .most = MOST_REGIONS,
                     .items_have_names = true),
             "Passages with contents and settings of their own."),
    {0},
};

const wb_field wb_region_fields[] = {
    WB_FIELD("name", &wb_name_type, "Regions with the same name merge.", .need = WB_REQUIRED),
    WB_FIELD("section", WB_TEXT, "It occurs in each section with this label or role."),
    WB_FIELD("from", WB_TIME, "Its start. Without it, the start of what holds it."),
    WB_FIELD("to", WB_TIME, "Its end. Without it, the end of what holds it."),
    WB_FIELD("every",
             WB_TYPE(.kind = WB_KIND_LENGTH, .low = 0.01, .complaint = "\"every\" must be longer than 0"),
             "From the start of one repeat to the next. Without it, they are back to back."),
    WB_FIELD("repeat", WB_WHOLE(1, MOST_REPEATS), "How many times it plays. More than once needs `to`.",
             WB_DEFAULT(1)),
    WB_FIELD("seed", WB_WHOLE(0, WB_LARGEST_SEED), "Takes the place of the level's seed here."),
    WB_FIELD("locked", WB_FLAG, "No rule spawns here.", WB_DEFAULT(false)),
    WB_FIELD("edit", WB_FLAG,
             "Written by `edit` and `lock`: its seed or its lock is laid over the finished level.",
             WB_DEFAULT(false)),
    WB_FIELD("mute", TEXTS, "The names of rules that are silent here."),
    ONLY_FIELD,
    {0},
};

const wb_value_type wb_region_type = {
    .kind = WB_KIND_OBJECT,
    .name = "region",
    .about = "A passage of the track. Times inside it count from its start.",
    .groups = {wb_region_fields, content_fields, wb_setting_fields},
    .game_parts = {[WB_PART_REGION] = true, [WB_PART_SETTINGS] = true},
};

/* The recipe */

const wb_field wb_layer_fields[] = {
    WB_FIELD("clear", WB_NUMBER(0, HOUR), "Seconds at the start in which rules spawn nothing.",
             WB_DEFAULT(1.5)),
    WB_FIELD("remove", TEXTS, "The ids of spawns to leave out."),
    WB_FIELD("deleted", WB_LIST_OF(&deletion_type, WB_MOST_SPAWNS), "The sounds whose spawns are deleted."),
    {0},
};

static const wb_value_type layer_type = {
    .kind = WB_KIND_OBJECT,
    .name = "layer",
    .about = "What one difficulty lays over the rest of the recipe.",
    .groups = {wb_layer_fields, content_fields, wb_setting_fields},
    .game_parts = {[WB_PART_LAYER] = true, [WB_PART_SETTINGS] = true},
    .checked_merged = true,
};

static const wb_field difficulty_fields[] = {
    WB_FIELD("easy", &layer_type, "For easy."),
    WB_FIELD("normal", &layer_type, "For normal."),
    WB_FIELD("hard", &layer_type, "For hard."),
    WB_FIELD("expert", &layer_type, "For expert."),
    {0},
};

const wb_value_type wb_difficulties_type = {
    .kind = WB_KIND_OBJECT,
    .name = "difficulties",
    .about = "A last layer for each difficulty.",
    .groups = {difficulty_fields},
};

static const wb_field grid_change_fields[] = {
    WB_FIELD("from", WB_NUMBER(0, WB_LATEST), "The seconds at which the passage starts.",
             .need = WB_REQUIRED),
    WB_FIELD("to", WB_NUMBER(0, WB_LATEST),
             "The seconds at which it ends. Without it, at the next change that has none, or else with the "
             "track."),
    WB_FIELD("bpm", WB_NUMBER(WB_LOWEST_BPM, WB_HIGHEST_BPM), "Its beats a minute."),
    WB_FIELD("meter", WB_WHOLE(WB_SHORTEST_METER, WB_LONGEST_METER), "The beats in each of its bars."),
    WB_FIELD("offset", WB_NUMBER(0, WB_LATEST), "The seconds at which one of its bars starts."),
    {0},
};

static const wb_value_type grid_change_type = {
    .kind = WB_KIND_OBJECT,
    .name = "grid change",
    .about = "Corrections to the grid of one passage. A doubt's `rival` in the analysis is one of these.",
    .groups = {grid_change_fields},
};

static const wb_field tempo_fields[] = {
    WB_FIELD("bpm", WB_NUMBER(WB_LOWEST_BPM, WB_HIGHEST_BPM), "Beats a minute."),
    WB_FIELD("meter", WB_WHOLE(WB_SHORTEST_METER, WB_LONGEST_METER), "The beats in a bar."),
    WB_FIELD("offset", WB_NUMBER(0, WB_LATEST), "The seconds at which bar 1 starts."),
    WB_FIELD("loop", WB_FLAG, "The track is a whole number of bars, and its end joins its start."),
    WB_FIELD("changes", WB_LIST_OF(&grid_change_type, WB_MOST_GRID_CHANGES),
             "Corrections to single passages. They are made after the rest, in order."),
    {0},
};

static const wb_value_type tempo_type = {
    .kind = WB_KIND_OBJECT,
    .name = "tempo",
    .about = "Corrections to the grid. Whatever is left out stays as it was heard.",
    .groups = {tempo_fields},
};

const wb_field wb_input_fields[] = {
    WB_FIELD("tempo", &tempo_type, "Corrections to the grid."),
    WB_FIELD("peaks_per_second", WB_NUMBER(WB_FEWEST_PEAKS_PER_SECOND, WB_MOST_PEAKS_PER_SECOND),
             "How many tones the analysis keeps."),
    WB_FIELD("eq", WB_TEXT, "What the peak finder hears, as `80:-12,300:0,4k:+3`."),
    WB_FIELD("midi", WB_TEXT, "The track's MIDI file."),
    WB_FIELD("script", WB_TEXT, "A Lua script that places spawns and cues."),
    WB_FIELD("look", WB_TEXT, "What the viewer draws: a built-in look, or a `.json` or `.glsl` file."),
    WB_FIELD("difficulty", WB_WORD(wb_difficulty_names), "The one to make if no flag says.",
             WB_DEFAULT(NORMAL)),
    WB_FIELD("seed", WB_WHOLE(0, WB_LARGEST_SEED), "Another number gives another level.", WB_DEFAULT(1)),
    {0},
};

static const char *const format_names[] = {WB_RECIPE_FORMAT, NULL};

static const wb_value_type bar_key_type = {.kind = WB_KIND_PAIR,
                                           .parts = {WB_WHOLE(0, 1e6), WB_WHOLE(-1e8, 1e8)},
                                           .allows_more = true,
                                           .complaint = "must be a bar and its key, as [17, 9]"};

const wb_field wb_header_fields[] = {
    WB_FIELD("format", WB_WORD(format_names), "Says what the file is."),
    WB_FIELD("version", WB_WHOLE(1, WB_RECIPE_VERSION), "Of the file's format.", WB_DEFAULT(1)),
    WB_FIELD("$schema", WB_ANY, "Where an editor finds the schema."),
    WB_FIELD("extends", WB_TEXT, "The built-in recipe or the file that this one changes."),
    WB_FIELD("game", WB_TYPE(.kind = WB_KIND_GAME),
             "The game that the level is for. Unless it is given or inherited, `" WB_SHIP_GAME "`."),
    WB_FIELD("generator", WB_WHOLE(WB_GENERATOR_1, WB_NEWEST_GENERATOR),
             "The revision of the generator that the recipe was written for.", WB_DEFAULT(WB_GENERATOR_1)),
    WB_FIELD("difficulties", &wb_difficulties_type, "A last layer for each difficulty."),
    WB_FIELD("bar_keys", WB_LIST_OF(&bar_key_type, MOST_BAR_KEYS),
             "Written by `remix`: from each bar on, the old bar whose random choices it takes."),
    WB_FIELD("carried", WB_ANY,
             "Written by `remix`: how the old mix was heard, where the new one is the same."),
    WB_FIELD("unplaced", WB_ANY,
             "Written by `remix` and `edit`: what has no place in the new mix or recipe."),
    {0},
};

const wb_value_type wb_recipe_type = {
    .kind = WB_KIND_OBJECT,
    .name = "recipe",
    .about = "The whole file. It needs to give only what differs from the recipe that it extends.",
    .groups = {wb_header_fields, wb_input_fields, wb_layer_fields, content_fields, wb_setting_fields},
    .game_parts = {[WB_PART_LAYER] = true, [WB_PART_SETTINGS] = true},
};
