/* warpbeat export */
#include "cli/cli.h"
#include "host/export/bundle.h"
#include "host/export/tables.h"
#include "host/export/tempo_map.h"
#include "host/net/fetch.h"

static json_t *fetch_level(const char *url, const wb_request *request, wb_error *error) {
    wb_buffer text;
    char *revision;
    if (!wb_fetch_timeline(url, request->difficulty < 0 ? NULL : wb_difficulty_names[request->difficulty],
                           &text, &revision, error))
        return NULL;
    json_t *json = wb_json_parse(text.items, text.count, error);
    free(text.items);
    free(revision);
    return json;
}

/* A server has every difficulty of a level, and a file has one. */
static bool leaves_as_made(wb_arguments *arguments, bool served) {
    for (const wb_flag *flag = wb_flags; flag->name; flag++)
        if (flag->group & (WB_GROUP_LEVEL | WB_GROUP_ANALYSIS) && wb_argument(arguments, flag->name) &&
            !(served && !strcmp(flag->name, "difficulty")))
            wb_arguments_fail(arguments, "that level is already made, so --%s cannot change it", flag->name);
    return !arguments->failed;
}

/* A level's file is taken as it is, and a track or an analysis becomes one. */
static json_t *read_or_make_level(wb_arguments *arguments, const wb_request *request) {
    const char *path = arguments->operands.items[0];
    wb_error *error = arguments->error;
    wb_warn_of_unused_recipe(arguments);
    wb_design design = {0};
    wb_loaded_track heard = {0};
    wb_music music = {0};
    bool ok = wb_load_design(request, &design, error) && wb_load_track(path, request, &heard, error);
    json_t *json = json_object_get(heard.saved, "spawns")
                       ? (leaves_as_made(arguments, false) ? json_incref(heard.saved) : NULL)
                   : ok && wb_prepare_music(&heard, &design, &music, error)
                       ? wb_make_level(&music, &design, design.inputs.difficulty, error)
                       : NULL;
    wb_music_free(&music);
    wb_loaded_track_free(&heard);
    wb_design_free(&design);
    return json;
}

static bool export_level(wb_arguments *arguments, const wb_request *request) {
    enum { TABLE, LABELS, TEMPO_MAP, KINDS };
    const char *source = arguments->operands.items[0],
               *paths[KINDS] = {wb_argument(arguments, "csv"), wb_argument(arguments, "labels"),
                                wb_argument(arguments, "tempo-map")};
    wb_error *error = arguments->error;
    json_t *json =
        wb_is_url(source) ? fetch_level(source, request, error) : read_or_make_level(arguments, request);
    wb_level *level = json ? wb_level_from_json(json, error) : NULL;
    wb_buffer files[KINDS] = {0};
    bool ok =
        json && ((level && (!paths[TEMPO_MAP] || wb_write_tempo_map(level, &files[TEMPO_MAP], error))) ||
                 wb_fail_within(error, "%s", source));
    if (ok)
        wb_write_spawn_table(level, &files[TABLE]), wb_write_labels(level, &files[LABELS]);
    for (int kind = 0; kind < KINDS; kind++) {
        ok = ok && (!paths[kind] || wb_output_to(arguments, paths[kind], &files[kind]));
        free(files[kind].items);
    }
    wb_level_free(level);
    json_decref(json);
    return ok;
}

bool wb_export_command(wb_arguments *arguments) {
    wb_batch batch = {.request = wb_request_from(arguments), .folder = wb_argument(arguments, "bundle")};
    bool of_one = wb_argument(arguments, "csv") || wb_argument(arguments, "labels") ||
                  wb_argument(arguments, "tempo-map");
    if (of_one ? batch.folder || arguments->operands.count > 1 : !batch.folder)
        wb_arguments_fail(arguments,
                          "export takes --bundle DIR; or one level with --csv, --labels or --tempo-map");
    WB_EACH (operand, &arguments->operands)
        if (wb_is_url(*operand))
            leaves_as_made(arguments, true);
    bool ok = !arguments->failed;
    if (of_one)
        return ok && export_level(arguments, &batch.request);
    WB_EACH (operand, &arguments->operands)
        ok = ok && wb_bundle_add(&batch, *operand, arguments->error);
    ok = ok && wb_write_bundle(&batch, arguments->error);
    wb_batch_free(&batch);
    return ok;
}
