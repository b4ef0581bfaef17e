#include "generator/recipe/when.h"

#include <stdio.h>

#include "base/memory.h"
#include "base/numbers.h"
#include "base/text.h"

/* A double holds this many digits exactly, near enough. */
enum { LONGEST_DECIMAL = 16 };

/* So that a time on a bar line is not put in the bar before by rounding. */
#define BEAT_TOLERANCE 1e-6
#define MILLISECONDS 1e3
#define MICROSECONDS 1e6
#define FINEST_BEAT_STEPS 1e5

wb_origin wb_track_origin(const wb_grid *grid) {
    return (wb_origin){.grid = grid, .bar = 1};
}

wb_origin wb_origin_at(const wb_grid *grid, double seconds) {
    double beats = wb_grid_beats(grid, seconds);
    int bar = wb_grid_position(grid, beats + BEAT_TOLERANCE).bar;
    return (wb_origin){
        .grid = grid, .seconds = seconds, .bar = bar, .into_bar = beats - wb_grid_bar_start(grid, bar)};
}

wb_origin wb_region_origin(const wb_grid *grid, double start) {
    return start == 0 ? wb_track_origin(grid) : wb_origin_at(grid, start);
}

/* Digits with an optional fraction, whatever the locale. Returns what follows them, or NULL. */
static const char *parse_decimal(const char *text, double *value) {
    double digits = 0;
    double scale = 1;
    bool in_fraction = false;
    size_t length = 0;
    for (;; length++) {
        char character = text[length];
        if (character >= '0' && character <= '9' && length < LONGEST_DECIMAL) {
            digits = 10 * digits + (character - '0');
            scale *= in_fraction ? 10 : 1;
        } else if (character == '.' && !in_fraction && length > 0) {
            in_fraction = true;
        } else {
            break;
        }
    }
    *value = digits / scale;
    if (length == 0 || text[length - 1] == '.' || *value > WB_LARGEST_TIME_COUNT)
        return NULL;
    return text + length;
}

/* "1m30s", "1m30.5s", "2m" or "90s". People often leave out the last letter after minutes. */
static bool parse_clock_time(const char *text, wb_when *when) {
    double minutes = 0;
    double seconds = 0;
    const char *rest = parse_decimal(text, &minutes);
    if (!rest)
        return false;
    if (*rest == 's') {
        seconds = minutes;
        minutes = 0;
    } else if (*rest == 'm') {
        rest = rest[1] ? parse_decimal(rest + 1, &seconds) : "";
    } else {
        return false;
    }
    *when = (wb_when){.unit = WB_SECONDS, .value = 60 * minutes + seconds};
    return rest && (!*rest || !strcmp(rest, "s")) && when->value <= WB_LARGEST_TIME_COUNT;
}

bool wb_parse_when(const char *text, wb_when *when) {
    if (parse_clock_time(text, when))
        return true;
    double first;
    const char *separator = parse_decimal(text, &first);
    if (!separator || (*separator != ':' && *separator != '/'))
        return false;
    double second;
    const char *end = parse_decimal(separator + 1, &second);
    if (!end || *end || second < 1)
        return false;
    if (*separator == '/') {
        *when = (wb_when){.unit = WB_BEATS, .value = first / second};
        return true;
    }
    *when = (wb_when){.unit = WB_BAR_BEAT, .value = second, .bar = (int)first};
    return first == floor(first);
}

wb_when wb_read_when(const wb_json *owner, const char *key) {
    wb_json json = wb_json_member(owner, key);
    wb_when when = {.unit = WB_UNSET};
    if (!json.value)
        return when;
    if (json_is_number(json.value))
        return (wb_when){.unit = WB_SECONDS, .value = wb_json_number(&json, NULL, 0, WB_LARGEST_TIME_COUNT)};
    if (!json_is_string(json.value) || !wb_parse_when(json_string_value(json.value), &when))
        wb_json_fail(&json,
                     "must be a time: seconds as 12.5, minutes and seconds as \"1m30s\", beats as \"1/2\" or "
                     "\"4/1\", or bar and beat as \"33:1\" (beats count from 1)");
    return when;
}

double wb_when_seconds(wb_when when, const wb_origin *origin) {
    if (when.unit == WB_UNSET || when.unit == WB_SECONDS)
        return origin->seconds + when.value;
    double beats;
    if (when.unit == WB_BEATS)
        beats = wb_grid_bar_start(origin->grid, origin->bar) + when.value;
    else
        beats = wb_grid_bar_start(origin->grid, origin->bar + when.bar - 1) + when.value - 1;
    return wb_grid_seconds(origin->grid, beats + origin->into_bar);
}

char *wb_doubt_about_time(const char *text, const wb_origin *origin) {
    wb_when when;
    if (!text || !wb_parse_when(text, &when) || when.unit != WB_BAR_BEAT)
        return NULL;
    const wb_grid *grid = origin->grid;
    int bar = origin->bar + when.bar - 1;
    double bar_beats = wb_grid_bar_start(grid, bar + 1) - wb_grid_bar_start(grid, bar);
    bool is_past_the_bar = when.value >= fmax(bar_beats, grid->meter) + 1;
    bool is_padded_like_a_clock = strchr(text, ':')[1] == '0';
    if (!is_past_the_bar && !is_padded_like_a_clock)
        return NULL;
    return wb_format(
        "\"%s\" is read as beat %g of bar %d, which is %.1f s. For minutes and seconds, write \"%dm%gs\".",
        text, when.value, when.bar, wb_when_seconds(when, origin) - origin->seconds, when.bar, when.value);
}

double wb_length_seconds(wb_when length, const wb_grid *grid, double start) {
    if (length.unit != WB_BEATS)
        return length.value;
    return wb_grid_seconds(grid, wb_grid_beats(grid, start) + length.value) - start;
}

/* NULL if no bar and beat gives this millisecond. */
static json_t *write_bar_and_beat(double seconds, const wb_origin *origin) {
    static const double steps_to_a_beat[] = {1, 4, 1e3, 1e4, FINEST_BEAT_STEPS};
    double beats = wb_grid_beats(origin->grid, seconds) - origin->into_bar;
    for (size_t i = 0; i < WB_COUNT(steps_to_a_beat); i++) {
        wb_position position = wb_grid_position(origin->grid, wb_round(beats, steps_to_a_beat[i]));
        char text[WB_POSITION_SIZE];
        snprintf(text, sizeof text, "%d:%.10g", position.bar - origin->bar + 1,
                 wb_round(position.beat, FINEST_BEAT_STEPS));
        wb_when when;
        if (!wb_parse_when(text, &when))
            continue;
        if (wb_round(wb_when_seconds(when, origin), MILLISECONDS) == wb_round(seconds, MILLISECONDS))
            return wb_must(json_string(text));
    }
    return NULL;
}

json_t *wb_write_when(double seconds, const wb_origin *origin, bool as_bar_beat) {
    json_t *written = as_bar_beat ? write_bar_and_beat(seconds, origin) : NULL;
    if (written)
        return written;
    return wb_must(json_real(wb_round(fmax(seconds - origin->seconds, 0), MICROSECONDS)));
}
