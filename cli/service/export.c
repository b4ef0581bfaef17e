/* warpbeat export */
#include "cli/cli.h"
#include "host/export/bundle.h"
#include "host/export/notes.h"
#include "host/export/song/osz.h"
#include "host/export/song/song_folder.h"
#include "host/export/tables.h"
#include "host/export/tempo_map.h"
#include "host/net/fetch.h"
#include "host/system/file.h"

/* The flags that each write one level in some form. */
enum { TABLE, LABELS, TEMPO_MAP, MELODY, DRUMS, FORMS };
static const char *const form_flags[FORMS] = {
    [TABLE] = "csv", [LABELS] = "labels", [TEMPO_MAP] = "tempo-map", [MELODY] = "melody", [DRUMS] = "drums"};

/* Errors name the source. Returns NULL on failure. */
static wb_level *load_level(json_t *json, const char *source, wb_error *error) {
    wb_level *level = wb_level_from_json(json, error);
    if (!level)
        wb_error_add_context(error, "%s", source);
    return level;
}

static wb_level *fetch_level(const char *url, const wb_request *request, wb_error *error) {
    const char *difficulty =
        request->difficulty == WB_NOT_GIVEN ? NULL : wb_difficulty_names[request->difficulty];
    wb_buffer text;
    char *revision;
    if (!wb_fetch_timeline(url, difficulty, NULL, &text, &revision, error))
        return NULL;
    json_t *json = wb_json_parse(text.items, text.count, error);
    free(text.items);
    free(revision);
    wb_level *level = json ? load_level(json, url, error) : NULL;
    json_decref(json);
    return level;
}

/* A server has every difficulty of a level, and a file has one. */
static void refuse_flags_for_making(wb_arguments *arguments, bool is_served) {
    for (const wb_flag *flag = wb_flags; flag->name; flag++) {
        bool shapes_level = flag->group & (WB_GROUP_LEVEL | WB_GROUP_ANALYSIS);
        bool picks_served_level = is_served && !strcmp(flag->name, "difficulty");
        if (shapes_level && !picks_served_level && wb_argument(arguments, flag->name))
            wb_arguments_fail(arguments, "that level is already made, so --%s cannot change it", flag->name);
    }
    for (int form = MELODY; form <= DRUMS; form++)
        if (wb_argument(arguments, form_flags[form]))
            wb_arguments_fail(arguments, "--%s needs the track or its analysis, and that is a level",
                              form_flags[form]);
}

/* A level's file is taken as it is, and a track or an analysis becomes one and leaves its `music`. */
static wb_level *level_from(wb_arguments *arguments, const wb_loaded_track *track, const wb_design *design,
                            wb_music *music) {
    wb_error *error = arguments->error;
    bool is_a_level = json_object_get(track->saved, "spawns") != NULL;
    if (is_a_level) {
        refuse_flags_for_making(arguments, false);
        return arguments->failed ? NULL : load_level(track->saved, track->path, error);
    }
    if (!wb_prepare_music(track, design, music, error))
        return NULL;
    return wb_make_level(music, design, design->inputs.difficulty, error);
}

static wb_level *read_or_make_level(wb_arguments *arguments, const char *path, const wb_request *request,
                                    wb_music *music) {
    wb_warn_of_unused_recipe(arguments);
    wb_design design;
    wb_loaded_track track = {0};
    wb_level *level = NULL;
    if (wb_load_design(request, &design, arguments->error) &&
        wb_load_track(path, request, &track, arguments->error))
        level = level_from(arguments, &track, &design, music);
    wb_loaded_track_free(&track);
    wb_design_free(&design);
    return level;
}

static bool make_form(int form, const wb_level *level, const wb_analysis *analysis, wb_buffer *file,
                      wb_error *error) {
    switch (form) {
    case TEMPO_MAP:
        return wb_write_tempo_map(level, file, error);
    case MELODY:
        return wb_write_melody_midi(level, analysis, file, error);
    case DRUMS:
        wb_write_drums_midi(level, analysis, file);
        return true;
    case TABLE:
        wb_write_table(level, file);
        return true;
    default:
        wb_write_labels(level, file);
        return true;
    }
}

/* Some forms can fail, so all are made before any file is written. */
static bool write_forms(const wb_arguments *arguments, const wb_level *level, const wb_analysis *analysis) {
    wb_buffer files[FORMS] = {0};
    bool ok = true;
    for (int form = 0; ok && form < FORMS; form++)
        if (wb_argument(arguments, form_flags[form]) &&
            !make_form(form, level, analysis, &files[form], arguments->error))
            ok = wb_fail_within(arguments->error, "%s", arguments->operands.items[0]);
    for (int form = 0; form < FORMS; form++) {
        const char *path = wb_argument(arguments, form_flags[form]);
        if (ok && path)
            ok = wb_output_to(arguments, path, &files[form]);
        WB_CLEAR(&files[form]);
    }
    return ok;
}

static bool export_level(wb_arguments *arguments, const wb_request *request) {
    const char *source = arguments->operands.items[0];
    wb_music music = {0};
    wb_level *level = wb_is_url(source) ? fetch_level(source, request, arguments->error)
                                        : read_or_make_level(arguments, source, request, &music);
    bool ok = level && write_forms(arguments, level, &music.analysis);
    wb_level_free(level);
    wb_music_free(&music);
    return ok;
}

/* One would be written over the other. */
static void refuse_shared_paths(wb_arguments *arguments) {
    for (int form = 0; form < FORMS; form++) {
        for (int earlier = 0; earlier < form; earlier++) {
            const char *path = wb_argument(arguments, form_flags[form]);
            const char *other = wb_argument(arguments, form_flags[earlier]);
            if (path && other && strcmp(path, other) == 0 && strcmp(path, "-") != 0)
                wb_arguments_fail(arguments, "--%s and --%s each write a file of their own; give two names",
                                  form_flags[earlier], form_flags[form]);
        }
    }
}

static bool export_bundle(const wb_arguments *arguments, const wb_request *request, const char *folder) {
    wb_batch batch = {.request = *request, .folder = folder};
    bool ok = true;
    for (size_t i = 0; ok && i < arguments->operands.count; i++)
        ok = wb_bundle_add(&batch, arguments->operands.items[i], arguments->error);
    if (ok)
        ok = wb_write_bundle(&batch, arguments->error);
    wb_batch_free(&batch);
    return ok;
}

/* Both are made, and their places checked, before either is written. */
static bool write_song(const wb_arguments *arguments, const wb_song *song) {
    const char *osz_path = wb_argument(arguments, "osu");
    const char *folder = wb_argument(arguments, "stepmania");
    wb_error *error = arguments->error;
    wb_buffer osz = {0};
    wb_buffer simfile = {0};
    bool ok = true;
    if (folder)
        ok = wb_prepare_song_folder(folder, song, &simfile, error);
    if (ok && osz_path)
        ok = wb_check_osz_path(osz_path, error) && wb_write_osz(song, &osz, error);
    if (ok && folder)
        ok = wb_write_song_folder(folder, song, &simfile, error);
    if (ok && osz_path)
        ok = wb_output_to(arguments, osz_path, &osz);
    WB_CLEAR(&osz);
    WB_CLEAR(&simfile);
    return ok;
}

static bool export_song(const wb_arguments *arguments, const wb_request *request) {
    wb_warn_of_unused_recipe(arguments);
    wb_song song;
    bool ok = wb_load_song(arguments->operands.items[0], request, &song, arguments->error);
    WB_EACH (warning, &song.warnings)
        wb_warn(*warning);
    ok = ok && write_song(arguments, &song);
    wb_song_free(&song);
    return ok;
}

static void check_song_arguments(wb_arguments *arguments) {
    const char *osz_path = wb_argument(arguments, "osu");
    const char *folder = wb_argument(arguments, "stepmania");
    if (arguments->operands.count > 1 || wb_is_folder(arguments->operands.items[0]))
        wb_arguments_fail(arguments,
                          "--osu and --stepmania write one song; give one track, or one level's URL");
    if (folder && (!*folder || strcmp(folder, "-") == 0))
        wb_arguments_fail(arguments, "--stepmania needs the name of a folder");
    if (osz_path && strcmp(osz_path, "-") != 0 && !wb_has_suffix(osz_path, ".osz"))
        wb_arguments_fail(arguments, "--osu needs a name that ends in .osz, since osu! opens no other");
}

bool wb_export_command(wb_arguments *arguments) {
    wb_request request = wb_request_from(arguments);
    const char *folder = wb_argument(arguments, "bundle");
    bool wants_a_bundle = folder != NULL;
    bool wants_a_song = wb_argument(arguments, "osu") || wb_argument(arguments, "stepmania");
    bool wants_a_form = false;
    for (int form = 0; form < FORMS; form++)
        wants_a_form |= wb_argument(arguments, form_flags[form]) != NULL;
    bool wants_one_kind = wants_a_bundle + wants_a_song + wants_a_form == 1;
    if (!wants_one_kind || (wants_a_form && arguments->operands.count > 1))
        wb_arguments_fail(arguments,
                          "export takes --bundle DIR; or one track with --osu or --stepmania; or one "
                          "level with --csv, --labels, --tempo-map, --melody or --drums");
    if (wants_a_song)
        check_song_arguments(arguments);
    refuse_shared_paths(arguments);
    WB_EACH (operand, &arguments->operands)
        if (wb_is_url(*operand))
            refuse_flags_for_making(arguments, true);
    if (arguments->failed)
        return false;
    if (wants_a_bundle)
        return export_bundle(arguments, &request, folder);
    return wants_a_song ? export_song(arguments, &request) : export_level(arguments, &request);
}
