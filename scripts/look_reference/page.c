#include "scripts/look_reference/reference.h"
#include "viewer/look/material.h"
#include "viewer/look/programs.h"

#define LARGEST_SHOWN_LIMIT 1000 /* a wider one is there only to keep the numbers sane */

static void write_choices(const char *const *choices, wb_buffer *text) {
    for (size_t i = 0; choices[i]; i++)
        wb_append_format(text, "%s`%s`", i == 0 ? "" : ", ", choices[i]);
}

static void write_type(const wb_look_key *key, wb_buffer *text) {
    static const char *const types[] = {
        [WB_KEY_NUMBER] = "number",
        [WB_KEY_VECTOR] = "vector",
        [WB_KEY_PLAIN] = "fixed number",
        [WB_KEY_WHOLE] = "fixed whole number",
        [WB_KEY_RANGE] = "two fixed numbers",
        [WB_KEY_FLAG] = "true or false",
        [WB_KEY_CHOICE] = "",
        [WB_KEY_CHOICES] = "one or a list of ",
        [WB_KEY_TEXT] = "text",
        [WB_KEY_TEXTS] = "text or list",
        [WB_KEY_MATERIAL] = "material",
        [WB_KEY_PROGRAM] = "program",
        [WB_KEY_VALUES] = "object",
        [WB_KEY_MATERIALS] = "object",
        [WB_KEY_OBJECT] = "object",
        [WB_KEY_LIST] = "list",
        [WB_KEY_BY_NAME] = "object",
    };
    wb_append_text(text, types[key->kind]);
    if (key->choices)
        write_choices(key->choices, text);
    if (key->high > key->low && (key->high <= LARGEST_SHOWN_LIMIT || key->kind == WB_KEY_WHOLE))
        wb_append_format(text, ", %g to %g", key->low, key->high);
}

static void write_keys(const wb_key_group *group, wb_buffer *text) {
    wb_append_text(text, "| Key | Type | Default | Meaning |\n|---|---|---|---|\n");
    for (const wb_look_key *key = group->keys; key->name; key++) {
        wb_append_format(text, key->groups ? "| [`%s`](#%s) | " : "| `%s` | ", key->name, key->name);
        write_type(key, text);
        if (key->fallback)
            wb_append_format(text, " | `%s` | %s |\n", key->fallback, key->about);
        else
            wb_append_format(text, " | %s | %s |\n", key->is_required ? "required" : "", key->about);
    }
}

static void write_groups(const wb_look_key *key, wb_buffer *text) {
    wb_append_format(text, "\n## %s\n", key->name);
    for (const wb_key_group *group = key->groups; group->name; group++) {
        if (group->kind_key)
            wb_append_format(text, "\n### `\"%s\": \"%s\"`\n", group->kind_key, group->name);
        wb_append_format(text, "\n%s\n\n", group->about);
        write_keys(group, text);
    }
}

static void write_names(const char *introduction, const wb_given_name *names, wb_buffer *text) {
    wb_append_format(text, "\n%s\n\n| Name | Type | Meaning |\n|---|---|---|\n", introduction);
    for (const wb_given_name *given = names; given->name; given++) {
        const char *type = given->type == WB_VECTOR ? "vector" : "surface";
        wb_append_format(text, "| `%s` | %s | %s |\n", given->name,
                         given->type == WB_SCALAR ? "number" : type, given->about);
    }
}

static void write_functions(const char *introduction, wb_formula_use use, wb_buffer *text) {
    wb_append_format(text, "\n%s\n\n| Function | Result |\n|---|---|\n", introduction);
    for (const wb_function *function = wb_functions; function->name; function++) {
        if (!function->about || function->use != use)
            continue;
        wb_append_format(text, "| `%s(", function->name);
        for (int i = 0; i < wb_count_parameters(function); i++) {
            const wb_parameter *parameter = &function->parameters[i];
            wb_append_format(text, "%s%s", i == 0 ? "" : ", ", parameter->name);
            if (parameter->fallback)
                wb_append_format(text, " = %s", parameter->fallback);
        }
        wb_append_format(text, ")` | %s |\n", function->about);
    }
}

void wb_write_look_page(wb_buffer *text) {
    wb_append_text(
        text, "# Look keys\n\n"
              "<!-- Written by `make look-reference` from the tables of keys. -->\n\n"
              "This page lists every key, name and function of a look. [Your first look](looks.md) starts "
              "you off, and\n[How a look works](look-language.md) explains formulas, materials and "
              "programs. A number or a vector may be\na formula of the music, unless it is **fixed**. A "
              "formula is held within the key's limits.\n\n## The file\n\n");
    write_keys(wb_look_group, text);
    for (const wb_look_key *key = wb_look_group->keys; key->name; key++)
        if (key->groups)
            write_groups(key, text);

    write_names("## Names\n\nEvery formula can use these, the look's `values`, and `pi`.", wb_shared_names,
                text);
    write_names("A material is also given these.", wb_material_inputs, text);
    write_names("It gives back the nodes that have these names. Only the first is required.",
                wb_material_outputs, text);
    write_names("A program of particles or solids is also given these, and solids their `count`.",
                wb_program_inputs, text);
    write_names("It may set these.", wb_program_outputs, text);

    write_functions(
        "## Functions\n\nAn input with a default may be left out. Those from `abs` to `add` work on each "
        "part of a vector.",
        WB_ANYWHERE, text);
    write_functions("These are for materials.", WB_IN_MATERIAL, text);
    write_functions("These are for the programs of particles and solids.", WB_IN_PARTICLES, text);
}
