/* The kinds of task that a child runs, and how they write their files. */
#ifndef WB_HTTP_JOBS_CHILD_TASKS_H
#define WB_HTTP_JOBS_CHILD_TASKS_H

#include <jansson.h>

#include "base/text.h"

/* `arguments` is what in/task.json holds. Returns the answer for the server, or NULL. */
typedef json_t *wb_child_task(json_t *arguments, wb_error *error);

/* Tasks on an upload, which is in/source. They take "name" and "most_seconds". */

/* Answers with a "refusal" if the file's header shows that it is past a limit. */
wb_child_task wb_probe_task;
/* Writes a track's parts, on some "threads", and answers with its "title" and "summary". The audio is among
 * them only if games can play the upload as it is. */
wb_child_task wb_analyze_task;
/* Writes only out/audio. */
wb_child_task wb_encode_task;
/* Writes only out/features, and answers "analysis_is_dated": whether they give another analysis than
 * in/analysis. */
wb_child_task wb_listen_task;

/* Writes only the part with this name, which changes with WB_METERS_VERSION, so that stored tracks are
 * measured again. */
wb_child_task wb_meters_task;
#define WB_METERS_PART "meters.1"

/* Writes ten seconds of in/audio as out/excerpt, starting at the second "from". */
wb_child_task wb_excerpt_task;

/* Takes the plan for a "track", and writes the analyses that the level in/timeline was made from. */
wb_child_task wb_recover_task;

/* Tasks on a design. http/jobs/designs.h says what they all take. */

/* Writes the body of the response as out/preview, with more if "analysis" or "editor" is true, and less if it
 * has the "known_series". */
wb_child_task wb_preview_task;
/* Answers with the error or the warnings at each of the "difficulties". */
wb_child_task wb_check_task;
/* Writes all of a revision's parts, and answers whether it is "fair". */
wb_child_task wb_save_task;
/* Takes an "edit" and perhaps a "new_base", and answers with the edited "recipe" and what wb_edit_recipe
 * gives. */
wb_child_task wb_edit_task;
/* Answers with the "recipe" for the track "mix", and "notes" on it. */
wb_child_task wb_remix_task;

/* Tasks on a design that tell of its track. Each writes the body of the response under the name of its kind.
 */

/* Takes in/track.spectrum. It may take a track's record as "reference", with in/reference.spectrum. */
wb_child_task wb_mix_task;
/* Takes the track "mix", in/track.meters and in/mix.meters. */
wb_child_task wb_compare_task;
/* Takes the "part": tempo, melody or drums. */
wb_child_task wb_midi_task;

static inline const char *wb_text_argument(const json_t *arguments, const char *key) {
    return json_string_value(json_object_get(arguments, key));
}

/* Clears `bytes`. The store makes the file durable. */
bool wb_write_bytes(const char *path, wb_buffer *bytes, wb_error *error);
/* The same for a file in out/. */
bool wb_write_output(const char *name, wb_buffer *bytes, wb_error *error);
/* The same for JSON, which it releases. */
bool wb_write_json_output(const char *name, json_t *json, wb_error *error);

#endif
