#include "viewer/content/stage.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/numbers.h"
#include "base/statistics.h"
#include "host/net/fetch.h"
#include "host/system/file.h"

#define LIVELY_SECONDS 12.0

enum { TOP_STRIDE = 5, TOP_REACH = 12, DEEPEST_TOP = 70 };

/* Each band is judged against its neighbourhood's loud moments, so that treble shows as well as bass. */
static void measure_tops(wb_song *song) {
    const wb_spectrum *spectrum = &song->heard.features.spectrum;
    size_t(*counts)[256] = wb_allocate(WB_SPECTRUM_BANDS, sizeof *counts);
    int tops[WB_SPECTRUM_BANDS];
    song->ceiling = wb_spectrum_ceiling(spectrum);
    for (size_t frame = 0; frame < spectrum->count; frame += TOP_STRIDE)
        for (int band = 0; band < WB_SPECTRUM_BANDS; band++)
            counts[band][spectrum->items[frame].levels[band]]++;
    for (int band = 0; band < WB_SPECTRUM_BANDS; band++) {
        size_t above = 0;
        for (tops[band] = 255; tops[band] > song->ceiling - DEEPEST_TOP &&
                               (above += counts[band][tops[band]]) <= spectrum->count / TOP_STRIDE / 100;)
            tops[band]--;
    }
    for (int band = 0; band < WB_SPECTRUM_BANDS; band++)
        for (int near = band - TOP_REACH; near <= band + TOP_REACH; near++)
            song->tops[band] +=
                (float)tops[WB_MIN(WB_MAX(near, 0), WB_SPECTRUM_BANDS - 1)] / (2 * TOP_REACH + 1);
    free(counts);
}

static void free_song(wb_song *song) {
    wb_tape_close(song->tape);
    wb_loaded_track_free(&song->heard);
    if (wb_is_url(song->source))
        unlink(song->path);
    free(song->source);
    free(song->path);
    free(song);
}

static bool hear_song(const wb_stage_order *order, wb_song *song, wb_error *error) {
    wb_request request = order->request;
    request.listening.audio.name = song->source;
    if (!wb_load_track(song->path, &request, &song->heard, error))
        return false;
    if (song->heard.saved)
        return wb_fail(error, "%s: the viewer needs the audio; give the track, and a level file with --level",
                       song->source);
    measure_tops(song);
    return !order->with_sound || (song->tape = wb_tape_open(song->path, request.listening.audio,
                                                            song->heard.features.track.duration, error));
}

static bool fetch(const wb_stage_order *order, wb_stage *stage, wb_error *error) {
    int audio = order->song ? -1 : mkostemp(stage->song->path, O_CLOEXEC),
        difficulty = order->request.difficulty;
    if (!order->song && audio < 0)
        return wb_fail_system(error, "%s: cannot create it; set TMPDIR", stage->song->path);
    wb_buffer text = {0};
    char problem[sizeof error->message];
    char *revision = NULL;
    bool ok = wb_fetch_timeline(order->source, difficulty < 0 ? NULL : wb_difficulty_names[difficulty], &text,
                                &revision, error) &&
              (audio < 0 || wb_fetch_part(revision, "audio", audio, error)) &&
              ((stage->level = wb_level_load(text.items, text.count, problem, sizeof problem)) ||
               wb_fail(error, "%s: %s", order->source, problem));
    if (audio >= 0)
        close(audio);
    free(revision);
    free(text.items);
    return ok;
}

static bool make_level(const wb_design *design, wb_stage *stage, wb_error *error) {
    json_t *json = wb_make_level(&stage->music, design, design->inputs.difficulty, error);
    stage->level = json ? wb_level_from_json(json, error) : NULL;
    json_decref(json);
    return stage->level != NULL;
}

static void measure_level(wb_stage *stage) {
    const wb_level *level = stage->level;
    wb_doubles warnings = {0};
    const wb_spawn *spawn;
    for (size_t i = 0; (spawn = wb_level_spawn(level, i)); i++)
        if (!spawn->path && !spawn->parent)
            WB_PUSH(&warnings, spawn->time - spawn->appear);
    stage->speed =
        1 / (warnings.count ? wb_clamp(wb_quantile(warnings.items, warnings.count, 0.5), 0.5, 4) : 1.8);
    free(warnings.items);
    double most = 0;
    WB_EACH (section, &stage->music.analysis.sections)
        if (section->intensity > most && section->start + LIVELY_SECONDS < wb_level_about(level)->duration)
            most = section->intensity, stage->liveliest = section->start;
}

wb_stage *wb_stage_load(const wb_stage_order *order, wb_texts *files, wb_error *error) {
    bool remote = wb_is_url(order->source);
    wb_stage *stage = WB_NEW(wb_stage, 1);
    if (!(stage->song = order->song)) {
        stage->song = WB_NEW(wb_song, 1);
        stage->song->source = wb_copy_text(order->source);
        stage->song->path = remote ? wb_temporary_name() : wb_copy_text(order->source);
    }
    wb_design design;
    bool ok =
        wb_load_design(&order->request, &design, error) &&
        (remote ? fetch(order, stage, error)
                : !order->level_file || (stage->level = wb_read_level_file(order->level_file, error))) &&
        (order->song || hear_song(order, stage->song, error)) &&
        wb_prepare_music(&stage->song->heard, &design, &stage->music, error) &&
        (stage->level || make_level(&design, stage, error));
    WB_EACH (file, &design.files)
        WB_PUSH(files, wb_copy_text(*file));
    if (order->level_file)
        WB_PUSH(files, wb_copy_text(order->level_file));
    wb_design_free(&design);
    if (ok)
        measure_level(stage);
    else
        wb_stage_free(stage, order->song);
    return ok ? stage : NULL;
}

void wb_stage_free(wb_stage *stage, const wb_song *kept) {
    if (!stage)
        return;
    if (stage->song != kept)
        free_song(stage->song);
    wb_level_free(stage->level);
    wb_music_free(&stage->music);
    free(stage);
}
