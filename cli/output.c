/* Where results and warnings go. */
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/json_write.h"
#include "cli/cli.h"

static bool is_an_input(const wb_arguments *arguments, const char *path) {
    struct stat output, input;
    WB_EACH (operand, &arguments->operands)
        if (!stat(path, &output) && S_ISREG(output.st_mode) && !stat(*operand, &input) &&
            input.st_dev == output.st_dev && input.st_ino == output.st_ino)
            return true;
    return false;
}

bool wb_output(const wb_arguments *arguments, wb_buffer *text) {
    return wb_output_to(arguments, wb_argument(arguments, "output"), text);
}

bool wb_output_to(const wb_arguments *arguments, const char *path, wb_buffer *text) {
    bool ok;
    if (!path || !strcmp(path, "-"))
        ok = wb_write_all(STDOUT_FILENO, text->items, text->count) ||
             wb_fail_system(arguments->error, "standard output cannot be written");
    else if (is_an_input(arguments, path))
        ok = wb_fail_as(arguments->error, WB_ERROR_USAGE,
                        "%s: is the input, and would be lost; give the output another name", path);
    else
        ok = wb_write_file(path, text->items, text->count, arguments->error);
    WB_CLEAR(text);
    return ok;
}

bool wb_output_json(const wb_arguments *arguments, json_t *json) {
    wb_buffer text = {0};
    if (!json)
        return false;
    wb_json_write(json, &text);
    json_decref(json);
    return wb_output(arguments, &text);
}

void wb_warn(const char *message) {
    fprintf(stderr, "warpbeat: warning: %s\n", message);
}
