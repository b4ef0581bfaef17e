/* The tasks that save, edit and remix a design. */
#include <zlib.h>

#include "base/json_write.h"
#include "generator/game_list.h"
#include "generator/level_json.h"
#include "host/pipeline/edits.h"
#include "host/pipeline/remix.h"
#include "host/system/threads.h"
#include "http/jobs/child/design_inputs.h"
#include "http/jobs/child/tasks.h"

/* zlib's largest window, and its way of asking for a gzip header. */
enum { GZIP_WINDOW_BITS = MAX_WBITS + 16 };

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

/* The level is judged from its text, as a game would load it. */
static bool report_on_text(const wb_buffer *level_text, wb_buffer *report_text, bool *is_fair,
                           wb_error *error) {
    char problem[sizeof error->message];
    wb_level *level = wb_level_load(level_text->items, level_text->count, problem, sizeof problem);
    if (!level)
        return wb_fail(error, "%s", problem);
    wb_report report = wb_make_report(level);
    wb_write_report_file(&report, report_text);
    *is_fair = report.fault_count == 0;
    wb_report_free(&report);
    wb_level_free(level);
    return true;
}

static bool save_difficulty(const wb_music *music, const wb_design *design, int difficulty, bool *is_fair,
                            wb_error *error) {
    wb_level *level = wb_make_level(music, design, difficulty, error);
    if (!level)
        return wb_fail_within(error, "at %s", wb_difficulty_names[difficulty]);
    wb_buffer level_text = {0};
    wb_write_level_file(level, &level_text);
    wb_level_free(level);
    wb_buffer report_text = {0};
    if (!report_on_text(&level_text, &report_text, is_fair, error)) {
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

/* The four are made at once, each with a result of its own. */
typedef struct {
    const wb_music *music;
    const wb_design *design;
    bool is_saved[WB_DIFFICULTIES];
    bool is_fair[WB_DIFFICULTIES];
    wb_error errors[WB_DIFFICULTIES];
} saving;

/* The hardest takes longest, so it starts first. */
static void save_hardest_first(void *context, size_t turn) {
    saving *self = context;
    int difficulty = WB_DIFFICULTIES - 1 - (int)turn;
    wb_design design = *self->design;
    design.recipe =
        wb_must(json_deep_copy(design.recipe)); /* so that no two threads count references to it */
    self->is_saved[difficulty] = save_difficulty(self->music, &design, difficulty, &self->is_fair[difficulty],
                                                 &self->errors[difficulty]);
    json_decref(design.recipe);
}

static json_t *save(const wb_design_inputs *inputs, wb_error *error) {
    const wb_design *design = &inputs->design;
    wb_music music;
    if (!wb_prepare_music(&inputs->track, design, &music, error))
        return NULL;
    saving results = {.music = &music, .design = design};
    wb_host_parallel_for(WB_DIFFICULTIES, wb_core_count(), save_hardest_first, &results);
    wb_music_free(&music);
    bool all_fair = true;
    for (int difficulty = 0; difficulty < WB_DIFFICULTIES; difficulty++) {
        if (!results.is_saved[difficulty]) {
            *error = results.errors[difficulty];
            return NULL;
        }
        all_fair = all_fair && results.is_fair[difficulty];
    }
    if (!wb_write_json_output("recipe", json_incref(design->recipe), error))
        return NULL;
    return wb_json_pack("{sb}", "fair", all_fair);
}

json_t *wb_save_task(json_t *arguments, wb_error *error) {
    return wb_run_on_design(arguments, save, error);
}

static json_t *edit(const wb_design_inputs *inputs, wb_error *error) {
    wb_edit_request request = {.edit = json_object_get(inputs->arguments, "edit"),
                               .new_base = json_object_get(inputs->arguments, "new_base")};
    json_t *recipe = json_object_get(inputs->arguments, "own_recipe");
    json_t *answer = wb_edit_recipe(recipe, &inputs->track, &inputs->design, &request, error);
    json_object_set(answer, "recipe", recipe);
    return answer;
}

json_t *wb_edit_task(json_t *arguments, wb_error *error) {
    return wb_run_on_design(arguments, edit, error);
}

static json_t *remix(const wb_design_inputs *inputs, wb_error *error) {
    const json_t *recipe = json_object_get(inputs->arguments, "own_recipe");
    wb_loaded_track mix = {0};
    wb_texts notes = {0};
    json_t *moved = NULL;
    if (wb_load_task_track(inputs->arguments, "mix", &mix, error))
        moved = wb_carry_to_new_mix(recipe, &inputs->track, &mix, &inputs->design, &notes, error);
    json_t *answer = NULL;
    if (moved)
        answer = wb_json_pack("{so so}", "recipe", moved, "notes", wb_json_texts(&notes));
    wb_loaded_track_free(&mix);
    wb_texts_free(&notes);
    return answer;
}

json_t *wb_remix_task(json_t *arguments, wb_error *error) {
    return wb_run_on_design(arguments, remix, error);
}
