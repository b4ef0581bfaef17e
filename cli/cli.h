/* The commands. Each reports a failure through its arguments' error. */
#ifndef WB_CLI_CLI_H
#define WB_CLI_CLI_H

#include "host/options/arguments.h"

typedef bool wb_command_function(wb_arguments *arguments);

/* In warpbeat. */
wb_command_function wb_analyze_command;
wb_command_function wb_compare_command;
wb_command_function wb_generate_command;
wb_command_function wb_check_command;
wb_command_function wb_edit_command;
wb_command_function wb_lock_command;
wb_command_function wb_remix_command;
wb_command_function wb_recipe_command;
wb_command_function wb_replay_command;

/* In warpbeat-service. */
wb_command_function wb_serve_command;
wb_command_function wb_worker_command;
wb_command_function wb_migrate_command;
wb_command_function wb_token_command;
wb_command_function wb_backup_command;
wb_command_function wb_verify_command;
wb_command_function wb_prune_command;
wb_command_function wb_export_command;

/* Writes to the file of -o, or else to standard output, and clears `text`. */
bool wb_output(const wb_arguments *arguments, wb_buffer *text);
/* The same to a named file, or for "-" to standard output. */
bool wb_output_to(const wb_arguments *arguments, const char *path, wb_buffer *text);
/* The same for JSON, which it releases. NULL is a failure that has been reported. */
bool wb_output_json(const wb_arguments *arguments, json_t *json);

void wb_warn(const char *message);
/* Warns if a recipe lies beside the first operand and --recipe was not given. */
void wb_warn_of_unused_recipe(const wb_arguments *arguments);

void wb_write_command_list(wb_buffer *text);
void wb_write_command_help(const wb_command *command, wb_buffer *text);

#endif
