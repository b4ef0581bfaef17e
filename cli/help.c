/* --help, from the tables of commands and options. */
#include <stdio.h>

#include "cli/cli.h"

void wb_write_command_list(wb_buffer *text) {
    wb_append_format(text, "Warpbeat makes game levels from music.\n\n");
    wb_append_format(text, "Usage: warpbeat COMMAND [OPTIONS]\n\n");
    for (size_t i = 0; wb_commands[i].name; i++)
        wb_append_format(text, "  %-9s %s\n", wb_commands[i].name, wb_commands[i].summary);
    wb_append_format(text, "\n\"warpbeat COMMAND --help\" gives its options and an example; "
                           "\"warpbeat --version\" the version.\n");
}

static void write_flag(const wb_flag *flag, wb_buffer *text) {
    char usage[64];
    snprintf(usage, sizeof usage, "--%s %s", flag->name, flag->value ? flag->value : "");
    wb_append_format(text, "  %-22s %s\n", usage, flag->help);
}

void wb_write_command_help(const wb_command *command, wb_buffer *text) {
    wb_append_format(text, "%s\n\n", command->summary);
    wb_append_format(text, "Usage: warpbeat %s %s [OPTIONS]\n\n", command->name, command->operands);
    for (size_t i = 0; wb_flags[i].name; i++)
        if (wb_flags[i].group & command->groups)
            write_flag(&wb_flags[i], text);
    wb_append_format(text, "\nExample:\n  %s\n", command->example);
}
