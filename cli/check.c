/* warpbeat check */
#include "cli/cli.h"
#include "generator/game_list.h"

static bool output_report(const wb_arguments *arguments, const wb_report *report, const char *path) {
    wb_buffer text = {0};
    if (wb_argument(arguments, "json"))
        wb_write_report_file(report, &text);
    else
        wb_write_report_text(report, &text);
    if (!wb_output(arguments, &text))
        return false;
    if (!report->faults.count)
        return true;
    const wb_finding *fault = &report->faults.items[0];
    char position[WB_POSITION_SIZE];
    wb_grid_name(&report->level->grid, fault->time, position);
    return wb_fail(arguments->error, "%s: is not fair: at %s %s", path, position, fault->message);
}

bool wb_check_command(wb_arguments *arguments) {
    const char *path = arguments->operands.items[0];
    wb_level *level = wb_read_level_file(path, arguments->error);
    if (!level)
        return false;
    wb_report report = wb_make_report(level);
    bool ok = output_report(arguments, &report, path);
    wb_report_free(&report);
    wb_level_free(level);
    return ok;
}
