#include "http/work/child.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>
#include <zlib.h>

#include "base/json_write.h"
#include "generator/report.h"
#include "host/audio/encode.h"
#include "host/audio/feature_cache.h"
#include "host/audio/spectrum_png.h"
#include "host/pipeline/edits.h"
#include "host/system/file.h"

#define MOST_MEMORY_BYTES (4ULL << 30U)
#define LISTENING_SHARE 0.15 /* of a track's job; encoding is the rest */

enum {
    NICENESS = 10,
    WALL_OVER_CPU = 5,
    WIDEST_PICTURE = 4096,
    THUMBNAIL_WIDTH = 256,
    GZIP_WINDOW = 15 + 16
};

static const char *text_of(const json_t *task, const char *key) {
    return json_string_value(json_object_get(task, key));
}

static void confine(const json_t *task) {
    rlim_t seconds = (rlim_t)json_number_value(json_object_get(task, "cpu_seconds"));
    setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds + 1});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
#ifndef __SANITIZE_ADDRESS__ /* which reserves terabytes */
    setrlimit(RLIMIT_AS, &(struct rlimit){MOST_MEMORY_BYTES, MOST_MEMORY_BYTES});
#endif
    alarm((unsigned)seconds * WALL_OVER_CPU);
    setpriority(PRIO_PROCESS, 0, NICENESS); /* requests from games come first */
}

/* Clears the bytes. The store makes them durable. */
static bool write_result(const char *name, wb_buffer *bytes, wb_error *error) {
    char *path = wb_format("out/%s", name);
    FILE *file = fopen(path, "wbe");
    bool ok = file && fwrite(bytes->items, 1, bytes->count, file) == bytes->count;
    ok = ((!file || !fclose(file)) && ok) || wb_fail_system(error, "%s: cannot write it", path);
    free(path);
    WB_CLEAR(bytes);
    return ok;
}

/* Releases the JSON. */
static bool write_json(const char *name, json_t *json, wb_error *error) {
    wb_buffer text = {0};
    wb_json_write(json, &text);
    json_decref(json);
    return write_result(name, &text, error);
}

static void tell_progress(void *span, double share) {
    static int told;
    const wb_interval *range = span;
    int percent = (int)(100 * (range->low + share * (range->high - range->low)));
    if (percent >= told + 4)
        dprintf(STDOUT_FILENO, "progress %.2f\n", (told = percent) / 100.0);
}

static wb_audio_options audio_options(const json_t *task) {
    wb_audio_options options = wb_audio_defaults();
    options.name = text_of(task, "name");
    options.most_bytes = INT64_MAX; /* the upload was held to it */
    options.most_seconds = json_number_value(json_object_get(task, "most_seconds"));
    return options;
}

static json_t *probe(const json_t *task, wb_error *error) {
    wb_audio_options options = audio_options(task);
    bool refused = !wb_audio_check_limits("in/source", &options, error) && error->kind == WB_ERROR_LIMIT;
    return wb_json_pack("{so*}", "refusal", refused ? wb_json_clean_string(error->message) : NULL);
}

static json_t *analyze(const json_t *task, wb_error *error) {
    wb_request request = wb_request_defaults();
    wb_listen_options *listening = &request.listening;
    listening->threads = 1;
    listening->audio = audio_options(task);
    listening->progress = tell_progress, listening->progress_context = &(wb_interval){0, LISTENING_SHARE};
    wb_loaded_track heard = {.path = listening->audio.name};
    wb_music music = {0};
    wb_buffer bytes = {0};
    bool ok = wb_listen("in/source", listening, &heard.features, error) &&
              wb_prepare_music(&heard, &(wb_design){.threads = 1}, &music, error) &&
              write_json("analysis", wb_analysis_to_json(&music.analysis), error) &&
              wb_features_save(&heard.features, "out/features", error) &&
              wb_spectrum_png(&heard.features.spectrum, WIDEST_PICTURE, &bytes, error) &&
              write_result("spectrum.png", &bytes, error) &&
              wb_spectrum_png(&heard.features.spectrum, THUMBNAIL_WIDTH, &bytes, error) &&
              write_result("thumbnail.png", &bytes, error);
    if (ok)
        wb_spectrum_encode(&heard.features.spectrum, &bytes);
    wb_loaded_track_free(&heard);
    listening->progress_context = &(wb_interval){LISTENING_SHARE, 0.99};
    ok = ok && write_result("spectrum", &bytes, error) &&
         wb_encode_ogg("in/source", listening, "out/audio", error);
    const wb_analysis *analysis = &music.analysis;
    json_t *result = ok ? wb_json_pack("{ss s{sf sf sf si so}}", "title", analysis->track.title, "summary",
                                       "duration", analysis->track.duration, "bpm", analysis->tempo.bpm,
                                       "confidence", analysis->tempo.confidence, "meter",
                                       analysis->tempo.meter, "warnings", wb_json_texts(&analysis->warnings))
                        : NULL;
    wb_music_free(&music);
    return result;
}

/* A correction needs the features. Without one the stored analysis stands, whatever version made it. */
static bool recall(const char *track, const wb_design *design, wb_loaded_track *heard, wb_error *error) {
    const wb_recipe_inputs *inputs = &design->inputs;
    bool corrected = inputs->corrections.bpm > 0 || inputs->corrections.has_offset ||
                     inputs->corrections.meter || inputs->eq || inputs->peaks_per_second > 0;
    char *features = wb_format("in/%s.features", track), *analysis = wb_format("in/%s.analysis", track);
    *heard = (wb_loaded_track){.path = "the track"};
    bool ok = (corrected && wb_features_load(features, &heard->features, error)) ||
              (heard->saved = wb_read_json_file(analysis, error));
    free(features);
    free(analysis);
    return ok;
}

static void gzip(const wb_buffer *plain, wb_buffer *packed) {
    z_stream stream = {.next_in = (Bytef *)plain->items, .avail_in = (uInt)plain->count};
    wb_must(deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW, MAX_MEM_LEVEL,
                         Z_DEFAULT_STRATEGY) == Z_OK
                ? &stream
                : NULL);
    WB_RESERVE(packed, deflateBound(&stream, plain->count));
    stream.next_out = (Bytef *)packed->items, stream.avail_out = (uInt)packed->capacity;
    deflate(&stream, Z_FINISH);
    packed->count = stream.total_out;
    deflateEnd(&stream);
}

/* Judged as a game would load it. */
static json_t *report_on(json_t *json, wb_error *error) {
    wb_level *level = json ? wb_level_from_json(json, error) : NULL;
    json_t *report = level ? wb_report(level) : NULL;
    wb_level_free(level);
    return report;
}

static bool save_difficulty(const wb_music *music, const wb_design *design, int difficulty, bool *fair,
                            wb_error *error) {
    json_t *level = wb_make_level(music, design, difficulty, error), *report = report_on(level, error);
    wb_buffer plain = {0}, packed = {0};
    char names[3][32];
    for (int i = 0; i < 3; i++)
        snprintf(names[i], sizeof names[i], "%s.%s", wb_difficulty_names[difficulty],
                 (const char *[]){"level", "level.gz", "report"}[i]);
    if (report)
        wb_json_write(level, &plain), gzip(&plain, &packed);
    *fair &= json_is_true(json_object_get(report, "fair"));
    bool ok = (report || wb_fail_within(error, "at %s", wb_difficulty_names[difficulty])) &&
              write_result(names[0], &plain, error) && write_result(names[1], &packed, error) &&
              write_json(names[2], json_incref(report), error);
    free(packed.items);
    json_decref(level);
    json_decref(report);
    return ok;
}

static json_t *save(const wb_loaded_track *heard, const wb_design *design, wb_error *error) {
    wb_music music = {0};
    bool fair = true, ok = wb_prepare_music(heard, design, &music, error);
    for (int difficulty = 0; ok && difficulty < WB_DIFFICULTIES; difficulty++)
        ok = save_difficulty(&music, design, difficulty, &fair, error);
    wb_music_free(&music);
    return ok && write_json("recipe", json_incref(design->recipe), error) ? wb_json_pack("{sb}", "fair", fair)
                                                                          : NULL;
}

static json_t *preview(const json_t *task, const wb_loaded_track *heard, const wb_design *design,
                       wb_error *error) {
    wb_music music = {0};
    json_t *level = wb_prepare_music(heard, design, &music, error)
                        ? wb_make_level(&music, design, design->inputs.difficulty, error)
                        : NULL;
    json_t *report = report_on(level, error);
    bool ok = report && write_json("preview",
                                   wb_json_pack("{sO so sO so*}", "level", level, "report", report, "recipe",
                                                design->recipe, "analysis",
                                                json_is_true(json_object_get(task, "analysis"))
                                                    ? wb_analysis_to_json(&music.analysis)
                                                    : NULL),
                                   error);
    json_decref(level);
    wb_music_free(&music);
    return ok ? json_object() : NULL;
}

static json_t *lock(json_t *task, const wb_loaded_track *heard, const wb_design *design, wb_error *error) {
    wb_json root = wb_json_root(task, &(wb_json_reader){.error = error});
    wb_lock passage = {text_of(task, "name"), wb_read_when(&root, "from"), wb_read_when(&root, "to")};
    json_t *own = json_object_get(task, "own");
    return wb_lock_passage(own, heard, design, &passage, error) ? wb_json_pack("{sO}", "recipe", own) : NULL;
}

static json_t *remix(const json_t *task, const wb_loaded_track *heard, const wb_design *design,
                     wb_error *error) {
    wb_loaded_track fresh = {0};
    wb_texts notes = {0};
    json_t *moved = recall("mix", design, &fresh, error)
                        ? wb_follow_mix(json_object_get(task, "own"), heard, &fresh, design, &notes, error)
                        : NULL;
    json_t *result = moved ? wb_json_pack("{so so}", "recipe", moved, "notes", wb_json_texts(&notes)) : NULL;
    wb_loaded_track_free(&fresh);
    wb_texts_free(&notes);
    return result;
}

static json_t *design_task(json_t *task, wb_error *error) {
    const char *kind = text_of(task, "kind");
    wb_design design = {.recipe = json_incref(json_object_get(task, "flat")), .threads = 1};
    wb_recipe_inputs *inputs = &design.inputs;
    wb_loaded_track heard = {0};
    bool ok = wb_recipe_read_inputs(design.recipe, inputs, error) &&
              (!inputs->midi || wb_read_file("in/midi", WB_MOST_RECIPE_BYTES, &design.midi, error)) &&
              (!inputs->script || wb_read_file("in/script", WB_MOST_RECIPE_BYTES, &design.script, error)) &&
              recall("track", &design, &heard, error);
    inputs->midi = inputs->midi ? "the MIDI file" : NULL, inputs->script = inputs->script ? "script" : NULL;
    inputs->seed = json_integer_value(json_object_get(task, "seed"));
    inputs->difficulty = (int)json_integer_value(json_object_get(task, "difficulty"));
    json_t *result = !ok                        ? NULL
                     : !strcmp(kind, "save")    ? save(&heard, &design, error)
                     : !strcmp(kind, "preview") ? preview(task, &heard, &design, error)
                     : !strcmp(kind, "lock")    ? lock(task, &heard, &design, error)
                                                : remix(task, &heard, &design, error);
    wb_loaded_track_free(&heard);
    wb_design_free(&design);
    return result;
}

int wb_run_child(char *const *words) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (!words[0] || !words[1] || getppid() != strtol(words[1], NULL, 10) || chdir(words[0])) {
        fputs("warpbeat: \"" WB_CHILD_COMMAND "\" is for the server's own use\n", stderr);
        return 2;
    }
    signal(SIGINT, SIG_IGN); /* a terminal sends it to the whole group, and the server decides */
    wb_error error;
    json_t *task = wb_read_json_file("in/task.json", &error), *result = NULL;
    if (task) {
        confine(task);
        const char *kind = text_of(task, "kind");
        result = !strcmp(kind, "probe")     ? probe(task, &error)
                 : !strcmp(kind, "analyze") ? analyze(task, &error)
                                            : design_task(task, &error);
    }
    wb_buffer line = {0};
    if (result)
        wb_append_format(&line, "done ");
    else
        wb_append_format(&line, "failed %d ", error.kind), result = wb_json_clean_string(error.message);
    wb_json_write_line(result, &line);
    wb_append(&line, "\n", 1);
    bool ok = wb_write_all(STDOUT_FILENO, line.items, line.count);
    free(line.items);
    json_decref(result);
    json_decref(task);
    return !ok;
}
