/* warpbeat token, backup and verify: the commands that look after a store. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/cli.h"
#include "http/exchange.h"

const char *wb_store_folder(const wb_arguments *arguments) {
    const char *folder = wb_argument(arguments, "data");
    return folder ? folder : "warpbeat-data";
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
    if (action == CREATE && access(wb_store_folder(arguments), F_OK))
        fprintf(stderr,
                "warpbeat: warning: making a new store in %s; for a server's store, give its --data\n",
                wb_store_folder(arguments));
    wb_store *store = arguments->failed
                          ? NULL
                          : wb_store_open(wb_store_folder(arguments),
                                          action == CREATE ? WB_STORE_CREATE : WB_STORE_EXISTING, error);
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

bool wb_backup_command(wb_arguments *arguments) {
    wb_store *store = wb_store_open(wb_store_folder(arguments), WB_STORE_EXISTING, arguments->error);
    bool ok = store && wb_store_backup(store, arguments->operands.items[0], arguments->error);
    wb_store_close(store);
    return ok;
}

bool wb_verify_command(wb_arguments *arguments) {
    const char *folder = wb_store_folder(arguments);
    wb_store *store = wb_store_open(folder, WB_STORE_EXISTING, arguments->error);
    wb_texts problems = {0};
    size_t blobs = 0;
    bool ok = store && wb_store_verify(store, &problems, &blobs, arguments->error);
    WB_EACH (problem, &problems)
        puts(*problem);
    ok = ok && (!problems.count || wb_fail(arguments->error, "%s: has %zu problems; restore it from a backup",
                                           folder, problems.count));
    if (ok)
        printf("%s: the records and all %zu files are sound\n", folder, blobs);
    wb_texts_free(&problems);
    wb_store_close(store);
    return ok;
}
