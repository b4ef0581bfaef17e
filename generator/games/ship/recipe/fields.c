/* A released range only ever widens, because recipes that users have stored must go on loading. */
#include "generator/games/ship/recipe/fields.h"

#include "generator/recipe/fields.h"
#include "level/model.h"

/* These limits bound the time that a hostile recipe can take. A path keeps one leg for its way out of sight.
 */
enum { MOST_NAMED = 1024, MOST_PIECES = 16, MOST_LEGS = WB_MOST_LEGS - 1 };

#define NAME_MAP(type) WB_TYPE(.kind = WB_KIND_NAME_MAP, .item = (type), .most = MOST_NAMED)
#define POINT(x, y) WB_TYPE(.kind = WB_KIND_PAIR, .parts = {x, y}, .complaint = "must be a point, as [x, y]")

/* The ship and what it meets */

const wb_field wb_ship_fields[] = {
    WB_FIELD("radius", WB_NUMBER(WB_SMALLEST_RADIUS, WB_LARGEST_SHIP_RADIUS), "In widths of the field.",
             WB_DEFAULT(0.03)),
    WB_FIELD("max_speed", WB_NUMBER(WB_SLOWEST_SHIP, WB_FASTEST_SHIP), "In widths a second.",
             WB_DEFAULT(2.2)),
    WB_FIELD("acceleration", WB_NUMBER(WB_SLOWEST_SHIP, WB_HARDEST_ACCELERATION),
             "In widths a second, each second.", WB_DEFAULT(36)),
    {0},
};

static const wb_value_type ship_type = {
    .kind = WB_KIND_OBJECT,
    .name = "ship",
    .about = "The player's ship, as your game has it. A level is proven fair for this ship.",
    .groups = {wb_ship_fields},
};

const wb_field wb_prototype_fields[] = {
    WB_FIELD("role", WB_WORD(wb_role_names), "What it is to the player.", .need = WB_REQUIRED_OR_INHERITED),
    WB_FIELD("radius", WB_NUMBER(WB_SMALLEST_RADIUS, WB_LARGEST_RADIUS), "In widths of the field.",
             .need = WB_REQUIRED_OR_INHERITED),
    WB_FIELD("score", WB_WHOLE(0, WB_HIGHEST_SCORE),
             "For collecting or destroying it. Without it, 100 for a pickup or an enemy."),
    WB_FIELD("health", WB_WHOLE(1, WB_MOST_HEALTH), "The hits that destroy an enemy.", WB_DEFAULT(1)),
    WB_FIELD("properties", WB_PROPERTIES, "Your own values, which pass through to the game."),
    {0},
};

static const wb_value_type prototype_type = {
    .kind = WB_KIND_OBJECT,
    .name = "prototype",
    .about = "A kind of object.",
    .groups = {wb_prototype_fields},
};

/* Paths */

static const wb_value_type path_coordinate_type = {
    .kind = WB_KIND_NUMBER,
    .low = -4,
    .high = 4,
    .complaint = "is far off the field; x is in widths of the field, and y runs from 1 (far) to 0 (the ship)",
};

const wb_field wb_leg_fields[] = {
    WB_FIELD("points", WB_LIST_OF(POINT(&path_coordinate_type, &path_coordinate_type), WB_MOST_LEG_POINTS),
             "A start, then two handles and an end for each curve. A later leg may leave out its start."),
    WB_FIELD("pause", WB_LENGTH, "Waits this long, in place of `points`."),
    WB_FIELD("time", WB_LENGTH, "How long the leg takes, in place of `speed`.", .ignored_with = "pause"),
    WB_FIELD("speed", WB_NUMBER(0, 100), "At its start, in widths of the field a second."),
    WB_FIELD("acceleration", WB_NUMBER(-1e3, 1e3), "The speed that it gains each second.", WB_DEFAULT(0)),
    WB_FIELD("ease", WB_WORD(wb_ease_names), "How it starts and stops, in place of `acceleration`.",
             WB_DEFAULT(WB_EASE_LINEAR)),
    WB_FIELD("repeats", WB_FLAG,
             "With the legs beside it that repeat, it is flown again until the spawn's duration ends.",
             WB_DEFAULT(false)),
    {0},
};

static const wb_value_type leg_type = {
    .kind = WB_KIND_OBJECT,
    .name = "leg",
    .about = "A part of a path. In its points `x` is in widths of the field, and `y` runs from 1 (far) to 0 "
             "(the ship).",
    .groups = {wb_leg_fields},
};

/* Placements */

static const char *const placement_names[] = {"gray",   "pitch", "sweep",  "random", "fixed",
                                              "zigzag", "kit",   "melody", NULL};

static const wb_value_type field_range_type = {
    .kind = WB_KIND_PAIR,
    .parts = {WB_CURVE(0, 1), WB_CURVE(0, 1)},
    .complaint = "must be a range of the field, as [0, 1]",
};

const wb_field wb_placement_variants[] = {
    WB_FIELD("gray", &field_range_type,
             "Steps round eight places in this range, in the order of a Gray code."),
    WB_FIELD("pitch", &field_range_type, "Follows each moment's own tone, with higher ones to the right."),
    WB_FIELD("sweep", &field_range_type, "Goes to and fro at an even pace."),
    WB_FIELD("random", &field_range_type, "Anywhere in the range."),
    WB_FIELD("fixed", WB_CURVE(0, 1), "At one place."),
    WB_FIELD("zigzag", &field_range_type, "Near each end of the range in turn."),
    WB_FIELD("kit", &field_range_type, "Gives each kind of MIDI drum a part of the range."),
    WB_FIELD("melody", &field_range_type,
             "Follows the note that the melody is on, with higher notes to the right."),
    {0},
};

static const wb_field placement_fields[] = {
    WB_FIELD("hz", WB_RANGE(1, WB_HIGHEST_HZ),
             "The pitches at the two ends of the range. Without it, each phrase's own."),
    WB_FIELD("notes", WB_TYPE(.kind = WB_KIND_NOTE_MAP, .item = WB_RANGE(0, 1)),
             "A range of the field for each of these MIDI notes."),
    WB_FIELD("period",
             WB_TYPE(.kind = WB_KIND_LENGTH, .low = 0.01, .complaint = "the period must be longer than 0"),
             "Of a sweep, there and back. Without it, 8 beats."),
    {0},
};

static const wb_value_type placement_type = {
    .kind = WB_KIND_OBJECT,
    .name = "placement",
    .about = "Where across the field moments fall. It has exactly one of the keys from `gray` to `melody`.",
    .noun = "placement",
    .groups = {wb_placement_variants, placement_fields},
};

#define PLACEMENT \
    WB_EITHER(WB_TYPE(.kind = WB_KIND_WORD, .words = placement_names, .noun = "placement"), WB_NUMBER(0, 1), \
              &placement_type)

/* Bursts */

static const char *const burst_names[] = {"ring", "fan", "spiral", "aimed", NULL};

#define SHOT_COUNT WB_EITHER(WB_WHOLE(1, 64), WB_TRUE)

const wb_field wb_burst_variants[] = {
    WB_FIELD("ring", SHOT_COUNT, "This many shots, evenly all round.", WB_DEFAULT(16)),
    WB_FIELD("fan", SHOT_COUNT, "This many, spread toward the ship's line.", WB_DEFAULT(5)),
    WB_FIELD("spiral", SHOT_COUNT, "This many, all round and one after another.", WB_DEFAULT(24)),
    WB_FIELD("aimed", SHOT_COUNT, "This many, at where the route is as they are fired.", WB_DEFAULT(1)),
    {0},
};

const wb_field wb_burst_fields[] = {
    WB_FIELD("spread", WB_NUMBER(0, 3600),
             "In degrees. Without it, 360 for a ring or a spiral, 30 for a fan and 12 if it is aimed."),
    WB_FIELD("turn", WB_NUMBER(-360, 360), "Turns it to the right, in degrees.", WB_DEFAULT(0)),
    WB_FIELD("over", WB_LENGTH,
             "Fires the shots one by one through this time. Without it, 2 beats for a spiral and at once for "
             "the rest."),
    WB_FIELD("speed", WB_NUMBER(0.1, 100),
             "In widths of the field a second. Without it, that of other spawns."),
    WB_FIELD("by", WB_TEXT, "The prototype of the enemy that fires it. Without it, any."),
    {0},
};

static const wb_value_type burst_type = {
    .kind = WB_KIND_OBJECT,
    .name = "burst",
    .about = "Shots that an enemy fires. It has exactly one of the keys from `ring` to `aimed`.",
    .noun = "burst",
    .groups = {wb_burst_variants, wb_burst_fields},
};

#define BURST WB_EITHER(WB_TYPE(.kind = WB_KIND_WORD, .words = burst_names, .noun = "burst"), &burst_type)

/* Formations and rules */

/* A rule with no formations has one piece of its own, which it describes with the same keys. */
#define SPAWNING_FIELDS \
    WB_FIELD("path", WB_CHOICE("path"), "What it flies. Without it, `" WB_STRAIGHT_NAME "`.", \
             .ignored_with = "formations"), \
        WB_FIELD("chance", WB_CURVE(0, 1), "That it spawns at a moment.", WB_DEFAULT(1), \
                 .ignored_with = "formations"), \
        WB_FIELD("shot", WB_FLAG, \
                 "It is a hazard that an enemy of the same rule fires, if one is in place.", \
                 WB_DEFAULT(false), .ignored_with = "formations"), \
        WB_FIELD("burst", BURST, "At each moment an enemy fires a burst of this hazard.", \
                 .ignored_with = "formations"), \
        WB_FIELD("properties", WB_PROPERTIES, "Your own values, which pass through to the game.", \
                 .ignored_with = "formations")

static const char *const stance_names[] = {"line",   "inside", "outside", "both", "wall",
                                           "behind", "brink",  "tones",   NULL};

static const char *const stage_names[] = {"introduce", "develop", "combine", NULL};

const wb_field wb_piece_fields[] = {
    WB_FIELD("spawn", WB_CHOICE("prototype"), "What it spawns.", .need = WB_REQUIRED),
    SPAWNING_FIELDS,
    WB_FIELD("at", WB_WORD(stance_names), "Where it stands, against the formation's line.", WB_DEFAULT(0)),
    WB_FIELD("gap", WB_CURVE(0, 10), "Multiplies the setting `gap`.", WB_DEFAULT(1)),
    WB_FIELD("stage", WB_WORD(stage_names), "The stage of its formation from which it plays.", WB_DEFAULT(0)),
    {0},
};

static const wb_value_type piece_type = {
    .kind = WB_KIND_OBJECT,
    .name = "piece",
    .about = "Something that a formation spawns at a moment.",
    .groups = {wb_piece_fields},
};

static const char *const occasion_names[] = {"any", "drop", "lull", "climax", NULL};

const wb_field wb_trait_fields[] = {
    WB_FIELD("drums", WB_NUMBER(0, 1), "0 for no drums, 0.5 for a plain beat, and 1 for five hits a second."),
    WB_FIELD("tune", WB_NUMBER(0, 1), "How much of the track is a line that could be sung."),
    WB_FIELD("swing", WB_NUMBER(0, 1), "0 for straight eighth notes, and 1 for swung ones."),
    WB_FIELD("tempo", WB_NUMBER(0, 1), "0 for 70 BPM or less, and 1 for 180 or more."),
    {0},
};

static const wb_value_type traits_type = {
    .kind = WB_KIND_OBJECT,
    .name = "character",
    .about = "A kind of music. A trait that is left out does not matter.",
    .groups = {wb_trait_fields},
};

const wb_field wb_formation_fields[] = {
    WB_FIELD("line", PLACEMENT, "Where the ship should fly. Without it, `gray`."),
    WB_FIELD("for", WB_WORD(occasion_names),
             "Keeps it for the biggest drop or for a rest, or lays it over the climax.", WB_DEFAULT(0)),
    WB_FIELD("intensity", WB_RANGE(0, 1), "The intensities that it suits. Without it, all."),
    WB_FIELD("suits", &traits_type, "The music that it suits best. Without it, any."),
    WB_FIELD("density", WB_CURVE(0, 10), "Multiplies the rate.", WB_DEFAULT(1)),
    WB_FIELD("accents", WB_CURVE(0, 1), "The share of its moments that are accents.", WB_DEFAULT(0.5)),
    WB_FIELD("on_accent", WB_ONE_OR_LIST_OF(&piece_type, MOST_PIECES), "What it spawns at an accent."),
    WB_FIELD("between", WB_ONE_OR_LIST_OF(&piece_type, MOST_PIECES), "What it spawns at its other moments."),
    WB_FIELD("lead", WB_ONE_OR_LIST_OF(&piece_type, MOST_PIECES), "What enters once, as the phrase starts."),
    {0},
};

static const wb_value_type formation_type = {
    .kind = WB_KIND_OBJECT,
    .name = "formation",
    .about = "A pattern that lasts a phrase: a line for the ship to fly, and pieces on it and beside it.",
    .groups = {wb_formation_fields},
};

const wb_field wb_ship_rule_fields[] = {
    WB_FIELD("formations", WB_CHOICE("formation"),
             "One is chosen for each phrase, in place of the keys from `spawn` to `place`."),
    WB_FIELD("spawn", WB_CHOICE("prototype"),
             "What it spawns. A rule must have or inherit this, `formations` or `cue`."),
    SPAWNING_FIELDS,
    WB_FIELD("place", PLACEMENT, "Where it spawns. Without it, `gray`."),
    WB_FIELD("close_lanes", WB_FLAG,
             "If a spot would be safe for a whole minute, one of its threats gets a copy there.",
             WB_DEFAULT(false)),
    {0},
};

/* The rest */

const wb_field wb_ship_setting_fields[] = {
    WB_FIELD("gap", WB_CURVE(0, 0.5),
             "Between the ship and a threat that a formation puts beside it, in widths of the field.",
             WB_DEFAULT(0.07)),
    WB_FIELD("effort", WB_CURVE(0.05, 1), "The share of the ship's top pace that a formation asks for.",
             WB_DEFAULT(0.5)),
    WB_FIELD("risk", WB_CURVE(0.0005, 1),
             "The most hits that a formation may cost a practised player, for each of its moments. Without "
             "it there is no limit."),
    {0},
};

const wb_field wb_ship_region_fields[] = {
    WB_FIELD("formation", WB_TEXT, "The one formation to play here."),
    {0},
};

static const wb_value_type start_height_type = {
    .kind = WB_KIND_NUMBER,
    .low = 0.01,
    .high = WB_FARTHEST,
    .complaint = "must be in front of the ship, and less than 1000 from it",
};

const wb_field wb_ship_placed_spawn_fields[] = {
    WB_FIELD("spawn", WB_TEXT, "Its prototype.", .need = WB_REQUIRED),
    WB_FIELD("path", WB_TEXT, "What it flies. Without it, `" WB_STRAIGHT_NAME "`."),
    WB_FIELD("x", WB_NUMBER(0, 1), "Where it crosses the ship's line.", WB_DEFAULT(0.5)),
    WB_FIELD("mirror", WB_FLAG, "Flips its path from left to right.", WB_DEFAULT(false)),
    WB_FIELD("parent", WB_TEXT, "The id of the enemy that fires it."),
    WB_FIELD("from", POINT(WB_NUMBER(-WB_FARTHEST, WB_FARTHEST), &start_height_type),
             "Where it starts a straight flight, both in widths of the field."),
    WB_FIELD("movable", WB_FLAG, "It may be moved or dropped to make way for the route.", WB_DEFAULT(false)),
    WB_FIELD("burst", BURST,
             "At its time an enemy fires a burst of it: its `parent`, or any that is in view."),
    WB_FIELD("heading", WB_NUMBER(-360, 360),
             "Written by `lock`: it is a burst's shot that flies off this way from `from`."),
    {0},
};

const wb_field wb_ship_layer_fields[] = {
    WB_FIELD("ship", &ship_type, "The player's ship."),
    WB_FIELD("depth", WB_NUMBER(0.5, 100),
             "From where objects enter to the ship's line, in widths of the field.", WB_DEFAULT(3)),
    WB_FIELD("prototypes", NAME_MAP(&prototype_type), "The kinds of object."),
    WB_FIELD("paths", NAME_MAP(WB_ONE_OR_LIST_OF(&leg_type, MOST_LEGS)), "The paths that objects can fly."),
    WB_FIELD("formations", NAME_MAP(&formation_type), "The formations that rules can choose from."),
    {0},
};
