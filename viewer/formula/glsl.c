#include "viewer/formula/glsl.h"

#include <assert.h>

/* "$" stands for the next operand, and "@" for the slot. */
static const char *const patterns[WB_OPCODES] = {
    [WB_OP_INPUT] = "inputs[@]",
    [WB_OP_ADD] = "$ + $",
    [WB_OP_SUBTRACT] = "$ - $",
    [WB_OP_MULTIPLY] = "$ * $",
    [WB_OP_DIVIDE] = "$ / $",
    [WB_OP_MIN] = "min($, $)",
    [WB_OP_MAX] = "max($, $)",
    [WB_OP_LESS] = "float($ < $)",
    [WB_OP_EQUAL] = "float($ == $)",
    [WB_OP_SELECT] = "$ != 0.0 ? $ : $",
    [WB_OP_ABS] = "abs($)",
    [WB_OP_FLOOR] = "floor($)",
    [WB_OP_SQRT] = "sqrt(max($, 0.0))",
    [WB_OP_SIN] = "sin($)",
    [WB_OP_EXP] = "exp($)",
    [WB_OP_LOG] = "log(max($, LEAST_POSITIVE))",
    [WB_OP_POW] = "pow(max($, LEAST_POSITIVE), $)",
    [WB_OP_ATAN] = "angle_of($, $)",
    [WB_OP_HASH] = "cell_hash(vec3($, $, $))",
    [WB_OP_NOISE] = "value_noise(vec3($, $, $))",
    [WB_OP_FINE_NOISE] = "fine_noise(vec3($, $, $))",
    [WB_OP_MUSIC] = "read_music(@, $, $)",
    [WB_OP_PIXEL] = "pixel_change($)",
    [WB_OP_COVER] = "read_cover($, $, $)[@]",
};

typedef struct {
    const wb_graph *graph;
    int *names; /* of the operations that have been written, counted from 0 */
    wb_results *uniforms;
    wb_buffer *text;
} glsl_writer;

/* Each use has a uniform of its own. Sharing them would make the text depend on which values are the same. */
static void write_operand(glsl_writer *writer, int index) {
    const wb_operation *operation = &writer->graph->items[index];
    if (operation->varies) {
        wb_append_format(writer->text, "v%d", writer->names[index]);
    } else if (operation->opcode == WB_OP_CONSTANT && operation->is_built_in) {
        wb_append_format(writer->text, "%.8e", operation->number);
    } else {
        size_t number = writer->uniforms->count;
        wb_append_format(writer->text, "values[%zu].%c", number / 4, "xyzw"[number % 4]);
        WB_PUSH(writer->uniforms, index);
    }
}

static void write_operation(glsl_writer *writer, int index) {
    const wb_operation *operation = &writer->graph->items[index];
    const int *operand = operation->operands;
    assert(patterns[operation->opcode]);
    wb_append_format(writer->text, "    float v%d = ", writer->names[index]);
    for (const char *letter = patterns[operation->opcode]; *letter; letter++) {
        if (*letter == '$') {
            write_operand(writer, *operand);
            operand++;
        } else if (*letter == '@') {
            wb_append_format(writer->text, "%d", operation->slot);
        } else {
            wb_append(writer->text, letter, 1);
        }
    }
    wb_append_text(writer->text, ";\n");
}

int wb_write_glsl(const wb_graph *graph, const char *name, const int *results, size_t count,
                  wb_results *uniforms, wb_buffer *text) {
    bool *is_needed = wb_mark_needed(graph, results, count, true);
    glsl_writer writer = {graph, WB_NEW(int, graph->count), uniforms, text};
    int written = 0;
    int cost = 0;
    wb_append_format(text, "void %s(float inputs[INPUTS], out float outputs[%zu]) {\n", name, count);
    for (size_t index = 0; index < graph->count; index++) {
        if (!is_needed[index] || !graph->items[index].varies)
            continue;
        writer.names[index] = written;
        written++;
        cost += wb_opcodes[graph->items[index].opcode].cost;
        write_operation(&writer, (int)index);
    }
    for (size_t i = 0; i < count; i++) {
        wb_append_format(text, "    outputs[%zu] = ", i);
        write_operand(&writer, results[i]);
        wb_append_text(text, ";\n");
    }
    wb_append_text(text, "}\n");
    wb_free(writer.names);
    wb_free(is_needed);
    return cost;
}
