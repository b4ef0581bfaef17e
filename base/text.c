#include "base/text.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <strings.h>

#include "base/numbers.h"

void wb_append_arguments(wb_buffer *buffer, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, arguments);
    if (length < 0) /* it would pass 2 GiB */
        wb_host_out_of_memory();
    WB_RESERVE(buffer, buffer->count + (size_t)length + 1);
    vsnprintf(buffer->items + buffer->count, (size_t)length + 1, format, again);
    buffer->count += (size_t)length;
    va_end(again);
}

void wb_append_format(wb_buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    wb_append_arguments(buffer, format, arguments);
    va_end(arguments);
}

char *wb_format(const char *format, ...) {
    wb_buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    wb_append_arguments(&text, format, arguments);
    va_end(arguments);
    return text.items;
}

bool wb_has_suffix(const char *text, const char *suffix) {
    size_t length = strlen(text);
    size_t suffix_length = strlen(suffix);
    return length >= suffix_length && !strcasecmp(text + length - suffix_length, suffix);
}

void wb_texts_free(wb_texts *texts) {
    WB_EACH (text, texts)
        wb_free(*text);
    WB_CLEAR(texts);
}

/* The well-formed UTF-8 sequences of more than one byte. The second byte's range rules out overlong forms,
 * surrogates and what lies past U+10FFFF. */
static const struct {
    unsigned char first_low, first_high;
    unsigned char second_low, second_high;
    size_t length;
} sequences[] = {
    {0xc2, 0xdf, 0x80, 0xbf, 2}, {0xe0, 0xe0, 0xa0, 0xbf, 3}, {0xe1, 0xec, 0x80, 0xbf, 3},
    {0xed, 0xed, 0x80, 0x9f, 3}, {0xee, 0xef, 0x80, 0xbf, 3}, {0xf0, 0xf0, 0x90, 0xbf, 4},
    {0xf1, 0xf3, 0x80, 0xbf, 4}, {0xf4, 0xf4, 0x80, 0x8f, 4},
};

/* The length of the well-formed UTF-8 character at `bytes`, or 0. */
static size_t character_length(const unsigned char *bytes, size_t available) {
    if (bytes[0] < 0x80)
        return 1;
    for (size_t i = 0; i < WB_COUNT(sequences); i++) {
        size_t length = sequences[i].length;
        if (bytes[0] < sequences[i].first_low || bytes[0] > sequences[i].first_high)
            continue;
        if (length > available || bytes[1] < sequences[i].second_low || bytes[1] > sequences[i].second_high)
            return 0;
        for (size_t later = 2; later < length; later++)
            if ((bytes[later] & 0xc0U) != 0x80)
                return 0;
        return length;
    }
    return 0;
}

typedef struct {
    unsigned char bytes[4]; /* as UTF-8 */
    size_t length;
    size_t source_length;
} clean_character;

static clean_character read_character(const unsigned char *source, size_t available) {
    size_t length = character_length(source, available);
    clean_character character = {.length = length, .source_length = length};
    memcpy(character.bytes, source, length);
    if (!length) { /* Latin-1 */
        character.bytes[0] = (unsigned char)(0xc0U | (unsigned)*source >> 6U);
        character.bytes[1] = (unsigned char)(0x80U | (*source & 0x3fU));
        character.length = 2;
        character.source_length = 1;
    }
    unsigned char first = character.bytes[0];
    bool is_control = first < ' ' || first == 0x7f || (first == 0xc2 && character.bytes[1] < 0xa0);
    if (is_control) {
        character.bytes[0] = ' ';
        character.length = 1;
    }
    return character;
}

void wb_clean_text(char *target, size_t size, const char *source, size_t length) {
    assert(size > 0);
    length = strnlen(source, length);
    size_t used = 0;
    for (size_t at = 0; at < length;) {
        clean_character character = read_character((const unsigned char *)source + at, length - at);
        at += character.source_length;
        if (used + character.length >= size)
            break;
        if (used || character.bytes[0] != ' ') {
            memcpy(target + used, character.bytes, character.length);
            used += character.length;
        }
    }
    while (used && target[used - 1] == ' ')
        used--;
    target[used] = '\0';
}

char *wb_clean_copy(const char *text) {
    size_t length = strlen(text);
    size_t size = 2 * length + 1; /* a byte of Latin-1 becomes two */
    char *clean = WB_NEW(char, size);
    wb_clean_text(clean, size, text, length);
    return clean;
}

int wb_word_index(const char *word, const char *const *words) {
    for (int i = 0; word && words[i]; i++)
        if (!strcmp(word, words[i]))
            return i;
    return -1;
}

int wb_name_index(const char *name, const char *const *names) {
    int exact = wb_word_index(name, names);
    for (int i = 0; exact < 0 && name && names[i]; i++)
        if (!strcasecmp(name, names[i]))
            return i;
    return exact;
}

static bool are_same_letter(char a, char b) {
    return !strncasecmp(&a, &b, 1);
}

/* Damerau and Levenshtein's distance: the letters to add, remove, replace or swap with a neighbour. Words are
 * cut to a length that no name passes. */
static size_t edit_distance(const char *a, const char *b) {
    enum { LONGEST = 63 };
    size_t a_length = strnlen(a, LONGEST);
    size_t b_length = strnlen(b, LONGEST);
    size_t table[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= a_length; i++)
        for (size_t j = 0; j <= b_length; j++) {
            table[i][j] = i + j;
            if (i == 0 || j == 0)
                continue;
            size_t by_replacing = table[i - 1][j - 1] + !are_same_letter(a[i - 1], b[j - 1]);
            size_t by_adding_or_removing = WB_MIN(table[i - 1][j], table[i][j - 1]) + 1;
            table[i][j] = WB_MIN(by_replacing, by_adding_or_removing);
            if (i > 1 && j > 1 && are_same_letter(a[i - 1], b[j - 2]) && are_same_letter(a[i - 2], b[j - 1]))
                table[i][j] = WB_MIN(table[i][j], table[i - 2][j - 2] + 1);
        }
    return table[a_length][b_length];
}

/* People slip about once in this many letters, and shorten a word to no fewer than this many. */
enum { LETTERS_TO_A_SLIP = 4, SHORTEST_ABBREVIATION = 4 };

const char *wb_nearest_word(const char *word, const char *const *words) {
    size_t length = strlen(word);
    size_t most_slips = WB_MAX(length / LETTERS_TO_A_SLIP, 1U);
    size_t least_distance = SIZE_MAX;
    const char *nearest = NULL;
    for (size_t i = 0; words[i]; i++) {
        size_t distance = edit_distance(word, words[i]);
        bool is_abbreviation = length >= SHORTEST_ABBREVIATION && !strncasecmp(word, words[i], length);
        bool is_near = is_abbreviation || (distance <= most_slips && distance < length);
        if (is_near && distance < least_distance) {
            least_distance = distance;
            nearest = words[i];
        }
    }
    return nearest;
}

wb_hint wb_hint_for(const char *word, const char *const *words) {
    wb_hint hint = {0};
    const char *nearest = wb_nearest_word(word, words);
    if (nearest) {
        snprintf(hint.text, sizeof hint.text, "; did you mean \"%s\"?", nearest);
        return hint;
    }
    wb_buffer list = {0};
    for (size_t i = 0; words[i]; i++) {
        const char *separator = words[i + 1] ? ", " : " or ";
        wb_append_format(&list, "%s%s", i ? separator : "; it may be ", words[i]);
    }
    if (list.count && list.count < sizeof hint.text)
        memcpy(hint.text, list.items, list.count);
    WB_CLEAR(&list);
    return hint;
}
