#include "generator/level_json.h"

#include "generator/game_list.h"

static void write_track(const wb_level_info *info, wb_json_writer *writer) {
    wb_json_open_object(writer, "track");
    wb_json_put_text(writer, "id", info->track_id);
    wb_json_put_text(writer, "title", info->title);
    wb_json_put_number(writer, "duration", info->duration);
    if (*info->artist)
        wb_json_put_text(writer, "artist", info->artist);
    if (info->loop_end > 0) {
        wb_json_open_object(writer, "loop_points");
        wb_json_put_number(writer, "start", info->loop_start);
        wb_json_put_number(writer, "end", info->loop_end);
        wb_json_close_object(writer);
    }
    wb_json_close_object(writer);
}

static void write_header(const wb_level *level, wb_json_writer *writer) {
    wb_json_put_text(writer, "format", WB_LEVEL_FORMAT);
    bool is_for_ship = wb_level_is_for(level, WB_SHIP_GAME);
    bool is_plain = is_for_ship && !level->info.loops;
    wb_json_put_whole(writer, "version", is_plain ? WB_PLAIN_LEVEL_VERSION : WB_LEVEL_VERSION);
    if (!is_for_ship)
        wb_json_put_text(writer, "game", level->info.game);
    if (level->info.loops)
        wb_json_put_flag(writer, "loop", true);

    wb_json_open_object(writer, "generator");
    if (level->generator_version)
        wb_json_put_text(writer, "version", level->generator_version);
    if (level->recipe_hash)
        wb_json_put_text(writer, "recipe", level->recipe_hash);
    wb_json_close_object(writer);

    write_track(&level->info, writer);
    wb_json_put_text(writer, "difficulty", level->info.difficulty);
    wb_json_put_whole(writer, "seed", level->info.seed);
    if (level->info.look)
        wb_json_put_text(writer, "look", level->info.look);
}

static void write_warnings(const wb_level *level, wb_json_writer *writer) {
    wb_json_open_array(writer, "warnings");
    for (size_t i = 0; i < level->warning_count; i++) {
        const wb_level_warning *warning = &level->warnings[i];
        wb_json_open_object(writer, NULL);
        if (warning->time >= 0)
            wb_json_put_number(writer, "time", warning->time);
        wb_json_put_text(writer, "message", warning->message);
        wb_json_close_object(writer);
    }
    wb_json_close_array(writer);
}

static void write_cues(const wb_level *level, wb_json_writer *writer) {
    wb_json_open_array(writer, "cues");
    for (size_t i = 0; i < level->cue_count; i++) {
        const wb_cue *cue = &level->cues[i];
        wb_json_open_object(writer, NULL);
        wb_json_put_text(writer, "name", cue->name);
        wb_json_put_number(writer, "time", cue->time);
        if (cue->duration > 0)
            wb_json_put_number(writer, "duration", cue->duration);
        if (cue->properties != wb_no_properties)
            wb_json_put_verbatim(writer, "properties", cue->properties);
        wb_json_close_object(writer);
    }
    wb_json_close_array(writer);
}

static void write_regions(const wb_level *level, wb_json_writer *writer) {
    wb_json_open_array(writer, "regions");
    for (size_t i = 0; i < level->region_count; i++) {
        const wb_level_region *region = &level->regions[i];
        wb_json_open_object(writer, NULL);
        wb_json_put_text(writer, "name", region->name);
        wb_json_put_number(writer, "start", region->start);
        wb_json_put_number(writer, "end", region->end);
        wb_json_close_object(writer);
    }
    wb_json_close_array(writer);
}

static void write_sections(const wb_level *level, wb_json_writer *writer) {
    wb_json_open_array(writer, "sections");
    for (size_t i = 0; i < level->section_count; i++) {
        const wb_level_section *section = &level->sections[i];
        wb_json_open_object(writer, NULL);
        wb_json_put_number(writer, "start", section->start);
        wb_json_put_number(writer, "end", section->end);
        wb_json_put_text(writer, "label", section->label);
        wb_json_put_number(writer, "intensity", section->intensity);
        if (section->role)
            wb_json_put_text(writer, "role", section->role);
        wb_json_close_object(writer);
    }
    wb_json_close_array(writer);
}

static void write_beats(const wb_level *level, wb_json_writer *writer) {
    wb_json_open_array(writer, "beats");
    for (size_t i = 0; i < level->grid.count; i++) {
        const wb_level_beat *beat = &level->grid.beats[i];
        wb_json_open_object(writer, NULL);
        wb_json_put_number(writer, "time", beat->time);
        wb_json_put_whole(writer, "bar", beat->bar);
        wb_json_put_whole(writer, "beat", beat->beat);
        wb_json_close_object(writer);
    }
    wb_json_close_array(writer);
}

static void write_series(const wb_series *series, wb_json_writer *writer, const char *key) {
    wb_json_put_numbers(writer, key, series->values, series->count);
}

static void write_rate(const wb_series *series, wb_json_writer *writer) {
    if (series->rate == floor(series->rate))
        wb_json_put_whole(writer, "rate", (long long)series->rate);
    else
        wb_json_put_number(writer, "rate", series->rate);
}

static void write_music(const wb_level *level, wb_json_writer *writer) {
    wb_json_open_object(writer, "tempo");
    wb_json_put_number(writer, "bpm", level->info.bpm);
    wb_json_put_whole(writer, "meter", level->grid.meter);
    if (level->info.compound)
        wb_json_put_flag(writer, "compound", true);
    wb_json_close_object(writer);

    write_sections(level, writer);
    write_beats(level, writer);

    wb_json_open_object(writer, "drums");
    for (int drum = 0; drum < WB_HIT_KINDS; drum++)
        write_series(&level->hits[drum], writer, wb_hit_names[drum]);
    wb_json_close_object(writer);

    wb_json_open_object(writer, "intensity");
    write_rate(&level->envelopes[WB_ENVELOPE_INTENSITY], writer);
    write_series(&level->envelopes[WB_ENVELOPE_INTENSITY], writer, "values");
    wb_json_close_object(writer);

    wb_json_open_object(writer, "envelopes");
    write_rate(&level->envelopes[WB_ENVELOPE_LOW], writer);
    for (int band = 0; wb_envelope_band_names[band]; band++)
        write_series(&level->envelopes[band], writer, wb_envelope_band_names[band]);
    wb_json_close_object(writer);
}

void wb_write_level(const wb_level *level, const wb_game *game, wb_json_writer *writer, const char *key) {
    wb_json_open_object(writer, key);
    write_header(level, writer);
    write_warnings(level, writer);
    game->write_spawns(level, writer);
    write_cues(level, writer);
    write_regions(level, writer);
    if (game->write_proof)
        game->write_proof(level, writer);
    write_music(level, writer);
    wb_json_close_object(writer);
}

void wb_write_level_file(const wb_level *level, wb_buffer *text) {
    wb_json_writer writer = wb_json_file_writer(text);
    wb_write_level(level, wb_game_of_level(level), &writer, NULL);
}
