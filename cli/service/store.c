/* warpbeat token, backup, verify and migrate: the commands that look after a store. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/cli.h"
#include "host/options/progress.h"
#include "http/exchange.h"

static const char *flag_or_variable(const wb_arguments *arguments, const char *flag, const char *variable) {
    const char *value = wb_argument(arguments, flag) ? wb_argument(arguments, flag) : getenv(variable);
    return value && *value ? value : NULL;
}

wb_store_place wb_store_place_from(wb_arguments *arguments) {
    const char *folder = wb_argument(arguments, "data");
    return (wb_store_place){.folder = folder ? folder : "warpbeat-data",
                            .database = flag_or_variable(arguments, "database", "WARPBEAT_DATABASE"),
                            .blobs = flag_or_variable(arguments, "blobs", "WARPBEAT_BLOBS"),
                            .cache_bytes = wb_whole_argument(arguments, "cache", 0, 1e9, 2048) * (1 << 20)};
}

static bool list_tokens(wb_store *store, wb_error *error) {
    json_t *tokens = wb_store_tokens(store, error), *token;
    size_t index;
    json_array_foreach (tokens, index, token)
        printf("%-24s %-10s created %.10s\n", json_string_value(json_object_get(token, "name")),
               json_is_string(json_object_get(token, "revoked"))   ? "revoked"
               : json_is_true(json_object_get(token, "read_only")) ? "read-only"
                                                                   : "read-write",
               json_string_value(json_object_get(token, "created")));
    json_decref(tokens);
    return tokens != NULL;
}

bool wb_token_command(wb_arguments *arguments) {
    enum { CREATE, REVOKE, LIST };
    int action =
        wb_word_index(arguments->operands.items[0], (const char *[]){"create", "revoke", "list", NULL});
    const char *name = arguments->operands.items[arguments->operands.count - 1];
    if (action < 0 || arguments->operands.count != (action == LIST ? 1 : 2))
        wb_arguments_fail(arguments, "token takes %s", arguments->command->operands);
    else if (!wb_is_name(name))
        wb_arguments_fail(arguments, WB_NAME_RULE);
    wb_error *error = arguments->error;
    wb_store_place place = wb_store_place_from(arguments);
    place.blobs = NULL, place.folder = place.database ? NULL : place.folder;
    if (action == CREATE && place.folder && access(place.folder, F_OK))
        fprintf(stderr,
                "warpbeat: warning: making a new store in %s; for a server's store, give its --data\n",
                place.folder);
    wb_store *store =
        arguments->failed
            ? NULL
            : wb_store_open(&place, action == CREATE ? WB_STORE_CREATE : WB_STORE_EXISTING, error);
    char *secret = store && action == CREATE
                       ? wb_store_create_token(store, name, wb_argument(arguments, "read-only"), error)
                       : NULL;
    bool ok = store && (action == CREATE   ? secret && puts(secret) >= 0
                        : action == REVOKE ? wb_store_revoke_token(store, name, error)
                                           : list_tokens(store, error));
    free(secret);
    wb_store_close(store);
    return ok;
}

static wb_store *open_existing(wb_arguments *arguments) {
    wb_store_place place = wb_store_place_from(arguments);
    char *embedded = wb_format("%s/warpbeat.sqlite", place.folder);
    if (wb_argument(arguments, "data") && !access(embedded, F_OK) && place.database &&
        !wb_argument(arguments, "database"))
        wb_arguments_fail(arguments, "--data names an embedded store, and WARPBEAT_DATABASE another; unset "
                                     "that and WARPBEAT_BLOBS, or leave --data out");
    free(embedded);
    return arguments->failed ? NULL : wb_store_open(&place, WB_STORE_EXISTING, arguments->error);
}

bool wb_backup_command(wb_arguments *arguments) {
    wb_store *store = open_existing(arguments);
    bool ok = store && wb_store_backup(store, arguments->operands.items[0], arguments->error);
    wb_store_close(store);
    return ok;
}

/* It says where it looked, since the environment can choose a store that --data does not show. */
static bool verify(wb_store *store, wb_store_place place, wb_error *error) {
    wb_store_findings findings = {0};
    bool ok = wb_store_verify(store, &findings, error);
    WB_EACH (problem, &findings.problems)
        puts(*problem);
    ok = ok &&
         (!findings.problems.count ||
          wb_fail(error, "the store has %zu problems; %s", findings.problems.count,
                  findings.problems.count == findings.blobs ? "no file is sound, so check --blobs and --data"
                                                            : "restore it from a backup"));
    if (ok)
        printf("Records in %s, files in %s: the records and all %zu files are sound.\n",
               place.database ? "PostgreSQL" : place.folder, place.blobs ? place.blobs : place.folder,
               findings.blobs);
    if (ok && findings.strays)
        printf("%zu more files are there that no record names.\n", findings.strays);
    wb_texts_free(&findings.problems);
    return ok;
}

bool wb_verify_command(wb_arguments *arguments) {
    wb_store *store = open_existing(arguments);
    bool ok = store && verify(store, wb_store_place_from(arguments), arguments->error);
    wb_store_close(store);
    return ok;
}

bool wb_migrate_command(wb_arguments *arguments) {
    wb_store_place place = wb_store_place_from(arguments);
    wb_error *error = arguments->error;
    if (!place.database && !place.blobs)
        wb_arguments_fail(arguments, "migrate needs --database, --blobs or both");
    wb_store *source = arguments->failed ? NULL
                                         : wb_store_open(&(wb_store_place){.folder = place.folder},
                                                         WB_STORE_EXISTING, error);
    wb_store *target = source ? wb_store_open(&place, WB_STORE_CREATE, error) : NULL;
    wb_copy_report report = {.progress = wb_show_progress, .progress_context = "Copying"};
    bool ok = target && wb_store_migrate(source, target, &report, error);
    wb_show_progress(NULL, 1);
    if (target)
        printf("Copied %zu files; %zu were there already; %zu records are across.\n", report.copied,
               report.skipped, report.records);
    ok = ok && verify(target, place, error);
    wb_store_close(target);
    wb_store_close(source);
    return ok;
}
