/* Text: formatting, growing, cleaning and guessing what was meant. */
#ifndef WB_BASE_TEXT_H
#define WB_BASE_TEXT_H

#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"

/* Bytes that grow. After any append they end in a NUL that `count` leaves out. */
typedef WB_LIST(char) wb_buffer;

/* Bytes that belong to someone else. */
typedef struct {
    const char *items;
    size_t count;
} wb_bytes;

/* Inline, because a level is written in some hundred thousand pieces of a few bytes. */
static inline void wb_append(wb_buffer *buffer, const void *bytes, size_t count) {
    if (!buffer->items || buffer->count + count >= buffer->capacity)
        WB_RESERVE(buffer, buffer->count + count + 1);
    if (count)
        memcpy(buffer->items + buffer->count, bytes, count);
    buffer->count += count;
    buffer->items[buffer->count] = '\0';
}

static inline void wb_append_text(wb_buffer *buffer, const char *text) {
    wb_append(buffer, text, strlen(text));
}

void wb_append_arguments(wb_buffer *buffer, const char *format, va_list arguments)
    __attribute__((format(WB_FORMATS, 2, 0)));
void wb_append_format(wb_buffer *buffer, const char *format, ...) WB_PRINTF(2);

/* The caller frees the result. */
char *wb_format(const char *format, ...) WB_PRINTF(1) __attribute__((returns_nonnull));

void wb_texts_free(wb_texts *texts);

/* The bytes of a byte order mark at the start of a text: 3 or 0. */
static inline size_t wb_byte_order_mark_length(const char *text, size_t length) {
    return length >= 3 && !memcmp(text, "\xef\xbb\xbf", 3) ? 3 : 0;
}

/* Whether a text is in UTF-16 or UTF-32, as Windows saves "Unicode": it starts with their byte order mark, or
 * has a NUL in its first character. */
static inline bool wb_is_wide_text(const char *text, size_t length) {
    if (length < 2)
        return false;
    return !memcmp(text, "\xff\xfe", 2) || !memcmp(text, "\xfe\xff", 2) || !text[0] || !text[1];
}

#define WB_NOT_UTF8 "is not UTF-8 text; save it again with the encoding UTF-8"

/* In either case of letters. */
bool wb_has_suffix(const char *text, const char *suffix);

/* Copies up to `length` bytes as trimmed UTF-8 with no control characters, cut between characters
 * to fit. Bytes that are not UTF-8 are taken as Latin-1. */
void wb_clean_text(char *target, size_t size, const char *source, size_t length);
/* The same for a whole text. The caller frees the result. */
char *wb_clean_copy(const char *text) __attribute__((returns_nonnull));

/* The index of `word` in a list that ends with NULL, or -1. */
int wb_word_index(const char *word, const char *const *words);
/* The same for a name that a person typed: if no entry is the very same, one in another case of letters. */
int wb_name_index(const char *name, const char *const *names);
/* The entry of such a list of which `word` is likely a slip; NULL if none is that near. */
const char *wb_nearest_word(const char *word, const char *const *words);

typedef struct {
    char text[240];
} wb_hint;

/* How to end a message that `word` is not in the list: with the entry that is near it, or else with all of a
 * short list. It starts with a semicolon, or is empty. */
wb_hint wb_hint_for(const char *word, const char *const *words);

#endif
