#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/numbers.h"

void wb_append(wb_buffer *buffer, const void *bytes, size_t count) {
    WB_RESERVE(buffer, buffer->count + count + 1);
    if (count)
        memcpy(buffer->items + buffer->count, bytes, count);
    buffer->count += count;
    buffer->items[buffer->count] = '\0';
}

static char *format_list(const char *format, va_list arguments) {
    char *text = NULL;
    return wb_must(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

void wb_append_format(wb_buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_list(format, arguments);
    va_end(arguments);
    wb_append(buffer, text, strlen(text));
    free(text);
}

char *wb_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_list(format, arguments);
    va_end(arguments);
    return text;
}

bool wb_has_suffix(const char *text, const char *suffix) {
    size_t length = strlen(text), tail = strlen(suffix);
    return length >= tail && !strcasecmp(text + length - tail, suffix);
}

void wb_texts_free(wb_texts *texts) {
    WB_EACH (text, texts)
        free(*text);
    WB_CLEAR(texts);
}

/* The length of the well-formed UTF-8 character at `bytes`, or 0. */
static size_t character_length(const unsigned char *bytes, size_t left) {
    unsigned lead = bytes[0];
    if (lead < 0x80)
        return 1;
    size_t length = lead < 0xc2 ? 0 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : lead < 0xf5 ? 4 : 0;
    if (!length || length > left)
        return 0;
    /* The second byte's range rules out overlong forms, surrogates and what lies past U+10FFFF. */
    unsigned low = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    unsigned high = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    for (size_t i = 1; i < length; i++, low = 0x80, high = 0xbf)
        if (bytes[i] < low || bytes[i] > high)
            return 0;
    return length;
}

void wb_clean_text(char *target, size_t size, const char *source, size_t length) {
    const unsigned char *at = (const unsigned char *)source, *end = at + strnlen(source, length);
    size_t used = 0;
    while (at < end) {
        unsigned char character[4];
        size_t taken = character_length(at, (size_t)(end - at)), count = taken;
        memcpy(character, at, taken);
        if (!taken) {
            character[0] = (unsigned char)(0xc0U | (unsigned)*at >> 6U);
            character[1] = (unsigned char)(0x80U | (*at & 0x3fU));
            taken = 1, count = 2;
        }
        if (character[0] < ' ' || character[0] == 0x7f || (character[0] == 0xc2 && character[1] < 0xa0))
            character[0] = ' ', count = 1;
        at += taken;
        if (used + count >= size)
            break;
        if (used || character[0] != ' ') {
            memcpy(target + used, character, count);
            used += count;
        }
    }
    while (used && target[used - 1] == ' ')
        used--;
    target[used] = '\0';
}

int wb_word_index(const char *word, const char *const *words) {
    for (int i = 0; word && words[i]; i++)
        if (!strcmp(word, words[i]))
            return i;
    return -1;
}

/* Levenshtein's distance over the first characters of each word. */
static size_t edit_distance(const char *a, const char *b) {
    enum { LONGEST = 63 };
    size_t row[LONGEST + 1], a_length = strnlen(a, LONGEST), b_length = strnlen(b, LONGEST);
    for (size_t j = 0; j <= LONGEST; j++)
        row[j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= b_length; j++) {
            size_t replaced = diagonal + (a[i - 1] != b[j - 1]), moved = WB_MIN(row[j], row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = WB_MIN(replaced, moved);
        }
    }
    return row[b_length];
}

const char *wb_nearest_word(const char *word, const char *const *words) {
    const char *nearest = NULL;
    for (; *words; words++)
        if (!nearest || edit_distance(word, *words) < edit_distance(word, nearest))
            nearest = *words;
    return nearest;
}
