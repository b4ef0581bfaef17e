/* Tags are typed by people and by many programs, so names and numbers are read loosely. */
#include "host/audio/decode/tags/tags.h"

#include <assert.h>
#include <ctype.h>
#include <stdint.h>
#include <strings.h>

#include "base/numbers.h"

#define STEPS_PER_BPM 1e3
/* A loop may end this far past the sound, and is cut to it. A lossy encoder can shorten a track by a frame.
 */
#define LOOP_OVERRUN_SECONDS 0.03
/* A shorter loop is a sampler's way to sustain one note, and no passage of music. It is a beat at 400 BPM. */
#define SHORTEST_LOOP_SECONDS 0.15

enum {
    NAME_SIZE = 32,  /* more than any name that we know */
    MOST_COLONS = 2, /* as in hours:minutes:seconds */
};

/* In capitals, and with only their letters and digits. ID3's names start with T, and RIFF's with I. */
static const char *const title_names[] = {"TITLE", "TIT2", "INAM", NULL};
static const char *const artist_names[] = {"ARTIST", "TPE1", "IART", NULL};
static const char *const picture_names[] = {"METADATABLOCKPICTURE", "COVERARTFRONT", NULL};
static const char *const bpm_names[] = {
    "BPM", "TEMPO", "TBPM", "IBPM", "FBPM", "TMPO", "BEATSPERMINUTE", "WMBEATSPERMINUTE", NULL,
};

/* So "loop_start" and "Loop-Start" are both LOOPSTART. */
static void simplify_name(wb_bytes name, char simple[NAME_SIZE]) {
    size_t length = 0;
    for (size_t i = 0; i < name.count && length + 1 < NAME_SIZE; i++) {
        unsigned char letter = (unsigned char)name.items[i];
        if (isalnum(letter)) {
            simple[length] = (char)toupper(letter);
            length++;
        }
    }
    simple[length] = '\0';
}

static bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

/* Reads digits with a decimal point or comma, and returns what follows them; or NULL if there are none.
 * strtod would heed the locale, and take signs, exponents and "nan". */
static const char *read_decimal(const char *text, double *number) {
    if (!is_digit(*text))
        return NULL;
    *number = 0;
    for (; is_digit(*text); text++)
        *number = *number * 10 + (*text - '0');
    if (*text != '.' && *text != ',')
        return text;
    double place = 1;
    for (text++; is_digit(*text); text++) {
        place /= 10;
        *number += (*text - '0') * place;
    }
    return text;
}

/* Passes over the word "BPM" in any case, and what may stand between it and its number. */
static const char *skip_bpm_unit(const char *text) {
    const char *const separators = " :=~";
    text += strspn(text, separators);
    if (strncasecmp(text, "BPM", strlen("BPM")) == 0)
        text += strlen("BPM");
    return text + strspn(text, separators);
}

/* 0 for anything but one number, such as "fast" or "120-140". */
static double read_bpm(const char *text) {
    double bpm;
    const char *rest = read_decimal(skip_bpm_unit(text), &bpm);
    return rest && !*skip_bpm_unit(rest) ? bpm : 0;
}

/* As game engines read it: a whole number counts frames, and "83.5" or "1:23.5" is a time. */
static wb_tag_time read_time(const char *text) {
    wb_tag_time time = {.unit = strpbrk(text, ":.,") ? WB_IN_SECONDS : WB_IN_FRAMES};
    for (int colons = 0; colons <= MOST_COLONS; colons++) {
        double part;
        text = read_decimal(text, &part);
        if (!text)
            break;
        time.value = time.value * 60 + part;
        if (*text == '\0')
            return time;
        if (*text != ':')
            break;
        text++;
    }
    return (wb_tag_time){.unit = WB_UNREADABLE};
}

static void keep_first_text(char kept[WB_TAG_TEXT_SIZE], const char text[WB_TAG_TEXT_SIZE]) {
    if (!kept[0])
        memcpy(kept, text, WB_TAG_TEXT_SIZE);
}

static void keep_first_time(wb_tag_time *kept, const char *text) {
    if (*text && (kept->unit == WB_NOT_TAGGED || kept->unit == WB_UNREADABLE))
        *kept = read_time(text);
}

void wb_offer_bpm(wb_file_tags *tags, double bpm) {
    if (tags->bpm == 0 && bpm >= WB_LOWEST_BPM && bpm <= WB_HIGHEST_BPM)
        tags->bpm = wb_round(bpm, STEPS_PER_BPM);
}

void wb_offer_tag(wb_file_tags *tags, wb_bytes name, wb_bytes value) {
    char key[NAME_SIZE];
    simplify_name(name, key);
    char text[WB_TAG_TEXT_SIZE] = {0};
    wb_clean_text(text, sizeof text, value.items, value.count);
    if (wb_word_index(key, title_names) >= 0)
        keep_first_text(tags->title, text);
    else if (wb_word_index(key, artist_names) >= 0)
        keep_first_text(tags->artist, text);
    else if (wb_word_index(key, picture_names) >= 0)
        tags->has_picture = true;
    else if (wb_word_index(key, bpm_names) >= 0)
        wb_offer_bpm(tags, read_bpm(text));
    else if (strcmp(key, "LOOPSTART") == 0)
        keep_first_time(&tags->loop_start, text);
    else if (strcmp(key, "LOOPEND") == 0)
        keep_first_time(&tags->loop_end, text);
    else if (strcmp(key, "LOOPLENGTH") == 0)
        keep_first_time(&tags->loop_length, text);
}

void wb_offer_text(wb_file_tags *tags, const char *name, const char *value) {
    if (name && value)
        wb_offer_tag(tags, (wb_bytes){name, strlen(name)}, (wb_bytes){value, strlen(value)});
}

void wb_offer_comment(wb_file_tags *tags, wb_bytes comment) {
    const char *equals = comment.count ? memchr(comment.items, '=', comment.count) : NULL;
    if (!equals)
        return;
    wb_bytes name = {comment.items, (size_t)(equals - comment.items)};
    wb_bytes value = {equals + 1, comment.count - name.count - 1};
    wb_offer_tag(tags, name, value);
}

/* 0 if it is not tagged. */
static double seconds_of(const wb_file_tags *tags, wb_tag_time time) {
    assert(tags->frame_rate > 0);
    return time.unit == WB_IN_FRAMES ? time.value / (double)tags->frame_rate : time.value;
}

/* 0 if there is no loop. With only a start, or an end or a length of 0, players loop from the track's end. */
static double loop_end_seconds(const wb_file_tags *tags, double duration) {
    if (tags->loop_start.unit == WB_UNREADABLE)
        return 0;
    if (tags->loop_length.value > 0)
        return seconds_of(tags, tags->loop_start) + seconds_of(tags, tags->loop_length);
    if (tags->loop_end.value > 0)
        return seconds_of(tags, tags->loop_end);
    if (tags->loop_length.unit == WB_UNREADABLE || tags->loop_end.unit == WB_UNREADABLE)
        return 0;
    return tags->loop_start.unit == WB_NOT_TAGGED ? 0 : duration;
}

wb_tags wb_settle_tags(const wb_file_tags *tags, double duration) {
    wb_tags settled = {.bpm = tags->bpm};
    wb_clean_text(settled.artist, sizeof settled.artist, tags->artist, SIZE_MAX);
    double start = seconds_of(tags, tags->loop_start);
    double end = loop_end_seconds(tags, duration);
    if (end > duration + LOOP_OVERRUN_SECONDS || fmin(end, duration) - start < SHORTEST_LOOP_SECONDS)
        return settled;
    double latest_time = floor(duration * WB_TIME_STEPS) / WB_TIME_STEPS;
    settled.loop_start = wb_round(start, WB_TIME_STEPS);
    settled.loop_end = fmin(wb_round(end, WB_TIME_STEPS), latest_time);
    assert(settled.loop_end > settled.loop_start);
    return settled;
}
