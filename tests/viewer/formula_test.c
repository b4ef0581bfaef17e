/* Formulas and programs, through the compiler and the machine; and what materials compile to. */
#include <math.h>

#include "tests/unit.h"
#include "viewer/look/look.h"
#include "viewer/simulation/particles.h"

static const wb_shared shared = {.music = {.time = 2, .kick = 0.5F}, .accent = {1, 2, 3}};

/* Single quotes stand for double ones. */
static wb_look *read_look(const char *text, wb_error *error) {
    char *quoted = wb_copy_text(text);
    for (char *letter = quoted; *letter; letter++)
        if (*letter == '\'')
            *letter = '"';
    wb_look *look = WB_NEW(wb_look, 1);
    look->flat_json = wb_must(json_loads(quoted, 0, NULL));
    free(quoted);
    if (wb_compile_look(look, error))
        return look;
    wb_look_free(look);
    return NULL;
}

static wb_look *good_look(const char *text) {
    wb_error error;
    wb_look *look = read_look(text, &error);
    if (!look)
        fail_msg("%s: %s", text, error.message);
    return look;
}

static float evaluate(const char *formula) {
    char *text = wb_format("{'values': {'a': '%s', 'later': '2 * last', 'last': 4}}", formula);
    wb_look *look = good_look(text);
    wb_machine machine = {0};
    float *settings = WB_NEW(float, look->bindings.outputs.count);
    wb_evaluate_code(&machine, &look->bindings, wb_shared_slots(&shared), settings);
    float value = settings[look->values.items[0].setting];
    free(settings);
    wb_machine_free(&machine);
    wb_look_free(look);
    free(text);
    return value;
}

static void formulas_have_their_values(void **state) {
    (void)state;
    static const struct {
        const char *formula;
        float value;
    } cases[] = {
        {"1 + 2 * 3 - 4 / 8", 6.5F},
        {"10 - 3 - 2", 5},
        {"-2^2 + (-2)^3 + 2^3^2 / 512 + 4^-0.5", -10.5F},
        {"-1 % 3 + .5e1", 7},
        {"(1 < 2) + (2 <= 2) + (3 > 3) + (2 >= 3) + (1 == 1) + (1 != 1)", 3},
        {"(2 && 3) + (0 || 5) + (0 && 1) + !4 + !0", 3},
        {"0 ? 1 : 0 ? 2 : 3", 3},
        {"time * kick + later // and a comment", 9},
        {"(accent * [3, 2, 1] + 1).y + accent.b", 8},
        {"#ff8000.g + #08f.b", 1.25196F},
        {"1 / 0", 0},
        {"sqrt(-1) + abs(-2) + sign(-3) + floor(-0.5) + fract(-0.25)", 0.75F},
        {"clamp(7) + clamp(-1, -0.5, 4) + step(2, 2) + mix(2, 4, 0.25) + smoothstep(1, 3, 1.5)", 4.15625F},
        {"sin(100) + cos(-7)", 0.247537F},
        {"tan(pi / 4)", 1},
        {"atan(1, -1) / pi + exp(log(3)) + pow(9, 0.5)", 6.75F},
        {"dot(cross([1, 0, 0], [0, 1, 0]), [0, 0, 2]) + length(normalize([3, 4, 12]))", 3},
        {"rotate([1, 0, 5], pi / 2).y + hue(1 / 3).g + hue(1 / 3).r", 2},
        {"hash(1.2) == hash(1.9) && hash(1) != hash(2) && noise(3) == hash(3)", 1},
    };
    for (size_t i = 0; i < WB_COUNT(cases); i++)
        if (fabsf(evaluate(cases[i].formula) - cases[i].value) > 1e-4F)
            fail_msg("%s is %g, not %g", cases[i].formula, evaluate(cases[i].formula), cases[i].value);
}

static void mistakes_name_their_place(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"{'sky': 'kick * (2 +'}", "sky: column 12: a number or a name is missing at the end"},
        {"{'sky': '1 + kik'}", "sky: column 5: nothing here is called \"kik\"; did you mean \"kick\"?"},
        {"{'sky': 'vec3(1, 2, 3)'}", "a vector is written like [1, 2, 3]"},
        {"{'sky': 'blue'}", "a colour is written like #ff8040"},
        {"{'sky': 'mod(beat, 4)'}", "a remainder is written like beat % 4"},
        {"{'sky': 'kick ** 2'}", "a power is written like x^2"},
        {"{'sky': 'kick and snare'}", "is written &&"},
        {"{'sky': {'surface': 1, 'lfit': 1}}", "sky.lfit: \"lfit\" is never used; did you mean \"lift\"?"},
        {"{'particles': {'p': {'start': 'color = 1'}}}", "p.start: \"color\" is never used; did you mean"},
        {"{'particles': {'p': {'step': 'sise = 1'}}}", "p.step: \"sise\" is never used; did you mean"},
        {"{'particles': {'p': {'start': 'velocity = 1'}}}", "\"velocity\" moves nothing until"},
        {"{'scenery': {'s': {'kind': 'solids', 'material': 1, 'place': 'postion = 1'}}}", "\"position\"?"},
        {"{'scenery': {'s': {'type': 'sheet'}}}", "s.kind: is missing; it may be sheet, terrain or solids"},
        {"{'scenery': {'t': {'kind': 'terrain', 'material': 1, 'density': '-position.y'}}}", "must set the"},
        {"{'sky': 'mix(1, 2)'}", "column 1: mix needs its \"by\""},
        {"{'sky': 'noise(1, time)'}", "the octaves must be a plain whole number"},
        {"{'sky': 'random()'}", "only in a particle program"},
        {"{'sky': {'a': 'b', 'b': 'a', 'surface': 'a'}}", "sky.b: column 1: \"a\" depends on itself"},
        {"{'sky': {'a': 1}}", "needs a node called \"surface\""},
        {"{'sky': {'node': 'noise', 'at': 1, 'octave': 2}}",
         "sky.octave: there is no such key; did you mean"},
        {"{'materials': {'unused': '#12'}}", "materials.unused: column 1: a colour is written like"},
        {"{'camera': {'roll': 'accent'}}",
         "camera.roll: this is a vector or a colour, where a number is needed"},
        {"{'camera': {'angle': 500}}", "camera.angle: must be a number from 5 to 120"},
        {"{'camera': {'angle': 'fresnel()'}}", "only in a material"},
        {"{'palette': [{'tint': 'kick', 'accent': 1}]}", "palette[0].tint: this is worked out once"},
        {"{'particles': {'p': {'step': ['a = 1', 'if a { b == 2 }']}}}", "particles.p.step[1]: column 10"},
        {"{'particles': {'p': {'step': 'age = 1'}}}", "\"age\" is given to the program"},
        {"{'particles': {'p': {'step': 'repeat time { a = 1 }'}}}", "plain whole number from 1 to 64"},
        {"{'particles': {'p': {'step': 'repeat 60 { size += noise(size) }'}}}", "and the limit is 1000"},
        {"{'particles': {'p': {'step': 'repeat 64 { repeat 64 { repeat 64 { repeat 64 { } } } }'}}}",
         "too large"},
        {"{'particles': {'p': {'most': 30000, 'step': 'repeat 20 { size += noise(size) }'}}}",
         "lower \"most\""},
        {"{'scenery': {'t': {'kind': 'terrain', 'material': 1, 'density': 'density = position.y - kick'}}}",
         "scenery.t.density: terrain is built ahead of time, so it cannot depend on \"kick\""},
        {"{'sections': [{'when': 'chorus'}]}", "sections[0].when: \"chorus\" is no label"},
        {"{'values': {'glow': 1}, 'sections': [{'when': 'B', 'values': {'glo': 2}}]}",
         "did you mean \"glow\"?"},
    };
    for (size_t i = 0; i < WB_COUNT(cases); i++) {
        wb_error error = {0};
        assert_null(read_look(cases[i][0], &error));
        if (!strstr(error.message, cases[i][1]))
            fail_msg("%s gave: %s", cases[i][0], error.message);
    }
}

static void a_name_like_an_output_is_no_slip_if_it_is_used(void **state) {
    (void)state;
    wb_look_free(good_look("{'sky': {'lifts': 1, 'spare': 2, 'surface': 'lifts'}, 'particles': {"
                           "'p': {'start': 'color = 1; side = 2; size = side', 'step': 'colour = color'}}}"));
}

enum { BORN = 150 }; /* more than two batches of the machine */

static wb_particles run_particles(const char *programs, int steps, uint64_t key) {
    char *text = wb_format("{'particles': {'p': {%s}}}", programs);
    wb_look *look = good_look(text);
    const wb_emitter *emitter = look->emitters.items;
    wb_particles particles = wb_particles_create(BORN, emitter->column_count);
    wb_machine machine = {0};
    for (int step = 0; step < steps; step++) {
        wb_age_particles(&particles);
        wb_add_particles(&particles, emitter, &(wb_birthplace){.position = {0, 0, 7}}, step == 0 ? BORN : 0,
                         key);
        wb_step_particles(&particles, emitter, &machine, &shared);
    }
    wb_machine_free(&machine);
    wb_look_free(look);
    free(text);
    return particles;
}

static void programs_keep_branch_and_repeat(void **state) {
    (void)state;
    wb_particles particles = run_particles(
        "'start': ['kept = index', 'a = 1; b = 2'], 'step': ['kept += 1', 'position.x = kept', 'sum = 0',"
        "'repeat 4 as i { if i < index % 5 { sum += i } }', 'if index < 1 { size = 10 }',"
        "'else if index < 2 { size = 20 } else { size = sum }', 'c = a; a = b; b = c; position.y = a']",
        3, 0);
    static const float sums[] = {0, 0, 1, 3, 6};
    assert_int_equal(particles.count, BORN);
    for (size_t i = 0; i < BORN; i++) {
        float position[3];
        wb_read_columns(&particles, WB_COLUMN_POSITION, i, position);
        assert_true(position[0] == (float)i + 3 && position[1] == 2 && position[2] == 7);
        assert_true(particles.columns[WB_COLUMN_SIZE][i] == (i < 2 ? 10 * ((float)i + 1) : sums[i % 5]));
    }
    wb_particles_free(&particles);
}

static void a_particle_dies_at_its_life_and_never_later(void **state) {
    (void)state;
    const char *programs = "'life': 0.5, 'start': 'life = index < 50 ? 0.09 : 99'";
    const int steps[] = {6, 7, 30, 31};
    const size_t living[] = {BORN, BORN - 50, BORN - 50, 0};
    for (size_t i = 0; i < WB_COUNT(steps); i++) {
        wb_particles particles = run_particles(programs, steps[i], 0);
        assert_int_equal(particles.count, living[i]);
        wb_particles_free(&particles);
    }
}

static void randomness_is_seeded_and_new_at_each_draw(void **state) {
    (void)state;
    const char *programs = "'step': 'position = random([2, 2, 2], 4)'";
    wb_particles runs[] = {run_particles(programs, 1, 5), run_particles(programs, 1, 5),
                           run_particles(programs, 1, 6), run_particles(programs, 2, 5)};
    const float *first = runs[0].columns[WB_COLUMN_POSITION];
    assert_memory_equal(first, runs[1].columns[WB_COLUMN_POSITION], BORN * sizeof(float));
    const float *others[] = {runs[0].columns[WB_COLUMN_POSITION + 1], runs[2].columns[WB_COLUMN_POSITION],
                             runs[3].columns[WB_COLUMN_POSITION]};
    for (size_t other = 0; other < WB_COUNT(others); other++) {
        double mean = 0;
        double covariance = 0;
        for (size_t i = 0; i < BORN; i++) {
            assert_true(others[other][i] >= 2 && others[other][i] < 4);
            mean += others[other][i] / BORN;
            covariance += (first[i] - 3) * (others[other][i] - 3) / BORN;
        }
        /* Equal draws would have a covariance of a third. */
        assert_true(fabs(mean - 3) < 0.15 && fabs(covariance) < 0.1);
    }
    for (size_t i = 0; i < WB_COUNT(runs); i++)
        wb_particles_free(&runs[i]);
}

static void materials_that_differ_only_in_values_are_one_shader(void **state) {
    (void)state;
    wb_look *look = good_look(
        "{'scenery': {"
        "'a': {'kind': 'sheet', 'material': 'matt(#804020) + emission(0.5, noise(ground * 0.5) * 0.5)'},"
        "'b': {'kind': 'sheet', 'material': 'matt(accent) + emission([1, 2, kick], noise(ground * 3) * (bass "
        "+ 1))'},"
        "'c': {'kind': 'sheet', 'material': 'matt(accent) + emission(0.5, noise(ground * 0.5) + 0.5)'}}}");
    const wb_scenery *scenery = look->scenery.items;
    assert_string_equal(scenery[0].material.glsl, scenery[1].material.glsl);
    assert_string_not_equal(scenery[0].material.glsl, scenery[2].material.glsl);
    wb_look_free(look);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(formulas_have_their_values),
        cmocka_unit_test(mistakes_name_their_place),
        cmocka_unit_test(a_name_like_an_output_is_no_slip_if_it_is_used),
        cmocka_unit_test(programs_keep_branch_and_repeat),
        cmocka_unit_test(a_particle_dies_at_its_life_and_never_later),
        cmocka_unit_test(randomness_is_seeded_and_new_at_each_draw),
        cmocka_unit_test(materials_that_differ_only_in_values_are_one_shader),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
