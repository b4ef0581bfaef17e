#include "viewer/look/compile.h"

#include "base/random.h"
#include "viewer/formula/expressions.h"
#include "viewer/look/material.h"
#include "viewer/look/programs.h"
#include "viewer/look/values.h"

/* These bound the work of a frame, and of a load, whatever a file says. */
enum { MOST_SCENERY = 16, MOST_EMITTERS = 48, MOST_PALETTES = 26, MOST_BURSTS = 64 };
#define MOST_TERRAIN_CELLS 4e6
#define LONGEST_DEBRIS_SECONDS 6.0

static void read_palettes(wb_look_reader *reader, wb_look *look) {
    wb_json list = wb_json_member(reader->root, "palette");
    size_t count = wb_json_length(&list, MOST_PALETTES);
    for (size_t i = 0; i < count; i++) {
        wb_json item = wb_json_item(&list, i);
        wb_check_look_keys(&item, wb_palette_group);
        wb_json tint = wb_json_member(&item, "tint");
        wb_json accent = wb_json_member(&item, "accent");
        wb_look_palette palette;
        wb_read_constant(reader, &tint, WB_VECTOR, palette.tint);
        wb_read_constant(reader, &accent, WB_VECTOR, palette.accent);
        WB_PUSH(&look->palettes, palette);
    }
}

static wb_value vector_setting(const wb_look_reader *reader, wb_binding setting) {
    const int *parts = reader->settings.items + setting;
    return (wb_value){WB_VECTOR, {parts[0], parts[1], parts[2]}};
}

static void read_small_objects(wb_look_reader *reader, wb_look *look) {
    for (const wb_look_key *key = wb_look_group->keys; key->name; key++) {
        wb_json member = wb_json_member(reader->root, key->name);
        if (key->kind == WB_KEY_OBJECT)
            wb_read_keys(reader, &member, key->groups, look);
    }
    const wb_value direction[WB_MOST_OPERANDS] = {vector_setting(reader, look->sun.direction)};
    wb_value unit =
        wb_compile_call(&reader->compiler, &reader->given, wb_find_function("normalize"), direction);
    wb_define(&reader->given, "sun_direction", unit);
    wb_define(&reader->given, "sun_colour", vector_setting(reader, look->sun.colour));
}

/* The key is one whose table gives this fallback. */
static wb_material read_material_or(wb_look_reader *reader, const wb_json *object, const wb_key_group *group,
                                    const char *name) {
    wb_json member = wb_json_member(object, name);
    json_t *fallback = NULL;
    for (const wb_look_key *key = group->keys; key->name; key++)
        if (!member.value && key->fallback && strcmp(key->name, name) == 0)
            fallback = wb_must(json_loads(key->fallback, JSON_DECODE_ANY, NULL));
    if (fallback)
        member.value = fallback;
    wb_material material = wb_read_material(reader, &member);
    json_decref(fallback);
    return material;
}

static double span(wb_interval interval) {
    return interval.high - interval.low;
}

static void read_scenery(wb_look_reader *reader, const wb_json *json, wb_look *look) {
    wb_scenery scenery = {.kind = (wb_scenery_kind)wb_read_kind(json, wb_scenery_groups)};
    const wb_key_group *group = &wb_scenery_groups[scenery.kind];
    wb_read_keys(reader, json, group, &scenery);
    scenery.material = read_material_or(reader, json, group, "material");
    if (scenery.kind == WB_SCENERY_SOLIDS)
        wb_read_place_program(reader, json, &scenery);
    if (scenery.kind == WB_SCENERY_TERRAIN) {
        wb_read_density_program(reader, json, &scenery);
        double length = fmax(scenery.ahead.high, 1) - fmin(scenery.ahead.low, 0);
        double cells = ceil(span(scenery.across) / scenery.cell) * ceil(span(scenery.up) / scenery.cell) *
                       ceil(length / scenery.cell);
        if (cells > MOST_TERRAIN_CELLS)
            wb_json_fail(json, "has %.0f cells, and the limit is %.0f; make \"cell\" larger", cells,
                         MOST_TERRAIN_CELLS);
    }
    WB_PUSH(&look->scenery, scenery);
}

static void check_particle_budget(const wb_look *look, const wb_json *json) {
    long total = 0;
    WB_EACH (emitter, &look->emitters)
        total += (long)emitter->most * emitter->step.code.cost;
    if (total > WB_MOST_STEP_INSTRUCTIONS)
        wb_json_fail(
            json,
            "with these, a step of all the look's particles may take %ld instructions, and the limit "
            "is %d; lower \"most\", or shorten \"step\"",
            total, WB_MOST_STEP_INSTRUCTIONS);
}

static void read_emitter(wb_look_reader *reader, const wb_json *json, wb_look *look) {
    wb_emitter emitter = {.key = wb_key_text(0, json->key)};
    wb_read_keys(reader, json, wb_emitter_group, &emitter);
    wb_read_particle_programs(reader, json, &emitter);
    if (emitter.shape == WB_PARTICLE_DEBRIS) {
        emitter.material = read_material_or(reader, json, wb_emitter_group, "material");
        emitter.most = WB_MIN(emitter.most, MOST_BURSTS);
        if (emitter.life > LONGEST_DEBRIS_SECONDS)
            wb_json_fail(json, "debris may have a \"life\" of %g s at most", LONGEST_DEBRIS_SECONDS);
    } else if (wb_json_member(json, "material").value) {
        wb_json_fail(json, "only particles whose \"shape\" is \"debris\" have a material");
    }
    WB_PUSH(&look->emitters, emitter);
    check_particle_budget(look, json);
}

static void read_by_name(wb_look_reader *reader, const char *key, size_t most, wb_look *look,
                         void (*read_one)(wb_look_reader *, const wb_json *, wb_look *)) {
    wb_json object = wb_json_member(reader->root, key);
    if (!wb_json_is_object(&object))
        return;
    if (json_object_size(object.value) > most)
        wb_json_fail(&object, "has more than the limit of %zu entries", most);
    const char *name;
    json_t *value;
    json_object_foreach (object.value, name, value) {
        wb_json member = wb_json_member(&object, name);
        if (wb_json_is_object(&member) && !wb_has_failed(reader))
            read_one(reader, &member, look);
    }
}

static void read_effects(wb_look_reader *reader, wb_look *look) {
    wb_json list = wb_json_member(reader->root, "post");
    size_t count = wb_json_length(&list, WB_MOST_EFFECTS);
    for (size_t i = 0; i < count; i++) {
        wb_json item = wb_json_item(&list, i);
        wb_effect effect = {
            .kind = (wb_effect_kind)wb_read_kind(&item, wb_effect_groups),
            .first = (wb_binding)reader->settings.count,
        };
        wb_read_keys(reader, &item, &wb_effect_groups[effect.kind], &effect);
        while (reader->settings.count < (size_t)effect.first + 4 * WB_EFFECT_VEC4S)
            WB_PUSH(&reader->settings, 0);
        WB_EACH (earlier, &look->effects)
            if (effect.kind == WB_EFFECT_FEEDBACK && earlier->kind == WB_EFFECT_FEEDBACK)
                wb_json_fail(&item, "a look may have only one feedback");
        WB_PUSH(&look->effects, effect);
    }
}

static bool is_written_zero(const json_t *json) {
    return json_is_number(json) && json_number_value(json) == 0;
}

static void note_what_is_absent(wb_look *look) {
    const json_t *sun_colour = json_object_get(json_object_get(look->flat_json, "sun"), "colour");
    const json_t *ambient = json_object_get(json_object_get(look->flat_json, "light"), "ambient");
    look->has_daylight = (sun_colour && !is_written_zero(sun_colour)) || !is_written_zero(ambient);
    look->has_fog = json_object_get(look->flat_json, "fog") != NULL;
}

static void read_look(wb_look_reader *reader, wb_look *look) {
    wb_check_look_keys(reader->root, wb_look_group);
    wb_read_values(reader, look);
    read_palettes(reader, look);
    read_small_objects(reader, look);
    wb_check_named_materials(reader);
    look->sky = read_material_or(reader, reader->root, wb_look_group, "sky");
    read_by_name(reader, "scenery", MOST_SCENERY, look, read_scenery);
    read_by_name(reader, "particles", MOST_EMITTERS, look, read_emitter);
    read_effects(reader, look);
    wb_list_values(reader, look);
    note_what_is_absent(look);
}

bool wb_compile_look(wb_look *look, wb_error *error) {
    wb_json_reader json_reader = {.error = error};
    wb_json root = wb_json_root(look->flat_json, &json_reader);
    wb_look_reader reader = {.compiler = wb_compiler_create(&json_reader), .root = &root};
    reader.compiler.json = &root;
    read_look(&reader, look);
    if (!json_reader.failed)
        look->bindings = wb_assemble(&reader.compiler.graph, reader.settings.items, reader.settings.count);

    WB_CLEAR(&reader.settings);
    WB_CLEAR(&reader.values.names);
    WB_CLEAR(&reader.given.names);
    wb_compiler_free(&reader.compiler);
    return !json_reader.failed;
}

static void free_program(wb_program_code *program) {
    wb_code_free(&program->code);
    WB_CLEAR(&program->columns);
}

static void free_parts(wb_look *look) {
    WB_EACH (scenery, &look->scenery) {
        free(scenery->material.glsl);
        wb_code_free(&scenery->density);
        free_program(&scenery->place);
    }
    WB_EACH (emitter, &look->emitters) {
        free(emitter->material.glsl);
        free_program(&emitter->start);
        free_program(&emitter->step);
    }
    WB_EACH (variant, &look->variants) {
        wb_texts_free(&variant->names);
        wb_look_free(variant->look);
    }
}

void wb_look_free(wb_look *look) {
    if (!look)
        return;
    free_parts(look);
    WB_CLEAR(&look->scenery);
    WB_CLEAR(&look->emitters);
    WB_CLEAR(&look->variants);
    WB_CLEAR(&look->effects);
    WB_CLEAR(&look->palettes);
    WB_CLEAR(&look->values);
    wb_code_free(&look->bindings);
    json_decref(look->json);
    json_decref(look->flat_json);
    free(look->sky.glsl);
    free(look->shader);
    free(look->shader_path);
    free(look->name);
    free(look->path);
    free(look);
}
