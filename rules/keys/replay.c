#include "rules/keys/replay.h"

#include "base/json_write.h"
#include "base/numbers.h"
#include "base/random.h"
#include "rules/replay.h"

/* These bound the work that a replay file can ask for: a day, and more notes than a day of any real loop has.
 */
#define LAST_MILLISECOND 86400e3
#define MOST_NOTES 1e7

static uint64_t fingerprint(const wb_level *level) {
    wb_lanes lanes = wb_lanes_of(level);
    uint64_t key = wb_key_text(0, level->info.track_id);
    key = wb_key(key, (uint64_t)wb_milliseconds(lanes.lap_seconds));
    for (int lane = 0; lane < lanes.count; lane++) {
        key = wb_key(key, lanes.notes[lane].count);
        WB_EACH (note, &lanes.notes[lane]) {
            key = wb_key(key, (uint64_t)note->time);
            key = wb_key(key, (uint64_t)note->end);
        }
    }
    wb_lanes_free(&lanes);
    return key;
}

json_t *wb_keys_result_json(const wb_keys_score *score) {
    json_t *result = wb_must(json_object());
    wb_set_integer(result, "score", score->score);
    wb_set_integer(result, "accuracy", wb_keys_accuracy(score));
    wb_set_integer(result, "best_combo", score->best_combo);
    for (int judgement = 0; judgement < WB_JUDGEMENTS; judgement++)
        wb_set_integer(result, wb_judgement_names[judgement], score->counts[judgement]);
    wb_set_integer(result, "strays", score->strays);
    wb_set_integer(result, "broken_holds", score->broken_holds);
    wb_set_integer(result, "hits", score->hits);
    wb_set_integer(result, "early", score->early);
    wb_set_integer(result, "late", score->late);
    wb_set_integer(result, "error_sum", score->error_sum);
    return result;
}

json_t *wb_keys_replay_to_json(const wb_level *level, const wb_keys_judge *judge,
                               const wb_key_events *events) {
    json_t *inputs = wb_must(json_array());
    WB_EACH (event, events)
        json_array_append_new(inputs,
                              wb_json_pack("[Iii]", (json_int_t)event->time, event->lane, event->is_down));

    json_t *json = wb_json_pack("{ss si ss}", "format", WB_REPLAY_FORMAT, "version", WB_REPLAY_VERSION,
                                "game", WB_KEYS_GAME);
    wb_set_hash(json, "level", fingerprint(level));
    wb_set_integer(json, "start", judge->start);
    wb_set_integer(json, "end", WB_MAX(judge->time, judge->start));
    json_object_set_new(json, "result", wb_keys_result_json(&judge->score));
    json_object_set_new(json, "inputs", inputs);
    return json;
}

/* Each is [time, lane, down]. */
static void read_events(const wb_json *root, int lanes, wb_keys_replay *replay) {
    wb_json list = wb_json_member(root, "inputs");
    wb_json_require(&list);
    double earliest = -LAST_MILLISECOND;
    size_t count = wb_json_length(&list, (size_t)LAST_MILLISECOND);
    for (size_t i = 0; i < count && !root->reader->failed; i++) {
        wb_json item = wb_json_item(&list, i);
        wb_json time = wb_json_item(&item, 0);
        wb_json lane = wb_json_item(&item, 1);
        wb_json down = wb_json_item(&item, 2);
        wb_key_event event;
        event.time = wb_json_whole(&time, NULL, earliest, (double)replay->end);
        event.lane = (int)wb_json_whole(&lane, NULL, 0, lanes - 1);
        event.is_down = wb_json_whole(&down, NULL, 0, 1) != 0;
        WB_PUSH(&replay->events, event);
        earliest = (double)event.time;
    }
}

static bool has_too_many_laps(const wb_level *level, int64_t end) {
    double notes_in_laps = (double)level->spawn_count * (double)end / 1000;
    return level->info.loops && notes_in_laps > MOST_NOTES * level->info.duration;
}

bool wb_keys_replay_from_json(json_t *json, const wb_level *level, wb_keys_replay *replay, wb_error *error) {
    wb_json_reader reader = {.error = error};
    wb_json root = wb_json_root(json, &reader);
    *replay = (wb_keys_replay){0};
    if (!wb_check_replay_format(&root, WB_KEYS_GAME))
        return false;

    wb_check_replay_level(&root, fingerprint(level));
    replay->start = wb_json_whole(&root, "start", -LAST_MILLISECOND, LAST_MILLISECOND);
    replay->end = wb_json_whole(&root, "end", (double)replay->start, LAST_MILLISECOND);
    if (has_too_many_laps(level, replay->end))
        wb_json_fail(&root, "goes round the loop so often that it has more than %.0f notes", MOST_NOTES);
    read_events(&root, level->info.lanes, replay);
    return !reader.failed;
}

wb_keys_score wb_keys_replay_score(const wb_keys_replay *replay, const wb_level *level) {
    wb_lanes lanes = wb_lanes_of(level);
    wb_keys_judge judge;
    wb_keys_start(&judge, &lanes, replay->start);
    WB_EACH (event, &replay->events)
        wb_keys_apply(&judge, *event);
    wb_keys_advance(&judge, replay->end);
    wb_lanes_free(&lanes);
    return judge.score;
}
