/* The tasks that show a design to whoever is working on it. */
#include "base/json_write.h"
#include "generator/edit/summary.h"
#include "generator/game_list.h"
#include "generator/level_json.h"
#include "host/system/threads.h"
#include "http/jobs/child/design_inputs.h"
#include "http/jobs/child/series.h"
#include "http/jobs/child/tasks.h"

static const char *const midi_use_names[] = {
    [WB_MIDI_GIVES_GRID] = "grid",
    [WB_MIDI_YIELDS_TO_CORRECTIONS] = "corrected",
    [WB_MIDI_IGNORES_ITS_MAP] = "loose",
    [WB_MIDI_DOES_NOT_MATCH] = "unmatched",
};

static bool is_asked_for(const wb_design_inputs *inputs, const char *option) {
    return json_is_true(json_object_get(inputs->arguments, option));
}

/* Takes the value. */
static void put_new(wb_json_writer *writer, const char *key, json_t *value) {
    wb_json_put_value(writer, key, value);
    json_decref(value);
}

/* The few members of an analysis that an editor draws. */
static json_t *outline_of(const wb_analysis *analysis) {
    wb_analysis form = {.track = analysis->track,
                        .tempo = analysis->tempo,
                        .beats = analysis->beats,
                        .bars = analysis->bars,
                        .sections = analysis->sections,
                        .phrases = analysis->phrases,
                        .warnings = analysis->warnings};
    json_t *json = wb_analysis_to_json(&form);
    json_t *outline = json_object();
    static const char *const keys[] = {"tempo", "sections", "phrases", "warnings"};
    for (size_t i = 0; i < WB_COUNT(keys); i++)
        json_object_set(outline, keys[i], json_object_get(json, keys[i]));
    json_decref(json);
    return outline;
}

static void write_for_editor(const wb_design_inputs *inputs, const wb_music *music, const wb_refusal *refusal,
                             wb_json_writer *writer) {
    const json_t *own = json_object_get(inputs->arguments, "own_recipe");
    put_new(writer, "outline", outline_of(&music->analysis));
    put_new(writer, "edits", wb_summarize_edits(own, inputs->design.inputs.difficulty));
    const json_t *inherited = json_object_get(inputs->arguments, "inherited");
    if (inherited)
        wb_json_put_value(writer, "inherited", inherited);
    if (inputs->design.inputs.midi)
        wb_json_put_text(writer, "midi", midi_use_names[music->midi_use]);
    if (*refusal->error.message)
        put_new(writer, "refusal",
                wb_json_pack("{so so}", "message", wb_json_clean_string(refusal->error.message), "spawn",
                             wb_json_clean_string(refusal->spawn_id)));
}

enum { WRITE_LEVEL, MAKE_REPORT, LEVEL_JOBS };

typedef struct {
    const wb_level *level;
    const char *known_series; /* the hash of those that the client has, or NULL */
    wb_json_writer *writer;
    wb_report report;
} level_output;

static void write_level(const level_output *output) {
    wb_level shown = *output->level;
    if (output->known_series) {
        char hash[WB_HASH_SIZE];
        wb_hash_series(output->level, hash);
        wb_json_put_text(output->writer, "series", hash);
        if (strcmp(hash, output->known_series) == 0)
            shown = wb_without_series(output->level);
    }
    wb_write_level(&shown, wb_game_of_level(&shown), output->writer, "level");
}

static void run_level_job(void *context, size_t job) {
    level_output *output = context;
    if (job == WRITE_LEVEL)
        write_level(output);
    else
        output->report = wb_make_report(output->level);
}

static void write_level_and_report(const wb_level *level, const char *known_series, wb_json_writer *writer) {
    level_output output = {.level = level, .known_series = known_series, .writer = writer};
    wb_host_parallel_for(LEVEL_JOBS, wb_core_count(), run_level_job, &output);
    wb_write_report(&output.report, writer, "report");
    wb_report_free(&output.report);
}

static json_t *preview(const wb_design_inputs *inputs, wb_error *error) {
    wb_refusal refusal = {0};
    wb_design design = inputs->design;
    if (is_asked_for(inputs, "editor"))
        design.refusal = &refusal;
    wb_music music;
    if (!wb_prepare_music(&inputs->track, &design, &music, error))
        return NULL;
    wb_level *level = wb_make_level(&music, &design, design.inputs.difficulty, error);
    bool ok = level != NULL;
    if (ok) {
        wb_buffer text = {0};
        wb_json_writer writer = wb_json_file_writer(&text);
        wb_json_open_object(&writer, NULL);
        write_level_and_report(level, wb_text_argument(inputs->arguments, "known_series"), &writer);
        wb_json_put_value(&writer, "recipe", design.recipe);
        if (is_asked_for(inputs, "analysis"))
            put_new(&writer, "analysis", wb_analysis_to_json(&music.analysis));
        if (is_asked_for(inputs, "editor"))
            write_for_editor(inputs, &music, &refusal, &writer);
        wb_json_close_object(&writer);
        ok = wb_write_output("preview", &text, error);
    }
    wb_level_free(level);
    wb_music_free(&music);
    return ok ? json_object() : NULL;
}

json_t *wb_preview_task(json_t *arguments, wb_error *error) {
    return wb_run_on_design(arguments, preview, error);
}

/* The script is at fault if it says so, or if the level can be made without it. */
static bool is_fault_of_script(const wb_music *music, const wb_design *design, int difficulty,
                               const char *message) {
    if (!design->inputs.script)
        return false;
    size_t length = strlen(design->inputs.script);
    if (strncmp(message, design->inputs.script, length) == 0 && message[length] == ':')
        return true;
    wb_design unscripted = *design;
    unscripted.script = (wb_buffer){0};
    wb_error ignored;
    wb_level *level = wb_make_level(music, &unscripted, difficulty, &ignored);
    bool is_made = level != NULL;
    wb_level_free(level);
    return is_made;
}

static json_t *check_difficulty(const wb_music *music, const wb_design *design, int difficulty) {
    json_t *warnings = json_array();
    json_t *result =
        wb_json_pack("{ss so}", "difficulty", wb_difficulty_names[difficulty], "warnings", warnings);
    wb_error problem;
    wb_level *level = wb_make_level(music, design, difficulty, &problem);
    if (!level) {
        json_object_set_new(result, "error", wb_json_clean_string(problem.message));
        bool in_script = is_fault_of_script(music, design, difficulty, problem.message);
        json_object_set_new(result, "in_script", json_boolean(in_script));
        return result;
    }
    for (size_t i = 0; i < level->warning_count; i++)
        json_array_append_new(warnings, wb_json_clean_string(level->warnings[i].message));
    wb_level_free(level);
    return result;
}

static json_t *check(const wb_design_inputs *inputs, wb_error *error) {
    wb_music music;
    if (!wb_prepare_music(&inputs->track, &inputs->design, &music, error))
        return NULL;
    json_t *results = json_array();
    for (int difficulty = 0; difficulty < WB_DIFFICULTIES; difficulty++)
        json_array_append_new(results, check_difficulty(&music, &inputs->design, difficulty));
    wb_music_free(&music);
    return wb_json_pack("{so}", "difficulties", results);
}

json_t *wb_check_task(json_t *arguments, wb_error *error) {
    return wb_run_on_design(arguments, check, error);
}
