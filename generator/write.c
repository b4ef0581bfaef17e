#include "generator/write.h"

#include "base/json_write.h"
#include "base/numbers.h"
#include "base/version.h"

/* Adds properties with each curve read at a time. Prototypes keep their plain ones to themselves. */
static void add_properties(wb_plan *plan, json_t *properties, wb_curve_input at, bool plain_ones,
                           json_t **result) {
    wb_json_reader reader = {.error = &(wb_error){0}};
    wb_json root = wb_json_root(properties, &reader);
    const char *key;
    json_t *value;
    json_object_foreach (properties, key, value) {
        bool curved = wb_is_curve_property(value);
        if (!curved && !plain_ones)
            continue;
        wb_arena arena = {0};
        wb_curve curve = curved ? wb_read_curve(&root, key, -1e12, 1e12, &arena) : (wb_curve){0};
        *result = *result ? *result : json_object();
        at.intensity = wb_analysis_intensity(plan->analysis, at.time);
        json_object_set_new(
            *result, key, curved ? json_real(wb_round(wb_curve_at(&curve, at, 0), 1e4)) : json_incref(value));
        wb_arena_free(&arena);
    }
}

static json_t *prototype_properties(const wb_plan *plan, const wb_prototype *prototype) {
    return json_object_get(
        json_object_get(json_object_get(plan->recipe->json, "prototypes"), prototype->name), "properties");
}

static void set_if(json_t *object, const char *key, json_t *value) {
    if (value)
        json_object_set_new_nocheck(object, key, value);
}

static json_t *cause_json(const wb_planned *planned) {
    const wb_spawn *spawn = &planned->spawn;
    json_t *cause = wb_json_pack("{ss ss sf ss*}", "rule", spawn->rule, "source", spawn->source, "strength",
                                 spawn->strength, "formation", planned->formation);
    set_if(cause, "frequency", planned->frequency > 0 ? json_real(planned->frequency) : NULL);
    set_if(cause, "note", planned->note >= 0 ? json_integer(planned->note) : NULL);
    json_object_update(cause, planned->cause);
    return cause;
}

static json_t *spawn_json(wb_plan *plan, const wb_planned *planned) {
    const wb_spawn *spawn = &planned->spawn;
    json_t *json =
        wb_json_pack("{ss sf sf sf sf ss}", "id", spawn->id, "time", spawn->time, "appear", spawn->appear,
                     "leave", spawn->leave, "x", spawn->x, "prototype", spawn->prototype->name);
    bool aimed = !spawn->path && (spawn->from.x != spawn->x || spawn->from.y != plan->recipe->depth);
    set_if(json, "path", spawn->path ? json_string(spawn->path->name) : NULL);
    set_if(json, "mirror", spawn->mirror ? json_true() : NULL);
    set_if(json, "crosses", spawn->crosses ? NULL : json_false());
    set_if(json, "from", aimed ? wb_json_pack("[ff]", spawn->from.x, spawn->from.y) : NULL);
    set_if(json, "parent", planned->parent ? json_string(planned->parent) : NULL);
    set_if(json, "duration", spawn->duration > 0 ? json_real(fmin(spawn->duration, WB_LATEST)) : NULL);
    set_if(json, "placed", planned->by_hand ? json_true() : NULL);
    json_t *properties = NULL;
    add_properties(plan, prototype_properties(plan, spawn->prototype),
                   (wb_curve_input){&plan->scopes.items->origin, spawn->time, 0}, false, &properties);
    add_properties(plan, planned->properties, (wb_curve_input){planned->origin, spawn->time, 0}, true,
                   &properties);
    set_if(json, "properties", properties);
    set_if(json, "cause", cause_json(planned));
    return json;
}

static json_t *prototypes_json(const wb_plan *plan) {
    json_t *table = json_object(), *value;
    for (const wb_prototype *prototype = plan->recipe->prototypes;
         prototype < plan->recipe->prototypes + plan->recipe->prototype_count; prototype++) {
        json_t *json =
            wb_json_pack("{ss sf si si}", "role", wb_role_names[prototype->role], "radius", prototype->radius,
                         "score", prototype->score, "health", prototype->health);
        json_t *given = prototype_properties(plan, prototype), *plain = given ? json_object() : NULL;
        const char *key;
        json_object_foreach (given, key, value)
            if (!wb_is_curve_property(value))
                json_object_set(plain, key, value);
        set_if(json, "properties", plain);
        json_object_set_new(table, prototype->name, json);
    }
    return table;
}

static json_t *cues_json(wb_plan *plan) {
    json_t *cues = json_array();
    WB_EACH (planned, &plan->cues) {
        json_t *json = wb_json_pack("{ss sf}", "name", planned->cue->name, "time", planned->time),
               *properties = NULL;
        double duration =
            wb_round(wb_length_seconds(planned->cue->duration, &plan->grid, planned->time), WB_SPAWN_STEPS);
        set_if(json, "duration", duration > 0 ? json_real(fmin(duration, WB_LATEST)) : NULL);
        add_properties(plan, planned->cue->properties, (wb_curve_input){planned->origin, planned->time, 0},
                       true, &properties);
        set_if(json, "properties", properties);
        json_array_append_new(cues, json);
    }
    return cues;
}

static int compare_scopes(const void *a, const void *b) {
    const wb_scope *first = *(const wb_scope *const *)a, *second = *(const wb_scope *const *)b;
    return first->start != second->start ? WB_COMPARE(first->start, second->start)
                                         : WB_COMPARE(first, second);
}

static json_t *regions_json(const wb_plan *plan) {
    WB_LIST(const wb_scope *) order = {0};
    for (size_t i = 1; i < plan->scopes.count; i++)
        WB_PUSH(&order, &plan->scopes.items[i]);
    wb_sort((void *)order.items, order.count, sizeof(void *), compare_scopes);
    json_t *regions = json_array();
    WB_EACH (scope, &order)
        json_array_append_new(regions, wb_json_pack("{ss sf sf}", "name", (*scope)->region->name, "start",
                                                    (*scope)->start, "end", (*scope)->end));
    free((void *)order.items);
    return regions;
}

static void add_music(const wb_plan *plan, json_t *level) {
    const wb_analysis *analysis = plan->analysis;
    json_t *beats = json_array(), *sections = json_array(), *drums = json_object(),
           *envelopes = wb_json_pack("{si}", "rate", WB_ENVELOPE_RATE);
    WB_EACH (beat, &analysis->beats)
        json_array_append_new(
            beats, wb_json_pack("{sf si si}", "time", beat->time, "bar", beat->bar, "beat", beat->beat));
    WB_EACH (section, &analysis->sections)
        json_array_append_new(sections,
                              wb_json_pack("{sf sf ss sf}", "start", section->start, "end", section->end,
                                           "label", section->label, "intensity", section->intensity));
    for (int kind = 0; kind < WB_DRUM_KINDS; kind++) {
        json_t *hits = json_array();
        WB_EACH (onset, &analysis->onsets)
            if (onset->drums[kind])
                json_array_append_new(hits, json_real(wb_round(onset->time, WB_SPAWN_STEPS)));
        set_if(drums, wb_drum_names[kind], hits);
    }
    for (int band = 0; band < WB_BAND_KINDS; band++)
        set_if(envelopes, wb_band_names[band],
               wb_json_numbers(analysis->envelopes[band].items, analysis->envelopes[band].count));
    set_if(level, "tempo", wb_json_pack("{sf si}", "bpm", analysis->tempo.bpm, "meter", plan->grid.meter));
    set_if(level, "sections", sections);
    set_if(level, "beats", beats);
    set_if(level, "drums", drums);
    set_if(level, "intensity",
           wb_json_pack("{si so}", "rate", WB_INTENSITY_RATE, "values",
                        wb_json_numbers(analysis->intensity.items, analysis->intensity.count)));
    set_if(level, "envelopes", envelopes);
}

static int compare_appearances(const void *a, const void *b) {
    const wb_planned *first = a, *second = b;
    return first->spawn.appear != second->spawn.appear ? WB_COMPARE(first->spawn.appear, second->spawn.appear)
                                                       : WB_COMPARE(first->order, second->order);
}

json_t *wb_write_level(wb_plan *plan, const char *recipe_hash) {
    const wb_recipe *recipe = plan->recipe;
    const wb_track *track = &plan->analysis->track;
    json_t *spawns = json_array(), *paths = json_object(), *route = json_array(), *warnings = json_array();
    bool *flown = WB_TAKE(&plan->arena, bool, recipe->path_count);
    WB_SORT(&plan->spawns, compare_appearances);
    WB_EACH (planned, &plan->spawns) {
        json_array_append_new(spawns, spawn_json(plan, planned));
        if (planned->spawn.path)
            flown[wb_word_index(planned->spawn.path->name, recipe->path_names)] = true;
    }
    for (size_t i = 1; i < recipe->path_count; i++)
        if (flown[i])
            json_object_set(paths, recipe->path_names[i], plan->paths[i].laid.json);
    WB_EACH (point, &plan->route)
        json_array_append_new(route, wb_json_pack("[ff]", point->time, point->x));
    WB_EACH (warning, &plan->warnings)
        json_array_append_new(warnings, wb_json_pack("{so* so}", "time",
                                                     warning->time >= 0 ? json_real(warning->time) : NULL,
                                                     "message", wb_json_clean_string(warning->message)));
    json_t *level = wb_json_pack(
        "{ss si s{ss ss} s{ss ss sf} ss sI so sf s{sf sf sf} so so so so so so}", "format", WB_LEVEL_FORMAT,
        "version", WB_LEVEL_VERSION, "generator", "version", WB_VERSION, "recipe", recipe_hash, "track", "id",
        track->id, "title", track->title, "duration", track->duration, "difficulty",
        wb_difficulty_names[recipe->inputs.difficulty], "seed", (json_int_t)plan->seed, "warnings", warnings,
        "depth", recipe->depth, "ship", "radius", recipe->ship.radius, "max_speed", recipe->ship.max_speed,
        "acceleration", recipe->ship.acceleration, "prototypes", prototypes_json(plan), "paths", paths,
        "spawns", spawns, "cues", cues_json(plan), "regions", regions_json(plan), "route", route);
    add_music(plan, level);
    return level;
}
