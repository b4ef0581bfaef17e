#include "host/system/fold.h"

#include <utf8proc.h>

#include "base/text.h"

/* Unicode does not take these letters apart, but people type them so. An apostrophe is typed in several
 * ways, or left out. */
static const struct {
    const char *letter;
    const char *typed;
} spellings[] = {
    {"æ", "ae"}, {"ð", "d"}, {"đ", "d"},  {"ħ", "h"}, {"ı", "i"}, {"ł", "l"},
    {"œ", "oe"}, {"ø", "o"}, {"þ", "th"}, {"'", ""},  {"’", ""},  {"‘", ""},
};

/* Returns how many bytes of `text` it took. */
static size_t append_as_typed(wb_buffer *typed, const char *text) {
    for (size_t i = 0; i < WB_COUNT(spellings); i++) {
        const char *letter = spellings[i].letter;
        if (strncmp(text, letter, strlen(letter)) == 0) {
            wb_append_text(typed, spellings[i].typed);
            return strlen(letter);
        }
    }
    wb_append(typed, text, 1);
    return 1;
}

char *wb_fold_text(const char *text) {
    char *clean = wb_clean_copy(text);
    utf8proc_uint8_t *folded = NULL;
    utf8proc_option_t options = UTF8PROC_NULLTERM | UTF8PROC_STABLE | UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT |
                                UTF8PROC_CASEFOLD | UTF8PROC_STRIPMARK;
    utf8proc_map((const utf8proc_uint8_t *)clean, 0, &folded, options);
    wb_buffer typed = {0};
    wb_append_text(&typed, "");
    for (const char *rest = wb_must(folded); *rest;)
        rest += append_as_typed(&typed, rest);
    free(folded);
    free(clean);
    return typed.items;
}
