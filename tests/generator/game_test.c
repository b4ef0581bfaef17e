/* A second game fills the table without a change anywhere else. In this one, each moment is a tap on a
 * numbered pad. */
#include "generator/edit/edit.h"
#include "generator/generate.h"
#include "generator/level_json.h"
#include "host/pipeline/pipeline.h"
#include "tests/unit.h"

enum { PADS = 4, NORMAL = 1, SET_LEAD = WB_FIRST_GAME_SETTING };

static const wb_field pad_fields[] = {
    WB_FIELD("pad", WB_WHOLE(0, PADS - 1), "The pad to tap.", WB_DEFAULT(1)), {0}};
static const wb_field setting_fields[] = {
    WB_FIELD("lead", WB_CURVE(0, 5), "Seconds of notice.", WB_DEFAULT(1)), {0}};

static const void *read_nothing(wb_recipe *recipe, const wb_json *json) {
    (void)recipe;
    (void)json;
    return NULL;
}

static const void *read_pad(wb_recipe *recipe, const wb_json *json) {
    double *pad = WB_TAKE(&recipe->arena, double, 1);
    *pad = wb_number_field(json, pad_fields, "pad");
    return pad;
}

static int read_no_pattern(wb_recipe *recipe, const wb_json *json) {
    (void)recipe;
    (void)json;
    return WB_NOT_GIVEN;
}

static const wb_dialect dialect = {
    .game = "pads",
    .fields.groups = {[WB_PART_RULE] = pad_fields,
                      [WB_PART_PLACED_SPAWN] = pad_fields,
                      [WB_PART_SETTINGS] = setting_fields},
    .read_layer = read_nothing,
    .read_rule = read_pad,
    .read_placed_spawn = read_pad,
    .read_pattern = read_no_pattern,
};

typedef struct {
    wb_plan *plan;
    WB_LIST(wb_spawn) taps; /* `x` is the pad */
} pads;

static void *begin(wb_plan *plan, wb_error *error) {
    (void)error;
    pads *state = WB_NEW(pads, 1);
    state->plan = plan;
    return state;
}

static const char *name_placed(const wb_recipe *recipe, const wb_placed_spawn *spawn) {
    (void)recipe;
    (void)spawn;
    return "tap";
}

static void add_tap(pads *state, const char *wanted_id, double time, double notice, const double *pad) {
    const char *id = wb_plan_claim_id(state->plan, wanted_id);
    if (wb_plan_removes(state->plan, id))
        return;
    WB_PUSH(&state->taps, (wb_spawn){.id = id, .time = time, .appear = time - notice, .x = *pad});
    state->plan->spawn_count++;
}

static bool place_by_hand(void *state, const wb_placement *placement) {
    add_tap(state, placement->wanted_id, placement->time, placement->warning, placement->spawn->game);
    return true;
}

static bool choose_style(void *state, const wb_active_rule *active, wb_passage *passage,
                         wb_rhythm_style *style) {
    (void)state;
    (void)active;
    (void)passage;
    *style = (wb_rhythm_style){.density = wb_constant_curve(1)};
    return true;
}

static void place(void *state, const wb_active_rule *active, const wb_passages *passages) {
    WB_EACH (passage, passages)
        WB_EACH (moment, &passage->moments) {
            if (!moment->played || moment->silent)
                continue;
            const char *id = wb_plan_id_at(active->plan, active->rule->name, moment->time);
            add_tap(state, id, moment->time, wb_rule_setting(active, SET_LEAD, moment->time),
                    active->rule->game);
            WB_PUSH(&active->plan->taken, moment->time);
        }
}

static int compare_taps(const void *a, const void *b) {
    return WB_COMPARE(((const wb_spawn *)a)->time, ((const wb_spawn *)b)->time);
}

static bool settle(void *state, wb_error *error) {
    (void)error;
    WB_SORT(&((pads *)state)->taps, compare_taps);
    return true;
}

static void begin_patch(void *state, const wb_patch *patch) {
    pads *self = state;
    if (patch->kind == WB_PATCH_EDITS)
        return;
    size_t kept = 0;
    WB_EACH (tap, &self->taps) {
        if (tap->time >= patch->scope->start && tap->time < patch->scope->end)
            wb_plan_release_id(self->plan, tap->id);
        else
            self->taps.items[kept++] = *tap;
    }
    self->plan->spawn_count -= self->taps.count - kept;
    self->taps.count = kept;
}

static bool settle_patch(void *state, const wb_patch *patch, wb_error *error) {
    (void)patch;
    return settle(state, error);
}

static void fill_level(void *state) {
    const pads *self = state;
    wb_level *level = self->plan->level;
    level->spawn_count = self->taps.count;
    level->spawns = WB_TAKE(&level->arena, wb_spawn, level->spawn_count);
    level->spawn_details = WB_TAKE(&level->arena, wb_spawn_detail, level->spawn_count);
    for (size_t i = 0; i < level->spawn_count; i++)
        level->spawns[i] = self->taps.items[i];
}

static void end(void *state) {
    WB_CLEAR(&((pads *)state)->taps);
    wb_free(state);
}

static bool prove(const wb_level *level, wb_error *error) {
    for (size_t i = 1; i < level->spawn_count; i++)
        if (level->spawns[i].time == level->spawns[i - 1].time)
            return wb_fail(error, "one finger cannot make two taps at %g s", level->spawns[i].time);
    return true;
}

static void write_as_placed(const wb_level *level, const wb_spawn *spawn, wb_json_writer *writer) {
    (void)level;
    wb_json_put_text(writer, "id", spawn->id);
    wb_json_put_whole(writer, "pad", (long long)spawn->x);
}

static void write_spawns(const wb_level *level, wb_json_writer *writer) {
    wb_json_open_object(writer, "pads");
    for (size_t i = 0; i < level->spawn_count; i++)
        wb_json_put_whole(writer, level->spawns[i].id, (long long)level->spawns[i].x);
    wb_json_close_object(writer);
}

static void write_no_proof(const wb_level *level, wb_json_writer *writer) {
    (void)level;
    (void)writer;
}

static const wb_game pads_game = {
    .dialect = &dialect,
    .begin = begin,
    .name_placed = name_placed,
    .place_by_hand = place_by_hand,
    .choose_style = choose_style,
    .place = place,
    .settle = settle,
    .begin_patch = begin_patch,
    .settle_patch = settle_patch,
    .fill_level = fill_level,
    .end = end,
    .prove = prove,
    .write_spawns = write_spawns,
    .write_proof = write_no_proof,
    .write_as_placed = write_as_placed,
};

static wb_error error;

static wb_level *generate_from(json_t *flat, int difficulty) {
    json_t *saved = wb_read_json_file("tests/generator/short.analysis.json", &error);
    wb_analysis analysis;
    assert_true(wb_analysis_from_json(saved, &analysis, &error));
    json_decref(saved);
    wb_recipe recipe;
    wb_level *level = NULL;
    if (wb_recipe_read(flat, &dialect, difficulty, &recipe, &error)) {
        level = wb_generate(
            &(wb_generate_options){.analysis = &analysis, .recipe = &recipe, .game = &pads_game}, &error);
        wb_recipe_free(&recipe);
    }
    wb_analysis_free(&analysis);
    return level;
}

/* Written with ' for ". */
static json_t *parse(const char *text) {
    char *json = wb_copy_text(text);
    for (char *quote = strchr(json, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
    json_t *value = wb_json_parse(json, strlen(json), &error);
    assert_non_null(value);
    wb_free(json);
    return value;
}

static wb_level *generate(const char *text) {
    json_t *flat = parse(text);
    wb_level *level = generate_from(flat, NORMAL);
    json_decref(flat);
    return level;
}

static json_t *written(const wb_level *level) {
    assert_non_null(level);
    wb_buffer text = {0};
    wb_json_writer writer = wb_json_file_writer(&text);
    wb_write_level(level, &pads_game, &writer, NULL);
    json_t *json = wb_json_parse(text.items, text.count, &error);
    WB_CLEAR(&text);
    return json;
}

static void assert_pads(const wb_level *level, const char *wanted_text) {
    json_t *json = written(level);
    json_t *wanted = parse(wanted_text);
    char *found = json_dumps(json_object_get(json, "pads"), 0);
    if (!json_equal(json_object_get(json, "pads"), wanted))
        fail_msg("the pads are %s", found);
    free(found);
    json_decref(wanted);
    json_decref(json);
}

TEST(it_gets_rules_regions_removals_placed_spawns_and_cues_for_nothing) {
    wb_level *level =
        generate("{'clear': 1, 'remove': 'bars@3:1', 'cues': [{'at': '2:1', 'name': 'go'}],"
                 " 'spawns': [{'at': '2:3', 'pad': 3}],"
                 " 'rules': [{'name': 'bars', 'on': 'downbeat', 'pad': 2}],"
                 " 'regions': [{'name': 'fill', 'from': '4:1', 'to': '4:3', 'mute': 'bars', 'lead': 0.5,"
                 "              'rules': [{'name': 'beats', 'on': 'beat'}]},"
                 "             {'name': 'rest', 'from': '5:1', 'locked': true}]}");
    assert_pads(level, "{'bars@2:1': 2, 'hand@2:3': 3, 'beats@4:1': 1, 'beats@4:2': 1}");
    assert_near(level->spawns[0].time - level->spawns[0].appear, 1, 1e-9);
    assert_near(level->spawns[2].time - level->spawns[2].appear, 0.5, 1e-9);
    json_t *json = written(level);
    assert_string_equal(json_string_value(json_object_get(json, "game")), "pads");
    assert_int_equal(json_array_size(json_object_get(json, "cues")), 1);
    assert_int_equal(json_array_size(json_object_get(json, "regions")), 2);
    assert_true(json_array_size(json_object_get(json, "beats")) > 16);
    assert_null(json_object_get(json, "ship"));
    json_decref(json);
    wb_level_free(level);
}

TEST(its_fields_are_checked_and_the_ships_are_unknown) {
    assert_null(generate("{'rules': [{'name': 'a', 'on': 'beat', 'pad': 4}]}"));
    assert_string_equal(error.message, "rules.a.pad: must be a whole number from 0 to 3");
    assert_null(generate("{'ship': {}}"));
    assert_non_null(strstr(error.message, "unknown key \"ship\""));
}

TEST(its_proof_decides) {
    assert_null(generate("{'spawns': [{'at': 3}, {'at': 3}]}"));
    assert_string_equal(error.message, "one finger cannot make two taps at 3 s");
}

static wb_level *make_level(const void *context, json_t *flat, int difficulty, wb_error *unused) {
    (void)context;
    (void)unused;
    return generate_from(flat, difficulty);
}

TEST(its_passages_can_be_locked) {
    json_t *recipe = parse("{'rules': [{'name': 'bars', 'on': 'downbeat', 'pad': 2}],"
                           " 'regions': [{'name': 'rest', 'from': '4:1', 'locked': true}]}");
    wb_level *before = generate_from(recipe, NORMAL);
    wb_editor editor = {
        .game = &pads_game,
        .own = recipe,
        .flat = json_deep_copy(recipe),
        .duration = before->info.duration,
        .make_level = make_level,
    };
    double first_tap = before->spawns[0].time;
    json_t *edit = json_pack("{ss sf sf}", "action", "lock", "from", first_tap, "to", first_tap + 1);
    assert_true(wb_apply_edit(&editor, edit, &error));
    json_object_set_new(json_array_get(json_object_get(recipe, "rules"), 0), "pad", json_integer(0));
    wb_level *changed = generate_from(recipe, NORMAL);
    assert_pads(changed, "{'bars@2:1': 2, 'bars@3:1': 0}");
    wb_level_free(changed);
    wb_level_free(before);
    wb_texts_free(&editor.notes);
    json_decref(editor.flat);
    json_decref(edit);
    json_decref(recipe);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_gets_rules_regions_removals_placed_spawns_and_cues_for_nothing),
        cmocka_unit_test(its_fields_are_checked_and_the_ships_are_unknown),
        cmocka_unit_test(its_proof_decides),
        cmocka_unit_test(its_passages_can_be_locked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
