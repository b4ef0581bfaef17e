#include "viewer/look/fields.h"

/* Nothing in a look is further off, or brighter, than this. */
#define HUGE_NUMBER 1e4
#define ANY_NUMBER .low = -HUGE_NUMBER, .high = HUGE_NUMBER
#define NOT_NEGATIVE .low = 0, .high = HUGE_NUMBER
#define SHARE .low = 0, .high = 1

#define LOOK(member) offsetof(wb_look, member)
#define SCENERY(member) offsetof(wb_scenery, member)
#define EMITTER(member) offsetof(wb_emitter, member)
/* The settings of an effect are found by their order. */
#define IN_ORDER SIZE_MAX

/* clang-format off */
static const char *const qualities[] = {"any", "high", NULL};
static const char *const track_shapes[] = {"flat", "tube", NULL};
static const char *const transitions[] = {"fade", "wipe", "iris", NULL};
static const char *const solid_shapes[] = {"box", "sphere", "ring", NULL};
static const char *const particle_shapes[] = {"glow", "spark", "ribbon", "ring", "debris", NULL};
static const char *const triggers[WB_TRIGGERS + 1] = {
    "always", "kick", "snare", "hat", "onset", "beat", "bar", "note", "section", "drop",
    "collect", "miss", "crash", "close_call", "fire", "damage", "destroy", "exhaust", "engine", "hit", "hold", NULL,
};

#define QUALITY(offset, fallback) \
    {"quality", WB_KEY_CHOICE, offset, "\"" fallback "\"", .about = "`high` leaves it out of a picture of low quality.", \
     .choices = qualities}

static const wb_key_group track_group[] = {
    {"track", NULL, "The way along which everything comes.", (const wb_look_key[]){
        {"shape", WB_KEY_CHOICE, LOOK(track.shape), "\"flat\"",
         .about = "A tube rolls x up round an axis, once from -1.37 to 1.37. The camera's x and y are then from that axis.",
         .choices = track_shapes},
        {"bend", WB_KEY_VECTOR, LOOK(track.bend), "0",
         .about = "Curves the way: what is z ahead moves by this x and y times z squared.", .low = -0.05, .high = 0.05},
        {"lane", WB_KEY_NUMBER, LOOK(track.lane), "0.75",
         .about = "How dark a lane is drawn under the ship's game, so that threats stand out.", SHARE},
        {0}}},
    {0}};

static const wb_key_group camera_group[] = {
    {"camera", NULL, "The camera of the show. A game has its own, which keeps the field in sight.", (const wb_look_key[]){
        {"position", WB_KEY_VECTOR, LOOK(camera.position), "[0, 0.5, -1]", .about = "Where it is.", ANY_NUMBER},
        {"target", WB_KEY_VECTOR, LOOK(camera.target), "[0, 0.5, 4]", .about = "What it looks at.", ANY_NUMBER},
        {"roll", WB_KEY_NUMBER, LOOK(camera.roll), "0", .about = "In radians. `--calm` makes it 0.", ANY_NUMBER},
        {"angle", WB_KEY_NUMBER, LOOK(camera.angle), "50",
         .about = "The degrees that it sees across the picture's shorter side.", .low = 5, .high = 120},
        {0}}},
    {0}};

static const wb_key_group sun_group[] = {
    {"sun", NULL, "One light from far away. Materials can use it as `sun_direction` and `sun_colour`.", (const wb_look_key[]){
        {"direction", WB_KEY_VECTOR, LOOK(sun.direction), "[0.5, 0.7, 0.5]", .about = "Toward the sun.", ANY_NUMBER},
        {"colour", WB_KEY_VECTOR, LOOK(sun.colour), "0", .about = "Its light. About 3 is a bright day.", NOT_NEGATIVE},
        {"shadows", WB_KEY_FLAG, LOOK(sun.shadows), "false", .about = "Whether it casts shadows, at high quality."},
        {0}}},
    {0}};

static const wb_key_group light_group[] = {
    {"light", NULL, "The other lights.", (const wb_look_key[]){
        {"ambient", WB_KEY_NUMBER, LOOK(light.ambient), "1", .about = "How strongly the sky lights and is mirrored by surfaces.",
         NOT_NEGATIVE},
        {"objects", WB_KEY_NUMBER, LOOK(light.objects), "1",
         .about = "How strongly a game's pickups, shots and notes light what is near them.", NOT_NEGATIVE},
        {0}}},
    {0}};

static const wb_key_group fog_group[] = {
    {"fog", NULL, "With distance, things fade into the sky.", (const wb_look_key[]){
        {"start", WB_KEY_NUMBER, LOOK(fog.start), "1000", .about = "Where that begins.", NOT_NEGATIVE},
        {"end", WB_KEY_NUMBER, LOOK(fog.end), "2000", .about = "Where nothing is left.", NOT_NEGATIVE},
        {0}}},
    {0}};

static const wb_key_group transition_group[] = {
    {"transition", NULL, "How the look changes from one section to the next. It ends on the bar line.", (const wb_look_key[]){
        {"kind", WB_KEY_CHOICE, LOOK(transition.kind), "\"fade\"", .about = "How one whole look gives way to another.",
         .choices = transitions},
        {"beats", WB_KEY_PLAIN, LOOK(transition.beats), "2", .about = "How long it takes. 0 is a cut.", .low = 0, .high = 16},
        {0}}},
    {0}};

const wb_key_group wb_palette_group[] = {
    {"palette", NULL, "The colours of the sections labelled A, B, C and so on, in turn.", (const wb_look_key[]){
        {"tint", WB_KEY_VECTOR, IN_ORDER, NULL, .about = "For broad surfaces.", NOT_NEGATIVE, .is_required = true},
        {"accent", WB_KEY_VECTOR, IN_ORDER, NULL, .about = "For lines and highlights.", NOT_NEGATIVE, .is_required = true},
        {0}}},
    {0}};

const wb_key_group wb_variant_group[] = {
    {"sections", NULL, "What changes in some sections. The first entry that fits a section is used.", (const wb_look_key[]){
        {"when", WB_KEY_TEXTS, 0, NULL,
         .about = "A role (`intro`, `build`, `drop`, `break` or `outro`), a label such as `B`, or a list of them.",
         .is_required = true},
        {"values", WB_KEY_VALUES, 0, NULL, .about = "Takes the place of some of the look's values."},
        {"look", WB_KEY_TEXT, 0, NULL, .about = "Another look to show, by its name or its file."},
        {0}}},
    {0}};

#define SCENERY_KEYS(shadows) \
    {"material", WB_KEY_MATERIAL, 0, NULL, .about = "A material, or the name of one.", .is_required = true}, \
    {"shadows", WB_KEY_FLAG, SCENERY(casts_shadows), shadows, .about = "Whether it casts the sun's shadows."}, \
    QUALITY(SCENERY(quality), "any")

const wb_key_group wb_scenery_groups[] = {
    {"sheet", "kind", "A grid that lies along the track: a floor, a sea, or the wall of a tube.", (const wb_look_key[]){
        SCENERY_KEYS("false"),
        {"across", WB_KEY_RANGE, SCENERY(across), "[-10, 10]", .about = "Its x.", .low = -1000, .high = 1000},
        {"ahead", WB_KEY_RANGE, SCENERY(ahead), "[-2, 20]", .about = "Its z.", .low = -1000, .high = 1000},
        {"height", WB_KEY_NUMBER, SCENERY(height), "0", .about = "Its y, before its material's `lift`.", ANY_NUMBER},
        {"columns", WB_KEY_WHOLE, SCENERY(columns), "32", .about = "Its cells across. At low quality a fine grid is coarser.",
         .low = 1, .high = 400},
        {"rows", WB_KEY_WHOLE, SCENERY(rows), "32", .about = "Its cells ahead.", .low = 1, .high = 400},
        {0}}},
    {"terrain", "kind", "Land of any shape, with arches and caves. It is built ahead of the camera, and then stands still.",
     (const wb_look_key[]){
        SCENERY_KEYS("true"),
        {"density", WB_KEY_PROGRAM, 0, NULL,
         .about = "A program that sets `density` above 0 where `position` is solid. There z counts from the song's start, "
         "so `spectrum(band, position.z)` is what is heard there.", .is_required = true},
        {"across", WB_KEY_RANGE, SCENERY(across), "[-4, 4]", .about = "Its x.", .low = -100, .high = 100},
        {"up", WB_KEY_RANGE, SCENERY(up), "[-1, 3]", .about = "Its y.", .low = -100, .high = 100},
        {"ahead", WB_KEY_RANGE, SCENERY(ahead), "[-2, 16]", .about = "How much of it is shown.", .low = -8, .high = 24},
        {"cell", WB_KEY_PLAIN, SCENERY(cell), "0.1", .about = "The size of its finest detail. Low quality doubles it.",
         .low = 0.02, .high = 2},
        {0}}},
    {"solids", "kind", "Copies of one shape.", (const wb_look_key[]){
        SCENERY_KEYS("true"),
        {"shape", WB_KEY_CHOICE, SCENERY(shape), "\"box\"", .about = "Each reaches from -1 to 1. A ring faces along z.",
         .choices = solid_shapes},
        {"count", WB_KEY_WHOLE, SCENERY(count), "1", .about = "How many.", .low = 1, .high = 4000},
        {"place", WB_KEY_PROGRAM, 0, NULL,
         .about = "A program that sets `position`, `size`, `turn`, `colour` and `light` for each `index`, in every picture."},
        {0}}},
    {0}};

const wb_key_group wb_emitter_group[] = {
    {"particles", NULL, "A source of particles, and the program that moves them.", (const wb_look_key[]){
        {"on", WB_KEY_CHOICES, EMITTER(triggers), "\"always\"",
         .about = "When they are born. Those from `collect` on are a game's. `exhaust`, `engine` and `hold` go on and on, "
         "and `hit` and `hold` are the keys game's.", .choices = triggers},
        {"count", WB_KEY_NUMBER, EMITTER(count), "1", .about = "How many each time. With `always`, how many a second.",
         NOT_NEGATIVE},
        {"most", WB_KEY_WHOLE, EMITTER(most), "1000",
         .about = "None is born while this many live. Low quality halves both numbers if this is over 1000.",
         .low = 1, .high = 30000},
        {"life", WB_KEY_PLAIN, EMITTER(life), "1", .about = "The seconds that one lives, unless its program says fewer.",
         .low = 0.01, .high = 12},
        {"shape", WB_KEY_CHOICE, EMITTER(shape), "\"glow\"",
         .about = "A spark has a white core. A ribbon has no round ends, so that its pieces join. A ring lies flat. Debris "
         "breaks into pieces, which fly from the `position`, `velocity` and `size` that `start` gives.",
         .choices = particle_shapes},
        {"start", WB_KEY_PROGRAM, 0, NULL, .about = "Runs at birth. Every name that it sets is kept."},
        {"step", WB_KEY_PROGRAM, 0, NULL, .about = "Runs then, and 60 times a second after."},
        {"material", WB_KEY_MATERIAL, 0, "\"matt(paint)\"", .about = "Of debris."},
        {"pieces", WB_KEY_WHOLE, EMITTER(pieces), "10", .about = "Of debris.", .low = 1, .high = 32},
        {"force", WB_KEY_PLAIN, EMITTER(force), "0.8", .about = "The speed at which they part.", .low = 0, .high = 20},
        {"gravity", WB_KEY_PLAIN, EMITTER(gravity), "2.5", .about = "What pulls them to the floor, at y = 0.", .low = 0, .high = 50},
        {"bounce", WB_KEY_PLAIN, EMITTER(bounce), "0.5", .about = "How well they bounce.", SHARE},
        QUALITY(EMITTER(quality), "any"),
        {0}}},
    {0}};

#define EFFECT_QUALITY(fallback) QUALITY(offsetof(wb_effect, quality), fallback)

const wb_key_group wb_effect_groups[] = {
    {"bloom", "effect", "Bright things glow.", (const wb_look_key[]){
        {"strength", WB_KEY_NUMBER, IN_ORDER, "0.2", .about = "Of the glow.", NOT_NEGATIVE},
        {"threshold", WB_KEY_NUMBER, IN_ORDER, "0.9", .about = "Light that is this bright glows fully.", .low = 0.01, .high = 100},
        {"spread", WB_KEY_NUMBER, IN_ORDER, "0.82", .about = "How far.", .low = 0, .high = 1.5},
        EFFECT_QUALITY("any"),
        {0}}},
    {"shafts", "effect", "Bright light streams out from one direction, past whatever is in its way.", (const wb_look_key[]){
        {"from", WB_KEY_VECTOR, IN_ORDER, "\"sun_direction\"", .about = "The direction.", ANY_NUMBER},
        {"strength", WB_KEY_NUMBER, IN_ORDER, "0.3", .about = "Of the shafts.", NOT_NEGATIVE},
        {"threshold", WB_KEY_NUMBER, IN_ORDER, "1", .about = "Light that is this bright streams fully.", .low = 0.01, .high = 100},
        {"reach", WB_KEY_NUMBER, IN_ORDER, "0.4", .about = "Their length, in heights of the picture.", .low = 0.01, .high = 4},
        {"rays", WB_KEY_NUMBER, IN_ORDER, "0", .about = "How much they are split into rays of their own.", SHARE},
        {"turn", WB_KEY_NUMBER, IN_ORDER, "\"time * 0.1\"", .about = "Of those rays, in radians.", .low = -1e6, .high = 1e6},
        EFFECT_QUALITY("high"),
        {0}}},
    {"focus", "effect", "Depth of field: what is nearer or further than the focus is blurred.", (const wb_look_key[]){
        {"distance", WB_KEY_NUMBER, IN_ORDER, "3", .about = "From the camera to what is sharp.", .low = 0.05, .high = HUGE_NUMBER},
        {"blur", WB_KEY_NUMBER, IN_ORDER, "0.008", .about = "Of the far distance, in shorter sides of the picture.",
         .low = 0, .high = 0.03},
        EFFECT_QUALITY("high"),
        {0}}},
    {"feedback", "effect", "The last frame shows through this one, so that light leaves trails.", (const wb_look_key[]){
        {"half_life", WB_KEY_NUMBER, IN_ORDER, "0.1", .about = "The seconds in which a trail fades by half.", .low = 0, .high = 2},
        {"zoom", WB_KEY_NUMBER, IN_ORDER, "0", .about = "The share by which it grows in a second.", .low = -10, .high = 10},
        {"turn", WB_KEY_NUMBER, IN_ORDER, "0", .about = "The radians by which it turns in a second.", .low = -20, .high = 20},
        {"drift", WB_KEY_VECTOR, IN_ORDER, "0", .about = "How far it moves over `screen` in a second.", .low = -20, .high = 20},
        EFFECT_QUALITY("any"),
        {0}}},
    {"split_tone", "effect", "Gives dark and bright parts different colours.", (const wb_look_key[]){
        {"shadows", WB_KEY_VECTOR, IN_ORDER, "\"#80a0ff\"", .about = "The hue of the dark.", NOT_NEGATIVE},
        {"strength", WB_KEY_NUMBER, IN_ORDER, "0.3", .about = "Of both.", SHARE},
        {"highlights", WB_KEY_VECTOR, IN_ORDER, "\"#ffc080\"", .about = "The hue of the bright.", NOT_NEGATIVE},
        {"balance", WB_KEY_NUMBER, IN_ORDER, "0.25", .about = "The light at which they meet.", .low = 0.001, .high = 100},
        EFFECT_QUALITY("any"),
        {0}}},
    {"vignette", "effect", "Darkens or colours the corners.", (const wb_look_key[]){
        {"colour", WB_KEY_VECTOR, IN_ORDER, "0", .about = "Light that is added there.", NOT_NEGATIVE},
        {"strength", WB_KEY_NUMBER, IN_ORDER, "0.5", .about = "How dark they get.", SHARE},
        EFFECT_QUALITY("any"),
        {0}}},
    {"grade", "effect", "Changes the whole picture's light.", (const wb_look_key[]){
        {"gain", WB_KEY_VECTOR, IN_ORDER, "1", .about = "Multiplies it.", NOT_NEGATIVE},
        {"saturation", WB_KEY_NUMBER, IN_ORDER, "1", .about = "0 is grey.", .low = 0, .high = 4},
        {"lift", WB_KEY_VECTOR, IN_ORDER, "0", .about = "Is added to it.", NOT_NEGATIVE},
        {"contrast", WB_KEY_NUMBER, IN_ORDER, "1", .about = "Pushes it away from middle grey.", .low = 0.2, .high = 4},
        EFFECT_QUALITY("any"),
        {0}}},
    {0}};

const wb_key_group wb_look_group[] = {
    {"look", NULL, "The file itself.", (const wb_look_key[]){
        {"$schema", WB_KEY_TEXT, 0, NULL, .about = "For your editor."},
        {"format", WB_KEY_TEXT, 0, NULL, .about = "`warpbeat.look`."},
        {"version", WB_KEY_WHOLE, IN_ORDER, "1", .about = "Of the format.", .low = 1, .high = 1},
        {"extends", WB_KEY_TEXT, 0, NULL,
         .about = "A look to start from: a built-in one, or a file beside this one. Objects are merged key by key, and "
         "`null` removes a key. A material, and a list, is replaced whole."},
        {"values", WB_KEY_VALUES, 0, NULL,
         .about = "Names for all its formulas to use. The inspector makes each a control. One may be written as "
         "`{\"value\": 1, \"min\": 0, \"max\": 4}`."},
        {"palette", WB_KEY_LIST, 0, NULL, .about = "Gives `tint` and `accent`.", .groups = wb_palette_group},
        {"track", WB_KEY_OBJECT, 0, NULL, .about = "Flat or a tube.", .groups = track_group},
        {"camera", WB_KEY_OBJECT, 0, NULL, .about = "For the show.", .groups = camera_group},
        {"sky", WB_KEY_MATERIAL, 0, "0", .about = "A material for all that is behind the scenery. Only its emission counts."},
        {"sun", WB_KEY_OBJECT, 0, NULL, .about = "Light and shadows.", .groups = sun_group},
        {"light", WB_KEY_OBJECT, 0, NULL, .about = "From the sky and from objects.", .groups = light_group},
        {"fog", WB_KEY_OBJECT, 0, NULL, .about = "Haze.", .groups = fog_group},
        {"materials", WB_KEY_MATERIALS, 0, NULL, .about = "Materials by name."},
        {"scenery", WB_KEY_BY_NAME, 0, NULL, .about = "Things to see, by any names.", .groups = wb_scenery_groups},
        {"particles", WB_KEY_BY_NAME, 0, NULL, .about = "Particles, by any names.", .groups = wb_emitter_group},
        {"post", WB_KEY_LIST, 0, NULL,
         .about = "Effects on the finished scene, in order. A game's objects are drawn after the last `focus` or `feedback`.",
         .groups = wb_effect_groups},
        {"sections", WB_KEY_LIST, 0, NULL, .about = "Changes by section.", .groups = wb_variant_group},
        {"transition", WB_KEY_OBJECT, 0, NULL, .about = "Between them.", .groups = transition_group},
        {0}}},
    {0}};
/* clang-format on */
