#include "viewer/looks_command.h"

#include <sys/stat.h>

#include "host/system/file.h"
#include "viewer/look/built_in.h"
#include "viewer/look/look.h"

static void list_looks(wb_buffer *text) {
    for (const char *const *name = wb_built_in_look_names; *name; name++) {
        json_t *json = wb_must(json_loads(wb_built_in_look_text(*name), 0, NULL));
        wb_append_format(text, "%-9s %s\n", *name, json_string_value(json_object_get(json, "about")));
        json_decref(json);
    }
}

static bool check_look(const char *path, wb_buffer *text, wb_error *error) {
    wb_look *look = wb_look_load(path, NULL, error);
    if (!look)
        return false;
    if (look->shader)
        wb_append_format(
            text, "%s: can be read; only \"warpbeat render\" can tell whether its shader compiles\n", path);
    else
        wb_append_format(text, "%s: no mistakes\n", path);
    wb_look_free(look);
    return true;
}

/* A copy of a look is made to be edited, so the same command, run again, must not undo that work. */
static bool check_is_free(const char *path, wb_error *error) {
    struct stat status;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0)
        return wb_fail_as(error, WB_ERROR_USAGE, "%s: is there already; remove it, or give another name",
                          path);
    return true;
}

static bool write_text(const char *path, const wb_buffer *text, wb_error *error) {
    if (path && strcmp(path, "-") != 0)
        return check_is_free(path, error) && wb_write_file(path, text->items, text->count, error);
    return wb_write_standard_output(text->items, text->count, error);
}

bool wb_looks_command(wb_arguments *arguments) {
    const char *name = arguments->operands.count > 0 ? arguments->operands.items[0] : NULL;
    const char *output = wb_argument(arguments, "output");
    wb_buffer text = {0};
    bool ok = true;
    if (!name)
        list_looks(&text);
    else if (wb_built_in_look_text(name))
        wb_append_text(&text, wb_built_in_look_text(name));
    else
        ok = check_look(name, &text, arguments->error);

    /* The verdict on a file must never take the place of someone's look. */
    bool is_check = name && !wb_built_in_look_text(name);
    if (ok && is_check && output)
        wb_arguments_fail(arguments, "--output is for a built-in look, and %s is a file", name);
    ok = ok && !arguments->failed && write_text(output, &text, arguments->error);
    WB_CLEAR(&text);
    return ok;
}
