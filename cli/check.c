/* warpbeat check */
#include "base/json_write.h"
#include "cli/cli.h"
#include "generator/report.h"

bool wb_check_command(wb_arguments *arguments) {
    const char *path = arguments->operands.items[0];
    wb_level *level = wb_read_level_file(path, arguments->error);
    if (!level)
        return false;
    json_t *report = wb_report(level), *fault = json_array_get(json_object_get(report, "faults"), 0);
    wb_buffer text = {0};
    if (wb_argument(arguments, "json"))
        wb_json_write(report, &text);
    else
        wb_write_report(report, &text);
    bool ok = wb_output(arguments, &text) &&
              (!fault || wb_fail(arguments->error, "%s: is not fair: at %s %s", path,
                                 json_string_value(json_object_get(fault, "position")),
                                 json_string_value(json_object_get(fault, "message"))));
    json_decref(report);
    wb_level_free(level);
    return ok;
}
