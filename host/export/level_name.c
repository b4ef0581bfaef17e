#include "host/export/level_name.h"

#include <ctype.h>
#include <stdio.h>

#include "base/hash.h"
#include "base/numbers.h"
#include "base/text.h"
#include "host/system/fold.h"

enum {
    LONGEST_NAME = 64,
    HASH_DIGITS = 8,
    LONGEST_SLUG = 48, /* which leaves room for a dash and those digits */
};

bool wb_is_name(const char *text) {
    size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-");
    return isalnum((unsigned char)text[0]) && length <= LONGEST_NAME && text[length] == '\0';
}

/* Without its folder and its extension. The caller frees it. */
static char *stem_of(const char *path) {
    const char *slash = strrchr(path, '/');
    const char *file = slash ? slash + 1 : path;
    const char *dot = strrchr(file, '.');
    return wb_format("%.*s", (int)(dot ? (size_t)(dot - file) : strlen(file)), file);
}

/* Its ASCII letters and digits in lower case, with a dash between words. Returns whether it had room for them
 * all. */
static bool make_slug(const char *text, char slug[WB_NAME_SIZE]) {
    size_t length = 0;
    for (; *text && length < LONGEST_SLUG; text++) {
        unsigned char letter = (unsigned char)*text;
        bool follows_word = length > 0 && slug[length - 1] != '-';
        if (!isalnum(letter) && !follows_word)
            continue;
        slug[length] = (char)(isalnum(letter) ? tolower(letter) : '-');
        length++;
    }
    if (length > 0 && slug[length - 1] == '-')
        length--;
    slug[length] = '\0';
    return *text == '\0';
}

void wb_set_name_apart(char name[WB_NAME_SIZE], const char *hash) {
    if (!*name)
        snprintf(name, WB_NAME_SIZE, "track");
    size_t length = WB_MIN(strlen(name), (size_t)(LONGEST_NAME - 1 - HASH_DIGITS));
    snprintf(name + length, WB_NAME_SIZE - length, "-%.*s", HASH_DIGITS, hash);
}

static bool is_all_ascii(const char *text) {
    for (; *text; text++)
        if (!isascii((unsigned char)*text))
            return false;
    return true;
}

/* If the slug leaves out letters, as those of another script, a hash of them keeps two titles apart. It is
 * not the track's own hash, so that a new mix with the same file name gets the same level name. */
void wb_level_name_of_file(const char *path, char name[WB_NAME_SIZE]) {
    char *stem = stem_of(path);
    char *folded = wb_fold_text(stem);
    if (wb_is_name(stem)) {
        snprintf(name, WB_NAME_SIZE, "%s", stem);
    } else if (!make_slug(folded, name) || !is_all_ascii(folded) || !*name) {
        char hash[WB_HASH_SIZE];
        wb_hash_bytes(folded, strlen(folded), hash);
        wb_set_name_apart(name, hash);
    }
    free(folded);
    free(stem);
}

void wb_first_level_name_of_file(const char *path, const char *id, char name[WB_NAME_SIZE]) {
    char *stem = stem_of(path);
    make_slug(stem, name);
    if (!*name)
        wb_set_name_apart(name, id);
    free(stem);
}
