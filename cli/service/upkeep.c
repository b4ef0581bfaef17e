/* warpbeat token, backup, verify and migrate: the commands that look after a store. */
#include <stdio.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/service/store_flags.h"
#include "host/export/level_name.h"
#include "host/options/progress.h"

static const char *token_rights(const json_t *token) {
    if (json_is_string(json_object_get(token, "revoked")))
        return "revoked";
    return json_is_true(json_object_get(token, "read_only")) ? "read-only" : "read-write";
}

static bool list_tokens(wb_store *store, wb_error *error) {
    json_t *tokens = wb_store_tokens(store, error);
    if (!tokens)
        return false;
    for (size_t i = 0; i < json_array_size(tokens); i++) {
        const json_t *token = json_array_get(tokens, i);
        const char *name = json_string_value(json_object_get(token, "name"));
        const char *created = json_string_value(json_object_get(token, "created"));
        printf("%-24s %-10s created %.10s\n", name, token_rights(token), created);
    }
    json_decref(tokens);
    return true;
}

static bool create_token(wb_store *store, const char *name, bool read_only, wb_error *error) {
    char *secret = wb_store_create_token(store, name, read_only, error);
    if (!secret)
        return false;
    bool printed = puts(secret) >= 0;
    free(secret);
    return printed;
}

/* Tokens need only the records, so this opens no bucket, and with a database no folder. */
static wb_store *open_records(wb_arguments *arguments, wb_store_use use) {
    wb_store_place place = wb_store_place_from(arguments);
    if (arguments->failed)
        return NULL;
    place.blobs = NULL;
    if (place.database)
        place.folder = NULL;
    if (use == WB_STORE_CREATE && place.folder && access(place.folder, F_OK) != 0)
        fprintf(stderr,
                "warpbeat: warning: making a new store in %s; for a server's store, give its --data\n",
                place.folder);
    return wb_store_open(&place, use, arguments->error);
}

bool wb_token_command(wb_arguments *arguments) {
    enum { CREATE, REVOKE, LIST };
    static const char *const actions[] = {[CREATE] = "create", [REVOKE] = "revoke", [LIST] = "list", NULL};
    int action = wb_name_index(arguments->operands.items[0], actions);
    const char *name = *WB_LAST(&arguments->operands);
    size_t wanted_operands = action == LIST ? 1 : 2;
    if (action < 0 || arguments->operands.count != wanted_operands)
        wb_arguments_fail(arguments, "token takes %s", arguments->command->operands);
    else if (!wb_is_name(name))
        wb_arguments_fail(arguments, WB_NAME_RULE);
    wb_store *store = open_records(arguments, action == CREATE ? WB_STORE_CREATE : WB_STORE_EXISTING);
    if (!store)
        return false;
    bool ok;
    if (action == CREATE)
        ok = create_token(store, name, wb_argument(arguments, "read-only") != NULL, arguments->error);
    else if (action == REVOKE)
        ok = wb_store_revoke_token(store, name, arguments->error);
    else
        ok = list_tokens(store, arguments->error);
    wb_store_close(store);
    return ok;
}

bool wb_backup_command(wb_arguments *arguments) {
    wb_store_place place = wb_store_place_from(arguments);
    wb_store *store = wb_open_existing_store(arguments, &place, WB_STORE_EXISTING);
    bool ok = store && wb_store_backup(store, arguments->operands.items[0], arguments->error);
    wb_store_close(store);
    return ok;
}

/* It says where it looked, since the environment can choose a store that --data does not show. */
static bool print_verdict(const wb_store_findings *findings, const wb_store_place *place, wb_error *error) {
    size_t problem_count = findings->problems.count;
    if (problem_count > 0) {
        const char *advice = problem_count == findings->used_blobs
                                 ? "no file is sound, so check --blobs and --data"
                                 : "restore it from a backup";
        return wb_fail(error, "the store has %zu problems; %s", problem_count, advice);
    }
    const char *records_place = place->database ? "PostgreSQL" : place->folder;
    const char *files_place = place->blobs ? place->blobs : place->folder;
    printf("Records in %s, files in %s: the records and all %zu files are sound.\n", records_place,
           files_place, findings->used_blobs);
    if (findings->stray_blobs > 0)
        printf("%zu more files are there that no record names.\n", findings->stray_blobs);
    return true;
}

static bool verify(wb_store *store, const wb_store_place *place, wb_error *error) {
    wb_store_findings findings = {0};
    bool finished = wb_store_verify(store, &findings, error);
    WB_EACH (problem, &findings.problems)
        puts(*problem);
    bool ok = finished && print_verdict(&findings, place, error);
    wb_texts_free(&findings.problems);
    return ok;
}

bool wb_verify_command(wb_arguments *arguments) {
    wb_store_place place = wb_store_place_from(arguments);
    wb_store *store = wb_open_existing_store(arguments, &place, WB_STORE_INSPECT);
    bool ok = store && verify(store, &place, arguments->error);
    wb_store_close(store);
    return ok;
}

static bool migrate_to(wb_store *source, const wb_store_place *place, wb_error *error) {
    wb_store *target = wb_store_open(place, WB_STORE_CREATE, error);
    if (!target)
        return false;
    wb_store_be_patient(target);
    wb_copy_report report = {.progress = wb_show_progress, .progress_context = "Copying"};
    bool copied = wb_store_migrate(source, target, &report, error);
    wb_show_progress(NULL, 1);
    printf("Copied %zu files; %zu were there already; %zu records are across.\n", report.copied_blobs,
           report.skipped_blobs, report.records);
    bool ok = copied && verify(target, place, error);
    wb_store_close(target);
    return ok;
}

bool wb_migrate_command(wb_arguments *arguments) {
    wb_store_place place = wb_store_place_from(arguments);
    if (!place.database && !place.blobs)
        wb_arguments_fail(arguments, "migrate needs --database, --blobs or both");
    if (arguments->failed)
        return false;
    wb_store_place embedded = {.folder = place.folder};
    wb_store *source = wb_store_open(&embedded, WB_STORE_EXISTING, arguments->error);
    bool ok = source && migrate_to(source, &place, arguments->error);
    wb_store_close(source);
    return ok;
}
