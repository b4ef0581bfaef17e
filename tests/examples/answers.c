/* answers VECTORS prints the C reader's answers to the vectors, in their own form. It is built for Windows
 * too.
 */
#include <jansson.h>
#include <string.h>
#include <warpbeat-level.h>

typedef json_t *answerer(const wb_level *level, const json_t *question, size_t index);

static double number(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static json_t *answer_moment(const wb_level *level, const json_t *moment, size_t index) {
    (void)index;
    double time = number(moment, "time");
    wb_position position = wb_level_position(level, time);
    const wb_level_section *section = wb_level_section_at(level, time);
    json_t *answer = json_pack("{sf si sf}", "time", wb_level_seconds(level, position), "bar", position.bar,
                               "beat", position.beat);
    json_object_set_new(answer, "route", json_real(wb_level_route(level, time)));
    json_object_set_new(answer, "beats", json_real(wb_level_beats(level, time)));
    json_object_set_new(answer, "section", json_string(section ? section->label : ""));
    json_object_set_new(answer, "low", json_real(wb_level_envelope(level, WB_ENVELOPE_LOW, time)));
    json_object_set_new(answer, "intensity",
                        json_real(wb_level_envelope(level, WB_ENVELOPE_INTENSITY, time)));
    return answer;
}

static json_t *answer_position(const wb_level *level, const json_t *position, size_t index) {
    (void)index;
    int spawn = (int)number(position, "spawn");
    double time = number(position, "time");
    wb_point point = wb_spawn_position(wb_level_spawn(level, (size_t)spawn), time);
    return json_pack("{si sf sf sf}", "spawn", spawn, "time", time, "x", point.x, "y", point.y);
}

static json_t *answer_leave(const wb_level *level, const json_t *question, size_t index) {
    (void)question;
    return json_real(wb_level_spawn(level, index)->leave);
}

static json_t *answer_note(const wb_level *level, const json_t *question, size_t index) {
    (void)question;
    const wb_spawn *note = wb_level_spawn(level, index);
    return json_pack("{si sf ss}", "lane", note->lane, "duration", note->duration, "prototype",
                     note->prototype->name);
}

static json_t *answer_cue(const wb_level *level, const json_t *question, size_t index) {
    (void)question;
    const wb_cue *cue = wb_level_cue(level, index);
    return json_pack("{sf so}", "duration", cue->duration, "properties",
                     json_loads(cue->properties, 0, NULL));
}

static json_t *answer_frame(wb_cursor *cursor, double time, bool loops) {
    char names[1000] = "";
    json_t *lap_starts = json_array();
    wb_due due;
    while (wb_cursor_next(cursor, time, &due)) {
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", used ? " " : "",
                 due.spawn ? due.spawn->id : due.cue->name);
        json_array_append_new(lap_starts, json_real(wb_cursor_lap_start(cursor, &due)));
    }
    json_t *answer = json_pack("{sf ss so}", "time", time, "due", names, "lap_starts", lap_starts);
    if (!loops)
        json_object_del(answer, "lap_starts");
    return answer;
}

static json_t *answer_play(const wb_level *level, const json_t *play, size_t index) {
    wb_cursor cursor = wb_cursor_at(level, number(play, "from"));
    json_t *frames = json_array();
    json_t *frame;
    json_array_foreach (json_object_get(play, "frames"), index, frame)
        json_array_append_new(frames,
                              answer_frame(&cursor, number(frame, "time"), wb_level_about(level)->loops));
    return json_pack("{sf so}", "from", number(play, "from"), "frames", frames);
}

static void answer_list(const wb_level *level, const json_t *set, const char *key, answerer *answer,
                        json_t *answers) {
    if (!json_object_get(set, key))
        return;
    json_t *list = json_array();
    size_t index;
    json_t *question;
    json_array_foreach (json_object_get(set, key), index, question)
        json_array_append_new(list, answer(level, question, index));
    json_object_set_new(answers, key, list);
}

static json_t *answer_set(const json_t *set) {
    static char text[1 << 16];
    size_t length = json_dumpb(json_object_get(set, "level"), text, sizeof text, 0);
    wb_level *level = wb_level_load(text, length, NULL, 0);
    if (!level)
        return json_null();
    json_t *answers = json_object();
    answer_list(level, set, "moments", answer_moment, answers);
    answer_list(level, set, "positions", answer_position, answers);
    answer_list(level, set, "leaves", answer_leave, answers);
    answer_list(level, set, "notes", answer_note, answers);
    answer_list(level, set, "cues", answer_cue, answers);
    answer_list(level, set, "plays", answer_play, answers);
    wb_level_free(level);
    return answers;
}

int main(int count, char **words) {
    json_t *vectors = count > 1 ? json_load_file(words[1], 0, NULL) : NULL;
    json_t *answers = json_array();
    size_t index;
    json_t *set;
    json_array_foreach (json_object_get(vectors, "sets"), index, set)
        json_array_append_new(answers, answer_set(set));
    json_dumpf(answers, stdout, 0);
    json_decref(answers);
    json_decref(vectors);
    return 0;
}
