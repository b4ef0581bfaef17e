/* Plays tracks to the live listener, and scores what it hears against the analysis of each whole track. */
#include <stdio.h>

#include "base/numbers.h"
#include "base/statistics.h"
#include "host/options/arguments.h"
#include "host/system/process.h"
#include "viewer/live/frame_rate.h"
#include "viewer/live/listener.h"

/* The field's usual windows, and the seconds at the start that it leaves out for a beat to be found. */
#define BEAT_WINDOW_SECONDS 0.07
#define HIT_WINDOW_SECONDS 0.05
#define SKIPPED_SECONDS 5.0

/* The first are those of wb_event_kind. */
enum { BEATS = WB_EVENT_KINDS, BARS, KINDS };
static const char *const kind_names[KINDS] = {"onsets", "kicks", "snares", "hats", "beats", "bars"};

typedef struct {
    wb_doubles times[KINDS];
} events;

static void add_event(events *list, int kind, double time) {
    if (time >= SKIPPED_SECONDS)
        WB_PUSH(&list->times[kind], time);
}

static events list_analysed(const wb_analysis *analysis) {
    events list = {0};
    WB_EACH (onset, &analysis->onsets) {
        add_event(&list, WB_EVENT_ONSET, onset->time);
        for (int drum = 0; drum < WB_DRUM_KINDS; drum++)
            if (onset->drums[drum])
                add_event(&list, WB_EVENT_KICK + drum, onset->time);
    }
    WB_EACH (beat, &analysis->beats) {
        add_event(&list, BEATS, beat->time);
        if (beat->beat == 1)
            add_event(&list, BARS, beat->time);
    }
    return list;
}

static void add_line(events *list, int kind, wb_running_count running, double clock) {
    double wait = (ceil(running.count) - running.count) / running.rate;
    if (wait < WB_FRAME_SECONDS)
        add_event(list, kind, clock + wait);
}

static void add_newest_frame(events *list, const wb_live_history *history) {
    double clock = wb_live_history_clock(history);
    const wb_live_frame *frame = wb_live_frame_at(history, clock);
    for (int kind = 0; kind < WB_EVENT_KINDS; kind++)
        if (frame->since_hit[kind] == 0)
            add_event(list, kind, clock);
    if (frame->beat.is_heard) {
        add_line(list, BEATS, frame->beat.beats, clock);
        add_line(list, BARS, frame->beat.bars, clock);
    }
}

/* `costs` gets the seconds that the listener took over each frame. */
static bool listen_live(const char *path, events *list, wb_doubles *costs, wb_error *error) {
    wb_audio_options options = wb_audio_defaults();
    options.channels = 1;
    wb_audio *audio = wb_audio_open(path, &options, error);
    if (!audio)
        return false;
    wb_listener *listener = wb_listener_create(error);
    bool ok = listener;
    float hop[WB_FRAME_HOP];
    size_t count;
    while (ok && (ok = wb_audio_read(audio, hop, WB_FRAME_HOP, &count, error)) && count == WB_FRAME_HOP) {
        double began = wb_now();
        wb_listener_hear(listener, hop, count);
        WB_PUSH(costs, wb_now() - began);
        add_newest_frame(list, wb_listener_history(listener));
    }
    wb_listener_destroy(listener);
    wb_audio_close(audio);
    return ok;
}

/* Prints the F-measure, and the median of how late the matches are. */
static void print_score(int kind, const wb_doubles *wanted, const wb_doubles *heard) {
    double window = kind >= BEATS ? BEAT_WINDOW_SECONDS : HIT_WINDOW_SECONDS;
    wb_doubles delays = {0};
    size_t next = 0;
    WB_EACH (time, wanted) {
        while (next < heard->count && heard->items[next] < *time - window)
            next++;
        if (next < heard->count && heard->items[next] <= *time + window)
            WB_PUSH(&delays, heard->items[next++] - *time);
    }
    printf("%s %.2f (%+.0f ms), ", kind_names[kind],
           2.0 * (double)delays.count / fmax((double)(wanted->count + heard->count), 1),
           delays.count ? 1e3 * wb_quantile(delays.items, delays.count, 0.5) : 0);
    WB_CLEAR(&delays);
}

static bool score_track(const char *path, const wb_analysis *analysis, wb_error *error) {
    events wanted = list_analysed(analysis);
    events heard = {0};
    wb_doubles costs = {0};
    bool ok = listen_live(path, &heard, &costs, error);
    for (int kind = 0; kind < KINDS; kind++) {
        if (ok)
            print_score(kind, &wanted.times[kind], &heard.times[kind]);
        WB_CLEAR(&wanted.times[kind]);
        WB_CLEAR(&heard.times[kind]);
    }
    if (ok && costs.count)
        printf("slowest frames %.1f ms: %s\n", 1e3 * wb_quantile(costs.items, costs.count, 0.99), path);
    WB_CLEAR(&costs);
    return ok;
}

int main(int count, char **words) {
    wb_request request = wb_request_defaults();
    wb_error error = {WB_ERROR_USAGE, "give one or more tracks"};
    wb_design design;
    if (count < 2 || !wb_load_design(&request, &design, &error))
        return wb_exit_with(&error);
    for (int i = 1; i < count; i++) {
        wb_loaded_track track;
        wb_music music;
        if (!wb_load_track(words[i], &request, &track, &error) ||
            !wb_prepare_music(&track, &design, &music, &error) ||
            !score_track(words[i], &music.analysis, &error))
            return wb_exit_with(&error);
        wb_music_free(&music);
        wb_loaded_track_free(&track);
    }
    wb_design_free(&design);
    return 0;
}
