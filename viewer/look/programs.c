#include "viewer/look/programs.h"

#include "viewer/formula/statements.h"
#include "viewer/look/slips.h"

/* clang-format off */
const wb_given_name wb_program_outputs[] = {
    {"position", WB_COLUMN_POSITION, WB_VECTOR, "Where it is. A particle starts at `origin`."},
    {"colour", WB_COLUMN_COLOUR, WB_VECTOR, "Its light, or a solid's `paint`. It starts as `origin_colour`."},
    {"size", WB_COLUMN_SIZE, WB_SCALAR, "Its radius, at first 0.02. A solid's may be a vector, and starts at 0.5."},
    {"streak", WB_COLUMN_STREAK, WB_VECTOR, "A particle is stretched back by this."},
    {"turn", WB_COLUMN_TURN, WB_VECTOR, "A solid is turned by this many radians about z, then x, then y."},
    {"velocity", WB_COLUMN_VELOCITY, WB_VECTOR, "Debris starts with this. Other particles move only as `step` moves them."},
    {"light", WB_COLUMN_LIGHT, WB_SCALAR, "Above 0, its colour lights the scenery this far around it."},
    {"life", WB_COLUMN_LIFE, WB_SCALAR, "A particle is gone once its `age` reaches this."},
    {0},
};

const wb_given_name wb_program_inputs[] = {
    {"age", WB_COLUMN_AGE, WB_SCALAR, "Seconds since its birth. `dt` is the 1/60 s of one step."},
    {"index", WB_COLUMN_INDEX, WB_SCALAR, "Its number among those born with it, or among the solids, from 0."},
    {"origin", WB_COLUMN_ORIGIN, WB_VECTOR, "Where the game's object was at its birth. For the music it is 0."},
    {"origin_velocity", WB_COLUMN_ORIGIN_VELOCITY, WB_VECTOR, "How that object was moving."},
    {"origin_colour", WB_COLUMN_ORIGIN_COLOUR, WB_VECTOR, "Its colour. For the music it is `accent`."},
    {"origin_size", WB_COLUMN_ORIGIN_SIZE, WB_SCALAR, "Its radius."},
    {0},
};
/* clang-format on */

/* A name whose value is kept from one run to the next. */
typedef struct {
    const char *name;
    int column;
    wb_formula_type type;
    wb_value before; /* this run */
    bool is_used;    /* in an earlier run */
} kept_name;

typedef struct {
    wb_name_scope inputs;
    wb_name_scope variables;
    WB_LIST(kept_name) kept;
    int column_count;
} program_names;

static int read_column(wb_compiler *compiler, int column) {
    return wb_read_slots(compiler, WB_OP_INPUT, column, WB_SCALAR).parts[0];
}

static void open_names(wb_look_reader *reader, program_names *names, wb_formula_type size_type) {
    wb_compiler *compiler = &reader->compiler;
    *names = (program_names){
        .inputs = {.outer = &reader->values, .use = WB_IN_PARTICLES, .is_given = true},
        .variables = {.outer = &names->inputs, .use = WB_IN_PARTICLES},
        .column_count = WB_FIRST_OWN_COLUMN,
    };
    wb_define_given_names(compiler, &names->inputs, WB_OP_INPUT, wb_program_inputs);
    wb_define(&names->inputs, "dt", wb_constant(compiler, 1.0F / WB_STEPS_A_SECOND));
    compiler->seed = read_column(compiler, WB_COLUMN_SEED);
    compiler->tick = read_column(compiler, WB_COLUMN_STEP);
    compiler->draws = 0;
    for (const wb_given_name *output = wb_program_outputs; output->name; output++) {
        wb_formula_type type = output->slot == WB_COLUMN_SIZE ? size_type : output->type;
        WB_PUSH(&names->kept, (kept_name){.name = output->name, .column = output->slot, .type = type});
    }
}

static void close_names(program_names *names) {
    WB_CLEAR(&names->inputs.names);
    WB_CLEAR(&names->variables.names);
    WB_CLEAR(&names->kept);
}

static void compile_run(wb_compiler *compiler, program_names *names, const wb_json *json) {
    names->variables.names.count = 0;
    WB_EACH (kept, &names->kept) {
        kept->before = wb_read_slots(compiler, WB_OP_INPUT, kept->column, kept->type);
        WB_PUSH(&names->variables.names,
                (wb_definition){.name = kept->name, .value = kept->before, .is_used = kept->is_used});
    }
    wb_compile_statements(compiler, &names->variables, json);
    for (size_t i = 0; i < names->kept.count; i++)
        names->kept.items[i].is_used = names->variables.names.items[i].is_used;
}

/* Such as "color = 1". The names that are kept were set in `first`, and the rest in `last`. */
static void refuse_misspelt_outputs(const program_names *names, const wb_json *first, const wb_json *last) {
    for (size_t i = 0; i < names->variables.names.count; i++)
        wb_refuse_misspelt_output(&names->variables.names.items[i], wb_program_outputs,
                                  i < names->kept.count ? first : last);
}

/* They come after the names that were kept already. */
static void keep_new_names(program_names *names, const wb_json *json) {
    for (size_t i = names->kept.count; i < names->variables.names.count; i++) {
        const wb_definition *variable = &names->variables.names.items[i];
        kept_name kept = {
            .name = variable->name,
            .column = names->column_count,
            .type = variable->value.type,
            .before = {.parts = {-1, -1, -1}},
            .is_used = variable->is_used,
        };
        if (kept.column + (int)kept.type > WB_MOST_COLUMNS) {
            wb_json_fail(json, "keeps more than %d numbers, counting three for a vector",
                         WB_MOST_COLUMNS - WB_FIRST_OWN_COLUMN);
            return;
        }
        names->column_count += (int)kept.type;
        WB_PUSH(&names->kept, kept);
    }
}

static void check_budget(const wb_code *code, const wb_json *json) {
    if (code->cost > WB_MOST_PROGRAM_INSTRUCTIONS)
        wb_json_fail(json, "takes %d instructions, and the limit is %d", code->cost,
                     WB_MOST_PROGRAM_INSTRUCTIONS);
}

/* Only what the run has changed is written back. */
static wb_program_code assemble_run(const wb_compiler *compiler, const program_names *names,
                                    const wb_json *json) {
    wb_program_code program = {0};
    wb_results results = {0};
    WB_EACH (kept, &names->kept) {
        wb_value after = wb_find_definition(&names->variables, kept->name)->value;
        for (int part = 0; part < (int)kept->type; part++) {
            if (after.parts[part] == kept->before.parts[part])
                continue;
            WB_PUSH(&results, after.parts[part]);
            WB_PUSH(&program.columns, kept->column + part);
        }
    }
    program.code = wb_assemble(&compiler->graph, results.items, results.count);
    check_budget(&program.code, json);
    WB_CLEAR(&results);
    return program;
}

/* In most other tools a velocity moves a particle by itself. */
static void refuse_idle_velocity(const program_names *names, const wb_emitter *emitter,
                                 const wb_json *start) {
    if (emitter->shape == WB_PARTICLE_DEBRIS || wb_find_definition(&names->variables, "velocity")->is_used)
        return;
    WB_EACH (column, &emitter->start.columns)
        if (*column >= WB_COLUMN_VELOCITY && *column < WB_COLUMN_VELOCITY + WB_VECTOR)
            wb_json_fail(start, "\"velocity\" moves nothing until \"step\" has position += velocity * dt");
}

void wb_read_particle_programs(wb_look_reader *reader, const wb_json *json, wb_emitter *emitter) {
    wb_compiler *compiler = &reader->compiler;
    wb_json start = wb_json_member(json, "start");
    wb_json step = wb_json_member(json, "step");
    program_names names;
    open_names(reader, &names, WB_SCALAR);

    compile_run(compiler, &names, &start);
    keep_new_names(&names, &start);
    emitter->start = assemble_run(compiler, &names, &start);
    compile_run(compiler, &names, &step);
    emitter->step = assemble_run(compiler, &names, &step);
    emitter->column_count = names.column_count;
    refuse_misspelt_outputs(&names, &start, &step);
    refuse_idle_velocity(&names, emitter, &start);
    close_names(&names);
}

void wb_read_place_program(wb_look_reader *reader, const wb_json *json, wb_scenery *solids) {
    wb_json place = wb_json_member(json, "place");
    program_names names;
    open_names(reader, &names, WB_VECTOR);
    wb_define(&names.inputs, "count", wb_constant(&reader->compiler, (float)solids->count));
    compile_run(&reader->compiler, &names, &place);
    solids->place = assemble_run(&reader->compiler, &names, &place);
    refuse_misspelt_outputs(&names, &place, &place);
    close_names(&names);
}

void wb_read_density_program(wb_look_reader *reader, const wb_json *json, wb_scenery *terrain) {
    wb_compiler *compiler = &reader->compiler;
    wb_json program = wb_json_member(json, "density");
    wb_name_scope inputs = {.outer = &reader->values, .is_given = true};
    wb_name_scope variables = {.outer = &inputs};
    wb_define(&inputs, "position", wb_read_slots(compiler, WB_OP_INPUT, 0, WB_VECTOR));
    wb_define(&variables, "density", (wb_value){.type = WB_SCALAR});
    const char *text = json_string_value(program.value);
    bool is_bare_formula = text && !strchr(text, '=');
    if (!is_bare_formula)
        wb_compile_statements(compiler, &variables, &program);

    int density = wb_find_definition(&variables, "density")->value.parts[0];
    if (density == 0)
        wb_json_fail(&program, "must set the density, as in \"density = noise(position) - position.y\"");
    terrain->density = wb_assemble(&compiler->graph, &density, 1);
    check_budget(&terrain->density, &program);
    wb_require_still_code(&terrain->density, &program, "terrain is built ahead of time");
    WB_CLEAR(&variables.names);
    WB_CLEAR(&inputs.names);
}
