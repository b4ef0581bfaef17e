#include "viewer/look/material.h"

#include "viewer/formula/expressions.h"
#include "viewer/formula/glsl.h"
#include "viewer/look/slips.h"

enum {
    MOST_INSTRUCTIONS = 3000, /* for a pixel; five times what any built-in material takes */
    MOST_VALUES = 768,        /* every driver has room for 1024 numbers, and our own shader needs a few */
};

/* The numbers of the outputs, as shaders/material.glsl takes them. The lift is for the vertex shader alone.
 */
enum { OUTPUT_SURFACE = 0, OUTPUT_TILT = WB_SURFACE, OUTPUT_OPACITY = OUTPUT_TILT + 3, OUTPUT_LIFT, OUTPUTS };

/* clang-format off */
const wb_given_name wb_material_inputs[] = {
    {"position", WB_INPUT_POSITION, WB_VECTOR, "Where this point is. `ground` is the same, but moves with the world, so a "
                                               "pattern made from it comes toward you."},
    {"normal", WB_INPUT_NORMAL, WB_VECTOR, "The direction that the surface faces."},
    {"direction", WB_INPUT_DIRECTION, WB_VECTOR, "From the camera to the point. A sky is made of this."},
    {"distance", WB_INPUT_DISTANCE, WB_SCALAR, "From the camera."},
    {"screen", WB_INPUT_SCREEN, WB_VECTOR, "Its place in the picture, from -1 to 1 across the shorter side."},
    {"local", WB_INPUT_LOCAL, WB_VECTOR, "Its place on a solid or a piece of debris, from -1 to 1."},
    {"paint", WB_INPUT_PAINT, WB_VECTOR, "The `colour` that a program gave that."},
    {"index", WB_INPUT_INDEX, WB_SCALAR, "Which solid or piece it is."},
    {"openness", WB_INPUT_OPENNESS, WB_SCALAR, "On terrain, 0 in a cave and 1 in the open."},
    {0},
};

const wb_given_name wb_material_outputs[] = {
    {"surface", OUTPUT_SURFACE, WB_SURFACE, "What it is made of. A colour alone is light that it gives."},
    {"tilt", OUTPUT_TILT, WB_VECTOR, "Is added to the normal, for ripples and bumps."},
    {"opacity", OUTPUT_OPACITY, WB_SCALAR, "Where this is under a half there is a hole."},
    {"lift", OUTPUT_LIFT, WB_SCALAR, "Moves each corner of the mesh along its normal."},
    {0},
};
/* clang-format on */

static void put_output(wb_value value, int slot, int outputs[OUTPUTS]) {
    memcpy(outputs + slot, value.parts, value.type * sizeof *outputs);
}

static void compile_nodes(wb_compiler *compiler, wb_name_scope *nodes, const wb_json *json,
                          int outputs[OUTPUTS]) {
    const char *name;
    json_t *value;
    json_object_foreach (json->value, name, value) {
        wb_json node = wb_json_member(json, name);
        if (node.value && strcmp(name, "about") != 0)
            wb_define_later(compiler, nodes, name, &node);
    }
    wb_finish_scope(compiler, nodes);
    WB_EACH (node, &nodes->names)
        wb_refuse_misspelt_output(node, wb_material_outputs, &node->json);
    if (!wb_find_definition(nodes, "surface"))
        wb_json_fail(json, "a material needs a node called \"surface\"");

    for (const wb_given_name *output = wb_material_outputs; output->name; output++) {
        const wb_definition *node = wb_find_definition(nodes, output->name);
        if (!node)
            continue;
        compiler->json = &node->json;
        put_output(wb_convert(compiler, node->value, output->type), output->slot, outputs);
    }
}

static void compile_outputs(wb_look_reader *reader, const wb_json *json, int outputs[OUTPUTS]) {
    wb_compiler *compiler = &reader->compiler;
    wb_name_scope inputs = {.outer = &reader->values, .use = WB_IN_MATERIAL, .is_given = true};
    wb_define_given_names(compiler, &inputs, WB_OP_INPUT, wb_material_inputs);
    wb_value ground = wb_read_slots(compiler, WB_OP_INPUT, WB_INPUT_POSITION, WB_VECTOR);
    int travel = wb_read_slots(compiler, WB_OP_SHARED, WB_SHARED_SLOT(music.travel), WB_SCALAR).parts[0];
    ground.parts[2] = wb_apply(compiler, WB_OP_ADD, ground.parts[2], travel);
    wb_define(&inputs, "ground", ground);

    wb_name_scope nodes = {.outer = &inputs, .use = WB_IN_MATERIAL};
    if (json_is_object(json->value) && !json_object_get(json->value, "node"))
        compile_nodes(compiler, &nodes, json, outputs);
    else
        put_output(wb_compile_json(compiler, &nodes, json, WB_SURFACE), OUTPUT_SURFACE, outputs);
    compiler->json = reader->root;
    WB_CLEAR(&nodes.names);
    WB_CLEAR(&inputs.names);
}

static wb_material compile_material(wb_look_reader *reader, const wb_json *json) {
    int outputs[OUTPUTS] = {0}; /* operation 0 is what is absent */
    compile_outputs(reader, json, outputs);

    const wb_graph *graph = &reader->compiler.graph;
    wb_results uniforms = {0};
    wb_buffer functions = {0};
    int cost = wb_write_glsl(graph, "find_surface", outputs, OUTPUT_LIFT, &uniforms, &functions);
    cost += wb_write_glsl(graph, "find_lift", outputs + OUTPUT_LIFT, 1, &uniforms, &functions);
    if (cost > MOST_INSTRUCTIONS)
        wb_json_fail(json, "takes %d instructions, and the limit is %d", cost, MOST_INSTRUCTIONS);
    if (uniforms.count > MOST_VALUES)
        wb_json_fail(json, "uses %zu numbers, and the limit is %d", uniforms.count, MOST_VALUES);

    /* An array may not be empty, so there is always one to spare. */
    wb_material material = {.first_value = (wb_binding)reader->settings.count};
    WB_PUSH(&uniforms, 0);
    WB_EACH (uniform, &uniforms)
        WB_PUSH(&reader->settings, *uniform);
    wb_pad_settings(reader, material.first_value);
    material.value_vec4s = ((int)reader->settings.count - material.first_value) / 4;
    material.glsl = wb_format(
        "%s%suniform vec4 values[%d];\n%s", outputs[OUTPUT_LIFT] ? "#define HAS_LIFT\n" : "",
        outputs[OUTPUT_OPACITY] ? "#define HAS_HOLES\n" : "", material.value_vec4s, functions.items);
    WB_CLEAR(&functions);
    WB_CLEAR(&uniforms);
    return material;
}

/* A lone word that is near a material's name is more likely a slip than a formula. */
static void refuse_misspelt_material(wb_look_reader *reader, const wb_json *json, json_t *materials) {
    const char *word = json_string_value(json->value);
    bool is_known = wb_find_definition(&reader->values, word) || wb_find_definition(&reader->given, word);
    const char *nearest = is_known ? NULL : wb_nearest_key(materials, word);
    if (nearest)
        wb_json_fail(json, "there is no material \"%.60s\"; did you mean \"%s\"?", word, nearest);
}

wb_material wb_read_material(wb_look_reader *reader, const wb_json *json) {
    wb_json materials = wb_json_member(reader->root, "materials");
    const char *word = json_string_value(json->value);
    if (!word)
        return compile_material(reader, json);
    wb_json named = wb_json_member(&materials, word);
    if (named.value)
        return compile_material(reader, &named);
    refuse_misspelt_material(reader, json, materials.value);
    return compile_material(reader, json);
}

void wb_check_named_materials(wb_look_reader *reader) {
    wb_json materials = wb_json_member(reader->root, "materials");
    if (!wb_json_is_object(&materials))
        return;
    const char *name;
    json_t *value;
    json_object_foreach (materials.value, name, value) {
        wb_json material = wb_json_member(&materials, name);
        int outputs[OUTPUTS];
        if (material.value && !wb_has_failed(reader))
            compile_outputs(reader, &material, outputs);
    }
}
