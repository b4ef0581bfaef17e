#include "generator/assemble.h"

#include "base/version.h"

_Static_assert((int)WB_HIT_KINDS == (int)WB_DRUM_KINDS, "a level has the analysis's drums");
_Static_assert((int)WB_ENVELOPE_INTENSITY == (int)WB_BAND_KINDS,
               "a level has the analysis's bands, and then intensity");

static void add_header(wb_plan *plan) {
    const wb_analysis *analysis = plan->heard;
    wb_level *level = plan->level;
    level->info.game = plan->recipe->dialect->game;
    level->generator_version = WB_VERSION;
    level->recipe_hash = wb_plan_keep(plan, plan->recipe->hash);
    if (plan->recipe->built_in_look)
        level->info.look = wb_plan_keep(plan, plan->recipe->built_in_look);
    level->info.track_id = wb_plan_keep(plan, analysis->track.id);
    level->info.title = wb_plan_keep(plan, analysis->track.title);
    level->info.duration = analysis->track.duration;
    level->info.artist = wb_plan_keep(plan, analysis->track.tags.artist);
    level->info.loop_start = analysis->track.tags.loop_start;
    level->info.loop_end = analysis->track.tags.loop_end;
    level->info.bpm = analysis->tempo.bpm;
    level->info.compound = analysis->tempo.compound;
    level->info.difficulty = wb_difficulty_names[plan->recipe->difficulty];
    level->info.seed = plan->seed;
    level->info.loops = plan->loop_seconds > 0;
}

/* By their start, and then in the recipe's order. */
static int compare_scopes(const void *a, const void *b) {
    const wb_scope *first = *(const wb_scope *const *)a;
    const wb_scope *second = *(const wb_scope *const *)b;
    if (first->start != second->start)
        return WB_COMPARE(first->start, second->start);
    return WB_COMPARE(first, second);
}

static void add_regions(wb_plan *plan) {
    wb_level *level = plan->level;
    size_t count = plan->scopes.count - 1; /* the recipe itself is left out */
    const wb_scope **sorted = WB_NEW(const wb_scope *, count);
    for (size_t i = 0; i < count; i++)
        sorted[i] = &plan->scopes.items[i + 1];
    wb_sort((void *)sorted, count, sizeof *sorted, compare_scopes);
    level->regions = WB_TAKE(&level->arena, wb_level_region, count);
    level->region_count = count;
    for (size_t i = 0; i < count; i++)
        level->regions[i] =
            (wb_level_region){sorted[i]->start, sorted[i]->end, wb_plan_keep(plan, sorted[i]->region->name)};
    wb_free((void *)sorted);
}

static int compare_cues(const void *a, const void *b) {
    const wb_planned_cue *first = a;
    const wb_planned_cue *second = b;
    if (first->cue.time != second->cue.time)
        return WB_COMPARE(first->cue.time, second->cue.time);
    return WB_COMPARE(first->order, second->order);
}

static void add_cues(wb_plan *plan) {
    wb_level *level = plan->level;
    WB_SORT(&plan->cues, compare_cues);
    level->cues = WB_TAKE(&level->arena, wb_cue, plan->cues.count);
    level->cue_count = plan->cues.count;
    for (size_t i = 0; i < plan->cues.count; i++)
        level->cues[i] = plan->cues.items[i].cue;
}

static void add_warnings(wb_plan *plan) {
    wb_level *level = plan->level;
    level->warnings = WB_TAKE(&level->arena, wb_level_warning, plan->warnings.count);
    level->warning_count = plan->warnings.count;
    for (size_t i = 0; i < plan->warnings.count; i++)
        level->warnings[i] = plan->warnings.items[i];
}

static void add_sections(wb_plan *plan) {
    wb_level *level = plan->level;
    level->section_count = plan->heard->sections.count;
    level->sections = WB_TAKE(&level->arena, wb_level_section, level->section_count);
    for (size_t i = 0; i < level->section_count; i++) {
        const wb_section *section = &plan->heard->sections.items[i];
        level->sections[i] = (wb_level_section){
            .start = section->start,
            .end = section->end,
            .intensity = section->intensity,
            .label = wb_plan_keep(plan, section->label),
            .role = section->has_role ? wb_section_role_names[section->role] : NULL,
        };
    }
}

static wb_series drum_hits(const wb_analysis *analysis, int drum, wb_arena *arena) {
    double *times = WB_TAKE(arena, double, analysis->onsets.count);
    size_t count = 0;
    WB_EACH (onset, &analysis->onsets) {
        if (!onset->drums[drum])
            continue;
        times[count] = wb_round_spawn(onset->time);
        count++;
    }
    return (wb_series){.values = times, .count = count};
}

static wb_series copy_series(const wb_doubles *values, double rate, wb_arena *arena) {
    double *copy = WB_TAKE(arena, double, values->count);
    for (size_t i = 0; i < values->count; i++)
        copy[i] = values->items[i];
    return (wb_series){.values = copy, .count = values->count, .rate = rate};
}

void wb_assemble_level(wb_plan *plan) {
    const wb_analysis *analysis = plan->heard;
    wb_level *level = plan->level;
    add_header(plan);
    add_cues(plan);
    add_regions(plan);
    add_warnings(plan);
    add_sections(plan);
    level->grid = plan->grid;
    for (int drum = 0; drum < WB_DRUM_KINDS; drum++)
        level->hits[drum] = drum_hits(analysis, drum, &level->arena);
    for (int band = 0; band < WB_BAND_KINDS; band++)
        level->envelopes[band] = copy_series(&analysis->envelopes[band], WB_ENVELOPE_RATE, &level->arena);
    level->envelopes[WB_ENVELOPE_INTENSITY] =
        copy_series(&analysis->intensity, WB_INTENSITY_RATE, &level->arena);
    if (!wb_level_summarise(level))
        wb_host_out_of_memory();
}
