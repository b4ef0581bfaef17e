/* A level's JSON becomes its model. The file may be hostile, so every count and number is bounded. */
#include <math.h>
#include <stdio.h>

#include "level/loader.h"

enum { MOST_RECORDS = 2000000, LONGEST_METER = 64, USUAL_METER = 4 };

#define HIGHEST_BPM 1e4
#define LOWEST_SERIES_RATE 1e-3
#define HIGHEST_SERIES_RATE 1e4
#define LARGEST_SEED 0x1p53 /* every JSON reader holds whole numbers up to here exactly */

/* Positions between two beats or waypoints are found by dividing by the time between them. */
#define LEAST_BEAT_SECONDS 1e-5
#define LEAST_WAYPOINT_SECONDS 1e-6

/* Fills a record and returns its time, or 0 if records of its kind have no order. */
typedef double record_reader(wb_level *level, const wb_json *json, void *record);

typedef struct {
    record_reader *read;
    size_t size;
    double least_gap; /* seconds from one record to the next */
} record_kind;

/* Reads the member `key`, a list of records in order of time. */
static void *read_records(wb_level *level, const wb_json *owner, const char *key, record_kind kind,
                          size_t *count) {
    wb_json list = wb_json_member(owner, key);
    *count = wb_json_length(&list, MOST_RECORDS);
    char *records = wb_loader_take(level, &list, count, kind.size);
    double previous = -INFINITY;
    for (size_t i = 0; i < *count && !list.reader->failed; i++) {
        wb_json item = wb_json_item(&list, i);
        double time = kind.read(level, &item, records + i * kind.size);
        if (time - previous < kind.least_gap)
            wb_json_fail(&item, "must be later than the one before it");
        previous = time;
    }
    return records;
}

static double read_time(const wb_json *json, const char *key) {
    return wb_json_number(json, key, -WB_LATEST, WB_LATEST);
}

static double read_waypoint(wb_level *level, const wb_json *json, void *record) {
    (void)level;
    wb_waypoint *point = record;
    wb_json time = wb_json_item(json, 0);
    wb_json x = wb_json_item(json, 1);
    point->time = read_time(&time, NULL);
    point->x = wb_json_number(&x, NULL, -WB_FARTHEST, WB_FARTHEST);
    return point->time;
}

static double read_beat(wb_level *level, const wb_json *json, void *record) {
    (void)level;
    wb_level_beat *beat = record;
    int previous_bar = json->index ? beat[-1].bar : 0;
    beat->bar = (int)wb_json_whole(json, "bar", previous_bar, MOST_RECORDS);
    beat->beat = (int)wb_json_whole(json, "beat", 1, MOST_RECORDS);
    beat->time = read_time(json, "time");
    return beat->time;
}

static double read_cue(wb_level *level, const wb_json *json, void *record) {
    wb_cue *cue = record;
    cue->name = wb_loader_keep(level, json, wb_json_text(json, "name"));
    cue->duration = wb_json_number_or(json, "duration", 0, WB_LATEST, 0);
    cue->properties = wb_loader_properties(level, json);
    cue->time = read_time(json, "time");
    return cue->time;
}

static double read_section(wb_level *level, const wb_json *json, void *record) {
    wb_level_section *section = record;
    section->label = wb_loader_keep(level, json, wb_json_text(json, "label"));
    section->role = wb_loader_keep_if_text(level, json, "role");
    section->intensity = wb_json_number(json, "intensity", 0, 1);
    section->end = read_time(json, "end");
    section->start = read_time(json, "start");
    return section->start;
}

static double read_region(wb_level *level, const wb_json *json, void *record) {
    wb_level_region *region = record;
    region->name = wb_loader_keep(level, json, wb_json_text(json, "name"));
    region->end = read_time(json, "end");
    region->start = read_time(json, "start");
    return region->start;
}

static double read_warning(wb_level *level, const wb_json *json, void *record) {
    wb_level_warning *warning = record;
    warning->message = wb_loader_keep(level, json, wb_json_text(json, "message"));
    warning->time = wb_json_number_or(json, "time", 0, WB_LATEST, WB_WHOLE_LEVEL);
    return 0;
}

static double read_hit(wb_level *level, const wb_json *json, void *record) {
    (void)level;
    double *time = record;
    *time = read_time(json, NULL);
    return *time;
}

static double read_share(wb_level *level, const wb_json *json, void *record) {
    (void)level;
    double *share = record;
    *share = wb_json_number(json, NULL, 0, 1);
    return 0;
}

static const record_kind waypoints = {read_waypoint, sizeof(wb_waypoint), LEAST_WAYPOINT_SECONDS};
static const record_kind beats = {read_beat, sizeof(wb_level_beat), LEAST_BEAT_SECONDS};
static const record_kind cues = {read_cue, sizeof(wb_cue), 0};
static const record_kind sections = {read_section, sizeof(wb_level_section), 0};
static const record_kind regions = {read_region, sizeof(wb_level_region), 0};
static const record_kind warnings = {read_warning, sizeof(wb_level_warning), 0};
static const record_kind hits = {read_hit, sizeof(double), 0};
static const record_kind shares = {read_share, sizeof(double), 0};

static void read_envelope(wb_level *level, const wb_json *owner, const char *key, wb_series *series) {
    series->rate = owner->value ? wb_json_number(owner, "rate", LOWEST_SERIES_RATE, HIGHEST_SERIES_RATE) : 1;
    series->values = read_records(level, owner, key, shares, &series->count);
}

static void read_music(wb_level *level, const wb_json *root) {
    wb_json tempo = wb_json_member(root, "tempo");
    level->info.bpm = wb_json_number_or(&tempo, "bpm", 0, HIGHEST_BPM, 0);
    level->info.compound = wb_json_flag_or(&tempo, "compound", false);
    level->grid.meter = (int)wb_json_whole_or(&tempo, "meter", 1, LONGEST_METER, USUAL_METER);
    level->grid.beats = read_records(level, root, "beats", beats, &level->grid.count);
    level->sections = read_records(level, root, "sections", sections, &level->section_count);

    wb_json drums = wb_json_member(root, "drums");
    for (int drum = 0; drum < WB_HIT_KINDS; drum++)
        level->hits[drum].values =
            read_records(level, &drums, wb_hit_names[drum], hits, &level->hits[drum].count);

    wb_json envelopes = wb_json_member(root, "envelopes");
    for (int band = 0; wb_envelope_band_names[band]; band++)
        read_envelope(level, &envelopes, wb_envelope_band_names[band], &level->envelopes[band]);
    wb_json intensity = wb_json_member(root, "intensity");
    read_envelope(level, &intensity, "values", &level->envelopes[WB_ENVELOPE_INTENSITY]);
}

static void read_header(wb_level *level, const wb_json *root) {
    wb_json generator = wb_json_member(root, "generator");
    level->generator_version = wb_loader_keep_if_text(level, &generator, "version");
    level->recipe_hash = wb_loader_keep_if_text(level, &generator, "recipe");

    wb_level_info *info = &level->info;
    wb_json track = wb_json_member(root, "track");
    info->track_id = wb_loader_keep(level, root, wb_json_text_or(&track, "id", ""));
    info->title = wb_loader_keep(level, root, wb_json_text_or(&track, "title", ""));
    info->duration = wb_json_number(&track, "duration", 0, WB_LATEST);
    info->game = WB_SHIP_GAME;
    /* Version 1 readers ignore these keys, so a file of that version may hold anything under them. */
    if (wb_json_number(root, "version", 1, WB_LEVEL_VERSION) > WB_PLAIN_LEVEL_VERSION) {
        static const char *const games[] = {WB_SHIP_GAME, WB_KEYS_GAME, WB_EVENTS_GAME, NULL};
        info->game = games[wb_json_choice_or(root, "game", games, 0)];
        info->loops = wb_json_flag_or(root, "loop", false);
    }
    if (info->loops && info->duration < WB_SHORTEST_LOOP)
        wb_json_fail(&track, "is too short to loop");
    info->artist = wb_loader_keep(level, root, wb_json_text_or(&track, "artist", ""));
    wb_json loop = wb_json_member(&track, "loop_points");
    if (wb_json_is_object(&loop)) {
        info->loop_start = wb_json_number(&loop, "start", 0, WB_LATEST);
        info->loop_end = wb_json_number(&loop, "end", info->loop_start, WB_LATEST);
    }
    info->difficulty = wb_loader_keep(level, root, wb_json_text_or(root, "difficulty", "normal"));
    info->seed = wb_json_whole_or(root, "seed", 0, LARGEST_SEED, 1);
    /* Earlier readers ignore this key, so whatever else it holds is ignored too. */
    const char *look = wb_loader_keep_if_text(level, root, "look");
    level->info.look = look && wb_is_look_name(look) ? look : NULL;
}

static void read_route(wb_level *level, const wb_json *root) {
    wb_json route = wb_json_member(root, "route");
    wb_json_require(&route);
    level->route.points = read_records(level, root, "route", waypoints, &level->route.count);
}

static void read_level(wb_level *level, const wb_json *root) {
    read_header(level, root);
    wb_load_spawns(level, root);
    if (wb_level_is_for(level, WB_SHIP_GAME))
        read_route(level, root);
    level->cues = read_records(level, root, "cues", cues, &level->cue_count);
    level->regions = read_records(level, root, "regions", regions, &level->region_count);
    level->warnings = read_records(level, root, "warnings", warnings, &level->warning_count);
    read_music(level, root);
    if (!root->reader->failed && !wb_level_summarise(level))
        wb_json_fail(root, "out of memory");
}

wb_level *wb_level_from_json(json_t *json, wb_error *error) {
    wb_json_reader reader = {.error = error};
    wb_json root = wb_json_root(json, &reader);
    wb_level *level = wb_level_create();
    if (!level)
        wb_json_fail(&root, "out of memory");
    else if (wb_json_check_format(&root, WB_LEVEL_FORMAT, WB_LEVEL_VERSION))
        read_level(level, &root);
    if (!reader.failed)
        return level;
    wb_level_free(level);
    return NULL;
}

wb_level *wb_level_load(const char *json, size_t length, char *message, size_t message_size) {
    wb_error error;
    json_t *parsed = wb_json_parse(json, length, &error);
    wb_level *level = parsed ? wb_level_from_json(parsed, &error) : NULL;
    json_decref(parsed);
    if (!level && message)
        snprintf(message, message_size, "%s", error.message);
    return level;
}
