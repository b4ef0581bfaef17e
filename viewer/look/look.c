#include "viewer/look/look.h"

#include <ctype.h>
#include <unistd.h>

#include "generator/recipe/built_in.h"
#include "host/system/file.h"
#include "viewer/look/built_in.h"
#include "viewer/look/merge.h"
#include "viewer/look/shader_file.h"

enum { LONGEST_CHAIN = 8 };

static const char *const shader_suffixes[] = {".glsl", ".frag", ".fs", NULL};

/* One of the files that a look is merged from. */
typedef struct {
    json_t *json;
    char *name; /* a built-in look's, or else its path */
    bool is_file;
    char *shader; /* if it is a plain shader; its JSON then has its values, and no effects */
} look_source;

typedef struct {
    wb_texts *files_read;
    wb_error *error;
    bool is_for_section; /* and so the looks that its own sections name are not shown */
} look_loader;

static void free_source(look_source *source) {
    json_decref(source->json);
    free(source->name);
    free(source->shader);
}

bool wb_is_shader_path(const char *path) {
    for (const char *const *suffix = shader_suffixes; *suffix; suffix++)
        if (wb_has_suffix(path, *suffix))
            return true;
    return false;
}

static bool parse_source(const char *text, size_t length, look_source *source, wb_error *error) {
    if (!source->is_file || !wb_is_shader_path(source->name)) {
        source->json = wb_json_parse(text, length, error);
        return source->json != NULL;
    }
    json_t *values;
    if (!wb_read_shader_file(text, length, &source->shader, &values, error))
        return false;
    source->json = wb_must(json_pack("{s:o, s:[]}", "values", values, "post"));
    return true;
}

/* `path` is where a file of that name would be. */
static bool fail_unknown_name(const char *name, const char *path, wb_error *error) {
    if (wb_built_in_recipe(name))
        return wb_fail(error, "\"%s\" is a recipe, not a look", name);
    char *with_suffix = wb_format("%s.json", path);
    bool lacks_suffix = access(with_suffix, F_OK) == 0;
    free(with_suffix);
    if (lacks_suffix)
        return wb_fail(error, "there is no look called \"%.60s\"; did you mean \"%.60s.json\"?", name, name);
    return wb_fail(error, "there is no look called \"%.60s\"%s", name,
                   wb_hint_for(name, wb_built_in_look_names).text);
}

/* `neighbour` is the file that names it, or NULL. The source must be freed even if this fails. */
static bool read_source(const look_loader *loader, const char *name, const char *neighbour,
                        look_source *source) {
    const char *built_in = wb_built_in_look_text(name);
    *source = (look_source){.is_file = !built_in};
    if (built_in) {
        source->name = wb_copy_text(name);
        for (char *letter = source->name; *letter; letter++)
            *letter = (char)tolower((unsigned char)*letter);
        return parse_source(built_in, strlen(built_in), source, loader->error);
    }

    source->name = neighbour ? wb_path_beside(neighbour, name) : wb_copy_text(name);
    if (!strpbrk(name, "./") && access(source->name, F_OK) != 0)
        return fail_unknown_name(name, source->name, loader->error);
    if (loader->files_read)
        WB_PUSH(loader->files_read, wb_copy_text(source->name));
    wb_buffer text = {0};
    if (!wb_read_file(source->name, WB_MOST_LOOK_BYTES, &text, loader->error))
        return false;
    bool ok = parse_source(text.items ? text.items : "", text.count, source, loader->error);
    WB_CLEAR(&text);
    if (!ok)
        return wb_fail_within(loader->error, "%s", source->name);
    return true;
}

/* A look that is written by hand need not say its format. */
static bool check_header(json_t *json, wb_error *error) {
    wb_json_reader reader = {.error = error};
    wb_json root = wb_json_root(json, &reader);
    const char *format = wb_json_text_or(&root, "format", WB_LOOK_FORMAT);
    if (strcmp(format, WB_LOOK_FORMAT) != 0)
        wb_json_fail(&root, "is a %.40s file, not a look", format);
    long long version = wb_json_whole_or(&root, "version", 1, 1e9, 1);
    if (version > WB_LOOK_VERSION)
        wb_json_fail(&root, "has version %lld, and this build reads up to %d; upgrade Warpbeat", version,
                     WB_LOOK_VERSION);
    wb_json_text_or(&root, "extends", NULL);
    return !reader.failed;
}

/* What is being merged. */
typedef struct {
    wb_look *look;
    char *sections_file; /* that "sections" came from, whose looks are beside it; or NULL */
    wb_suspect_values suspects;
} merged_look;

static bool merge_chain(const look_loader *loader, const look_source *source, int length,
                        merged_look *merged);

/* A mistake in what a look extends is reported with that file's name. */
static bool check_alone(const merged_look *merged, const look_source *parent, wb_error *error) {
    wb_look *trial = WB_NEW(wb_look, 1);
    trial->flat_json = json_incref(merged->look->flat_json);
    bool ok = wb_compile_look(trial, error);
    wb_look_free(trial);
    if (!ok)
        return wb_fail_within(error, "%s", parent->name);
    return true;
}

static bool merge_parent(const look_loader *loader, const look_source *source, int length,
                         merged_look *merged) {
    const char *parent_name = json_string_value(json_object_get(source->json, "extends"));
    if (!source->is_file && source->name && strcmp(source->name, WB_BASE_LOOK) == 0)
        return true;
    if (length > LONGEST_CHAIN)
        return wb_fail(loader->error, "these looks extend one another in a circle, or more than %d deep",
                       LONGEST_CHAIN);
    look_source parent;
    bool ok = read_source(loader, parent_name ? parent_name : WB_BASE_LOOK,
                          source->is_file ? source->name : NULL, &parent);
    bool is_itself = ok && source->is_file && parent.is_file && wb_is_same_file(source->name, parent.name);
    if (is_itself)
        wb_error_set(loader->error, WB_ERROR_INPUT, "a look cannot extend itself");
    ok = ok && !is_itself && merge_chain(loader, &parent, length + 1, merged);
    if (ok && parent.is_file)
        ok = check_alone(merged, &parent, loader->error);
    free_source(&parent);
    return ok;
}

static bool merge_chain(const look_loader *loader, const look_source *source, int length,
                        merged_look *merged) {
    if (!check_header(source->json, loader->error)) {
        if (length > 0)
            wb_error_add_context(loader->error, "%s", source->name);
        return false;
    }
    if (!merge_parent(loader, source, length, merged)) {
        if (length == 0)
            wb_error_add_context(loader->error, "extends");
        return false;
    }

    wb_look *look = merged->look;
    if (!wb_merge_look(look->flat_json, source->json, &merged->suspects, loader->error)) {
        if (length > 0)
            wb_error_add_context(loader->error, "%s", source->name);
        return false;
    }
    json_object_del(look->flat_json, "extends");
    if (source->shader) {
        look->shader = wb_copy_text(source->shader);
        look->shader_path = wb_copy_text(source->name);
    }
    if (json_object_get(source->json, "sections")) {
        free(merged->sections_file);
        merged->sections_file = source->is_file ? wb_copy_text(source->name) : NULL;
    }
    return true;
}

static wb_look *load_named(const look_loader *loader, const char *name, const char *neighbour);

static bool load_section_looks(const look_loader *loader, const merged_look *merged) {
    wb_look *look = merged->look;
    const json_t *entries = json_object_get(look->flat_json, "sections");
    look_loader inner = {loader->files_read, loader->error, true};
    for (size_t i = 0; i < look->variants.count; i++) {
        const char *name = json_string_value(json_object_get(json_array_get(entries, i), "look"));
        if (!name || loader->is_for_section)
            continue;
        look->variants.items[i].look = load_named(&inner, name, merged->sections_file);
        if (!look->variants.items[i].look)
            return wb_fail_within(loader->error, "sections[%zu].look", i);
    }
    return true;
}

static wb_look *load_source(const look_loader *loader, const look_source *source) {
    wb_look *look = WB_NEW(wb_look, 1);
    look->name = wb_copy_text(source->name ? source->name : "look");
    look->path = source->is_file ? wb_copy_text(source->name) : NULL;
    look->json = json_incref(source->json);
    look->flat_json = wb_must(json_object());

    merged_look merged = {.look = look};
    bool ok = merge_chain(loader, source, 0, &merged) && wb_compile_look(look, loader->error) &&
              wb_check_suspect_values(look, &merged.suspects, loader->error) &&
              load_section_looks(loader, &merged);
    wb_free_suspect_values(&merged.suspects);
    free(merged.sections_file);
    if (ok)
        return look;
    if (source->name)
        wb_error_add_context(loader->error, "%s", source->name);
    wb_look_free(look);
    return NULL;
}

static wb_look *load_named(const look_loader *loader, const char *name, const char *neighbour) {
    look_source source;
    wb_look *look = NULL;
    if (read_source(loader, name, neighbour, &source))
        look = load_source(loader, &source);
    free_source(&source);
    return look;
}

wb_look *wb_look_load(const char *name_or_path, wb_texts *files_read, wb_error *error) {
    return load_named(&(look_loader){files_read, error, false}, name_or_path, NULL);
}

wb_look *wb_look_from_json(json_t *json, const char *path, wb_texts *files_read, wb_error *error) {
    look_source source = {
        .json = json_incref(json), .name = path ? wb_copy_text(path) : NULL, .is_file = path};
    wb_look *look = load_source(&(look_loader){files_read, error, false}, &source);
    free_source(&source);
    return look;
}
