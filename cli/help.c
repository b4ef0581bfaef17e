/* --help, from the tables of commands and options. */
#include <stdio.h>

#include "cli/cli.h"

void wb_write_help(const wb_command *command, wb_buffer *text) {
    if (!command) {
        wb_append_format(text,
                         "Warpbeat makes game levels from music.\n\nUsage: warpbeat COMMAND [OPTIONS]\n\n");
        for (command = wb_commands; command->name; command++)
            wb_append_format(text, "  %-9s %s\n", command->name, command->summary);
        wb_append_format(text, "\n\"warpbeat COMMAND --help\" gives its options and an example; \"warpbeat "
                               "--version\" the version.\n");
        return;
    }
    wb_append_format(text, "%s\n\nUsage: warpbeat %s %s [OPTIONS]\n\n", command->summary, command->name,
                     command->operands);
    for (const wb_flag *flag = wb_flags; flag->name; flag++) {
        char usage[64];
        snprintf(usage, sizeof usage, "--%s %s", flag->name, flag->value ? flag->value : "");
        if (flag->group & command->groups)
            wb_append_format(text, "  %-22s %s\n", usage, flag->help);
    }
    wb_append_format(text, "\nExample:\n  %s\n", command->example);
}
