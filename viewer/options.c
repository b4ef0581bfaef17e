#include "viewer/options.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "viewer/games/list.h"
#include "viewer/look/built_in.h"

/* In pixels. */
enum { DEFAULT_WIDTH = 1280, DEFAULT_HEIGHT = 720, SMALLEST_SIDE = 16, LARGEST_SIDE = 8192 };

enum { QUALITY_HIGH, QUALITY_LOW };
static const char *const quality_names[] = {"high", "low", NULL};

static const struct {
    const char *name;
    int width, height;
} named_sizes[] = {{"16:9", 1920, 1080}, {"9:16", 1080, 1920}, {"1:1", 1080, 1080}, {"square", 1080, 1080}};

static bool is_allowed_side(long pixels) {
    return pixels >= SMALLEST_SIDE && pixels <= LARGEST_SIDE;
}

/* Reads "1920x1080", or the name of a shape. */
static bool parse_size(const char *text, wb_draw_options *draw) {
    for (size_t i = 0; i < WB_COUNT(named_sizes); i++) {
        if (strcasecmp(text, named_sizes[i].name) == 0) {
            draw->width = named_sizes[i].width;
            draw->height = named_sizes[i].height;
            return true;
        }
    }
    char *end;
    long width = strtol(text, &end, 10);
    if (*end != 'x' && *end != 'X')
        return false;
    long height = strtol(end + 1, &end, 10);
    if (*end != '\0' || !is_allowed_side(width) || !is_allowed_side(height))
        return false;
    draw->width = (int)width;
    draw->height = (int)height;
    return true;
}

wb_draw_options wb_read_draw_options(wb_arguments *arguments) {
    wb_draw_options draw = {.width = DEFAULT_WIDTH, .height = DEFAULT_HEIGHT};
    const char *size = wb_argument(arguments, "size");
    if (size && !parse_size(size, &draw))
        wb_arguments_fail(
            arguments, "--size must be 16:9, 9:16, 1:1, square, or like 1920x1080, with sides from %d to %d",
            SMALLEST_SIDE, LARGEST_SIDE);
    draw.calm = wb_argument(arguments, "calm") != NULL;
    draw.is_colour_blind = wb_argument(arguments, "colour-blind") != NULL;
    draw.view = (wb_view)wb_choice_argument(arguments, "view", wb_view_names, WB_VIEW_TUNNEL);
    draw.low_quality = wb_choice_argument(arguments, "quality", quality_names, QUALITY_HIGH) == QUALITY_LOW;
    draw.caption =
        (wb_caption_mode)wb_choice_argument(arguments, "caption", wb_caption_mode_names, WB_CAPTION_ALWAYS);
    draw.scroll_speed =
        (int)wb_whole_argument(arguments, "scroll", WB_SLOWEST_SCROLL, WB_FASTEST_SCROLL, WB_USUAL_SCROLL);
    return draw;
}

wb_viewer_options wb_read_viewer_options(wb_arguments *arguments) {
    wb_viewer_options options = {0};
    options.content.flags = wb_request_from(arguments);
    options.content.source = arguments->operands.count > 0 ? arguments->operands.items[0] : NULL;
    options.content.level_path = wb_argument(arguments, "level");
    options.content.credits.title = wb_argument(arguments, "title");
    options.content.credits.artist = wb_argument(arguments, "artist");
    options.content.credits.cover_path = wb_argument(arguments, "cover");
    options.draw = wb_read_draw_options(arguments);
    options.from = wb_time_argument(arguments, "from");
    options.to = wb_time_argument(arguments, "to");
    options.look = wb_argument(arguments, "look");
    options.replay_path = wb_argument(arguments, "replay");
    options.record_path = wb_argument(arguments, "record");
    options.inspector_port = (int)wb_whole_argument(arguments, "inspect", 0, UINT16_MAX, WB_NOT_GIVEN);
    return options;
}

void wb_merge_settings(const wb_arguments *arguments, wb_user_settings *settings, wb_draw_options *draw) {
    if (draw->calm)
        settings->values[WB_SETTING_CALM] = true;
    if (draw->is_colour_blind)
        settings->values[WB_SETTING_COLOUR_BLIND] = true;
    if (wb_argument(arguments, "quality"))
        settings->values[WB_SETTING_LOW_QUALITY] = draw->low_quality;
    if (wb_argument(arguments, "scroll"))
        settings->values[WB_SETTING_SCROLL_SPEED] = draw->scroll_speed;
    if (wb_argument(arguments, "size"))
        settings->values[WB_SETTING_FULL_SCREEN] = false;
    wb_draw_by_settings(settings, draw);
}

void wb_draw_by_settings(const wb_user_settings *settings, wb_draw_options *draw) {
    draw->calm = settings->values[WB_SETTING_CALM];
    draw->is_colour_blind = settings->values[WB_SETTING_COLOUR_BLIND];
    draw->low_quality = settings->values[WB_SETTING_LOW_QUALITY];
    draw->scroll_speed = settings->values[WB_SETTING_SCROLL_SPEED];
}

bool wb_load_viewer_reference(const wb_arguments *arguments, wb_viewer_options *options) {
    const char *path = wb_argument(arguments, "reference");
    if (!path)
        return true;
    options->content.reference = &options->reference;
    return wb_load_reference(path, &options->content.flags, &options->reference, arguments->error);
}

const char *wb_chosen_look(const wb_viewer_options *options, const wb_content *content) {
    if (options->look)
        return options->look;
    return content->look ? content->look : WB_USUAL_LOOK;
}

double wb_seconds_in(const wb_content *content, wb_when when, double fallback) {
    if (!when.unit)
        return fallback;
    if (when.unit == WB_SECONDS)
        return when.value;
    return wb_level_seconds(content->level, (wb_position){.bar = when.bar, .beat = when.value});
}

bool wb_open_game(const wb_viewer_options *options, const wb_content *content, wb_playthrough *game,
                  wb_error *error) {
    wb_playthrough_open(game, wb_viewer_game_of(content->level), content);
    if (options->record_path && !wb_playthrough_check_replays(game, error))
        return false;
    return !options->replay_path || wb_playthrough_load_playback(game, options->replay_path, error);
}

void wb_warn_of_times(const wb_arguments *arguments, const wb_content *content) {
    const wb_level *level = content->level;
    wb_grid grid = {.beats = wb_level_beat_number(level, 0), .meter = wb_level_about(level)->meter};
    while (wb_level_beat_number(level, grid.count))
        grid.count++;
    wb_warn_of_clock_times(arguments, &grid);
}

void wb_warn_of_other_track(const wb_viewer_options *options, const wb_content *content) {
    const wb_content_request *request = &options->content;
    const char *level_track_id = wb_level_about(content->level)->track_id;
    bool is_same_track = strcmp(level_track_id, content->song->id) == 0;
    if (request->level_path && !is_same_track)
        fprintf(stderr,
                "warpbeat: warning: %s was made from another file than %s, so it may not match the music\n",
                request->level_path, request->source);
}
