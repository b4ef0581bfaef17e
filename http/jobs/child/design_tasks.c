/* The tasks that generate levels from a design. */
#include <zlib.h>

#include "base/json_write.h"
#include "generator/game_list.h"
#include "generator/level_json.h"
#include "host/pipeline/edits.h"
#include "host/pipeline/remix.h"
#include "host/system/file.h"
#include "http/jobs/child/derive.h"
#include "http/jobs/child/tasks.h"

/* zlib's largest window, and its way of asking for a gzip header. */
enum { GZIP_WINDOW_BITS = MAX_WBITS + 16 };

typedef struct {
    json_t *arguments;
    wb_design design;
    wb_loaded_track track;
} design_inputs;

/* The analysis already has the recipe's settings, so the pipeline uses it as it is. */
static bool load_track(const design_inputs *inputs, const char *role, wb_loaded_track *track,
                       wb_error *error) {
    bool is_saving = strcmp(wb_text_argument(inputs->arguments, "kind"), "save") == 0;
    wb_derive_options options = {
        .role = role, .plan = json_object_get(inputs->arguments, role), .keep = is_saving};
    *track = (wb_loaded_track){.path = "the track", .saved = wb_derive_analysis(&options, error)};
    return track->saved != NULL;
}

static bool load_design(const json_t *arguments, wb_design *design, wb_error *error) {
    *design = (wb_design){.recipe = json_incref(json_object_get(arguments, "flat_recipe")), .threads = 1};
    wb_recipe_inputs *inputs = &design->inputs;
    if (!wb_recipe_read_inputs(design->recipe, inputs, error))
        return false;
    inputs->seed = json_integer_value(json_object_get(arguments, "seed"));
    inputs->difficulty = (int)json_integer_value(json_object_get(arguments, "difficulty"));
    /* The recipe names its files by their hashes, so messages get plainer names for them. */
    if (inputs->midi) {
        inputs->midi = "the MIDI file";
        if (!wb_read_file("in/midi", WB_MOST_RECIPE_BYTES, &design->midi, error))
            return false;
    }
    if (inputs->script) {
        inputs->script = "script";
        if (!wb_read_file("in/script", WB_MOST_RECIPE_BYTES, &design->script, error))
            return false;
    }
    return true;
}

typedef json_t *design_step(const design_inputs *inputs, wb_error *error);

static json_t *load_and_run(json_t *arguments, design_step *step, wb_error *error) {
    design_inputs inputs = {.arguments = arguments};
    json_t *answer = NULL;
    if (load_design(arguments, &inputs.design, error) && load_track(&inputs, "track", &inputs.track, error))
        answer = step(&inputs, error);
    wb_loaded_track_free(&inputs.track);
    wb_design_free(&inputs.design);
    return answer;
}

/* `analysis` may be NULL. */
static void write_preview(const wb_level *level, const json_t *recipe, const wb_analysis *analysis,
                          wb_buffer *text) {
    wb_json_writer writer = wb_json_file_writer(text);
    wb_json_open_object(&writer, NULL);
    wb_write_level(level, wb_game_of_level(level), &writer, "level");
    wb_report report = wb_make_report(level);
    wb_write_report(&report, &writer, "report");
    wb_report_free(&report);
    wb_json_put_value(&writer, "recipe", recipe);
    if (analysis) {
        json_t *json = wb_analysis_to_json(analysis);
        wb_json_put_value(&writer, "analysis", json);
        json_decref(json);
    }
    wb_json_close_object(&writer);
}

static json_t *preview(const design_inputs *inputs, wb_error *error) {
    const wb_design *design = &inputs->design;
    wb_music music;
    if (!wb_prepare_music(&inputs->track, design, &music, error))
        return NULL;
    wb_level *level = wb_make_level(&music, design, design->inputs.difficulty, error);
    bool ok = level != NULL;
    if (ok) {
        bool wants_analysis = json_is_true(json_object_get(inputs->arguments, "analysis"));
        wb_buffer text = {0};
        write_preview(level, design->recipe, wants_analysis ? &music.analysis : NULL, &text);
        ok = wb_write_output("preview", &text, error);
    }
    wb_level_free(level);
    wb_music_free(&music);
    return ok ? json_object() : NULL;
}

json_t *wb_preview_task(json_t *arguments, wb_error *error) {
    return load_and_run(arguments, preview, error);
}

static void gzip(const wb_buffer *plain, wb_buffer *packed) {
    z_stream stream = {.next_in = (Bytef *)plain->items, .avail_in = (uInt)plain->count};
    int status = deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW_BITS, MAX_MEM_LEVEL,
                              Z_DEFAULT_STRATEGY);
    if (status != Z_OK)
        wb_host_out_of_memory();
    WB_RESERVE(packed, deflateBound(&stream, plain->count));
    stream.next_out = (Bytef *)packed->items;
    stream.avail_out = (uInt)packed->capacity;
    deflate(&stream, Z_FINISH);
    packed->count = stream.total_out;
    deflateEnd(&stream);
}

/* Writes a file such as "hard.level", and clears `bytes`. */
static bool write_part(int difficulty, const char *suffix, wb_buffer *bytes, wb_error *error) {
    char *name = wb_format("%s.%s", wb_difficulty_names[difficulty], suffix);
    bool ok = wb_write_output(name, bytes, error);
    free(name);
    return ok;
}

/* The level is judged from its text, as a game would load it. Clears `all_fair` if it is not fair. */
static bool report_on_text(const wb_buffer *level_text, wb_buffer *report_text, bool *all_fair,
                           wb_error *error) {
    char problem[sizeof error->message];
    wb_level *level = wb_level_load(level_text->items, level_text->count, problem, sizeof problem);
    if (!level)
        return wb_fail(error, "%s", problem);
    wb_report report = wb_make_report(level);
    wb_write_report_file(&report, report_text);
    if (report.fault_count)
        *all_fair = false;
    wb_report_free(&report);
    wb_level_free(level);
    return true;
}

static bool save_difficulty(const wb_music *music, const wb_design *design, int difficulty, bool *all_fair,
                            wb_error *error) {
    wb_level *level = wb_make_level(music, design, difficulty, error);
    if (!level)
        return wb_fail_within(error, "at %s", wb_difficulty_names[difficulty]);
    wb_buffer level_text = {0};
    wb_write_level_file(level, &level_text);
    wb_level_free(level);
    wb_buffer report_text = {0};
    if (!report_on_text(&level_text, &report_text, all_fair, error)) {
        WB_CLEAR(&level_text);
        return wb_fail_within(error, "at %s", wb_difficulty_names[difficulty]);
    }
    wb_buffer level_gzip = {0};
    gzip(&level_text, &level_gzip);
    bool ok = write_part(difficulty, "level", &level_text, error) &&
              write_part(difficulty, "level.gz", &level_gzip, error) &&
              write_part(difficulty, "report", &report_text, error);
    WB_CLEAR(&level_gzip);
    WB_CLEAR(&report_text);
    return ok;
}

static json_t *save(const design_inputs *inputs, wb_error *error) {
    const wb_design *design = &inputs->design;
    wb_music music;
    if (!wb_prepare_music(&inputs->track, design, &music, error))
        return NULL;
    bool all_fair = true;
    bool ok = true;
    for (int difficulty = 0; ok && difficulty < WB_DIFFICULTIES; difficulty++)
        ok = save_difficulty(&music, design, difficulty, &all_fair, error);
    wb_music_free(&music);
    if (!ok || !wb_write_json_output("recipe", json_incref(design->recipe), error))
        return NULL;
    return wb_json_pack("{sb}", "fair", all_fair);
}

json_t *wb_save_task(json_t *arguments, wb_error *error) {
    return load_and_run(arguments, save, error);
}

static json_t *edit(const design_inputs *inputs, wb_error *error) {
    wb_edit_request request = {.edit = json_object_get(inputs->arguments, "edit"),
                               .new_base = json_object_get(inputs->arguments, "new_base")};
    json_t *recipe = json_object_get(inputs->arguments, "own_recipe");
    json_t *answer = wb_edit_recipe(recipe, &inputs->track, &inputs->design, &request, error);
    json_object_set(answer, "recipe", recipe);
    return answer;
}

json_t *wb_edit_task(json_t *arguments, wb_error *error) {
    return load_and_run(arguments, edit, error);
}

static json_t *remix(const design_inputs *inputs, wb_error *error) {
    const json_t *recipe = json_object_get(inputs->arguments, "own_recipe");
    wb_loaded_track mix = {0};
    wb_texts notes = {0};
    json_t *moved = NULL;
    if (load_track(inputs, "mix", &mix, error))
        moved = wb_carry_to_new_mix(recipe, &inputs->track, &mix, &inputs->design, &notes, error);
    json_t *answer = NULL;
    if (moved)
        answer = wb_json_pack("{so so}", "recipe", moved, "notes", wb_json_texts(&notes));
    wb_loaded_track_free(&mix);
    wb_texts_free(&notes);
    return answer;
}

json_t *wb_remix_task(json_t *arguments, wb_error *error) {
    return load_and_run(arguments, remix, error);
}
