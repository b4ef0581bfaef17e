/* Finding tracks by name. Names are folded and ranked here, not in SQL, so both databases answer alike. */
#include <ctype.h>
#include <utf8proc.h>

#include "base/numbers.h"
#include "store/handle.h"
#include "store/parameters.h"

/* How well a word of the search matches a name. */
typedef enum { NO_MATCH, WITHIN_A_WORD, STARTS_A_WORD, WHOLE_WORD } word_match;

enum {
    /* A search that is all of a name beats any number of single words, and one that starts a name is next. */
    WHOLE_NAME_SCORE = 2000,
    NAME_START_SCORE = 1000,
    MOST_WORDS = 16, /* bounds the work; later ones are ignored */
};

typedef struct {
    json_t *row;         /* its first row */
    json_t *level_names; /* of those whose newest revision is on it */
    int score;
} found_track;

typedef struct {
    char *phrase; /* the whole search, folded */
    wb_texts words;
    WB_LIST(found_track) tracks;
} track_search;

/* Lower case with no accents, and one space for each run of ASCII signs and spaces. The caller frees it. */
static char *fold(const char *text) {
    utf8proc_uint8_t *folded = NULL;
    utf8proc_option_t options = UTF8PROC_NULLTERM | UTF8PROC_STABLE | UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT |
                                UTF8PROC_CASEFOLD | UTF8PROC_STRIPMARK;
    utf8proc_ssize_t length = utf8proc_map((const utf8proc_uint8_t *)text, 0, &folded, options);
    wb_buffer words = {0};
    wb_append_text(&words, "");
    bool is_in_gap = false;
    for (utf8proc_ssize_t i = 0; i < length; i++) {
        bool is_sign = isascii(folded[i]) && !isalnum(folded[i]);
        if (!is_sign && is_in_gap && words.count > 0)
            wb_append_text(&words, " ");
        if (!is_sign)
            wb_append(&words, &folded[i], 1);
        is_in_gap = is_sign;
    }
    free(folded);
    return words.items;
}

static word_match match_word(const char *name, const char *word) {
    word_match best = NO_MATCH;
    for (const char *at = strstr(name, word); at; at = strstr(at + 1, word)) {
        char after = at[strlen(word)];
        word_match match = WITHIN_A_WORD;
        if (at == name || at[-1] == ' ')
            match = after == '\0' || after == ' ' ? WHOLE_WORD : STARTS_A_WORD;
        best = WB_MAX(best, match);
    }
    return best;
}

static int phrase_score(const char *phrase, const wb_texts *names) {
    int score = 0;
    WB_EACH (name, names) {
        if (strcmp(*name, phrase) == 0)
            return WHOLE_NAME_SCORE;
        if (strncmp(*name, phrase, strlen(phrase)) == 0)
            score = NAME_START_SCORE;
    }
    return score;
}

/* 0 unless each word is in one of the names. */
static int score_names(const track_search *search, const wb_texts *names) {
    int score = phrase_score(search->phrase, names);
    WB_EACH (word, &search->words) {
        word_match best = NO_MATCH;
        WB_EACH (name, names) {
            word_match match = match_word(*name, *word);
            best = WB_MAX(best, match);
        }
        if (best == NO_MATCH)
            return 0;
        score += (int)best;
    }
    return score;
}

static int score_track(const track_search *search, const found_track *track) {
    wb_texts names = {0};
    WB_PUSH(&names, fold(wb_column_text(track->row, "title")));
    WB_PUSH(&names, fold(wb_column_text(track->row, "file")));
    size_t index;
    json_t *name;
    json_array_foreach (track->level_names, index, name)
        WB_PUSH(&names, fold(json_string_value(name)));
    int score = score_names(search, &names);
    wb_texts_free(&names);
    return score;
}

/* A track has a row for each of its levels, and they come together. */
static bool gather_row(json_t *row, void *context, wb_error *error) {
    (void)error;
    track_search *search = context;
    const json_t *last_row = search->tracks.count ? WB_LAST(&search->tracks)->row : NULL;
    if (!json_equal(json_object_get(last_row, "id"), json_object_get(row, "id")))
        WB_PUSH(&search->tracks, (found_track){.row = json_incref(row), .level_names = json_array()});
    if (wb_column_text(row, "level"))
        json_array_append(WB_LAST(&search->tracks)->level_names, json_object_get(row, "level"));
    return true;
}

static int compare_best_first(const void *first, const void *second) {
    const found_track *a = first;
    const found_track *b = second;
    if (a->score != b->score)
        return WB_COMPARE(b->score, a->score);
    int by_age = strcmp(wb_column_text(b->row, "created"), wb_column_text(a->row, "created"));
    return by_age ? by_age : strcmp(wb_column_text(a->row, "id"), wb_column_text(b->row, "id"));
}

/* Sorts the tracks, and returns how many of them match. All do if the search has no words. */
static size_t rank_tracks(track_search *search) {
    size_t total = 0;
    WB_EACH (track, &search->tracks) {
        track->score = search->words.count > 0 ? score_track(search, track) : 1;
        total += track->score > 0;
    }
    WB_SORT(&search->tracks, compare_best_first);
    return total;
}

/* Whatever has been deleted since it was found is left out. */
static bool add_result(wb_store *store, const found_track *found, json_t *results, wb_error *error) {
    json_t *track = wb_store_track(store, wb_column_text(found->row, "id"), error);
    if (!track)
        return error->kind == WB_ERROR_NOT_FOUND;
    json_t *levels = json_array();
    json_array_append_new(results, wb_json_pack("{so so}", "track", track, "levels", levels));
    size_t index;
    json_t *name;
    json_array_foreach (found->level_names, index, name) {
        json_t *level = wb_store_level(store, json_string_value(name), error);
        if (level)
            json_array_append_new(levels, level);
        else if (error->kind != WB_ERROR_NOT_FOUND)
            return false;
    }
    return true;
}

static track_search begin_search(const char *text) {
    char *clean = wb_clean_copy(text);
    track_search search = {.phrase = fold(clean)};
    free(clean);
    const char *word = search.phrase;
    while (*word && search.words.count < MOST_WORDS) {
        size_t length = strcspn(word, " ");
        WB_PUSH(&search.words, wb_format("%.*s", (int)length, word));
        word += length + strspn(word + length, " ");
    }
    return search;
}

static void end_search(track_search *search) {
    WB_EACH (track, &search->tracks) {
        json_decref(track->row);
        json_decref(track->level_names);
    }
    WB_CLEAR(&search->tracks);
    wb_texts_free(&search->words);
    free(search->phrase);
}

json_t *wb_store_search(wb_store *store, const char *text, size_t skipped, size_t limit, wb_error *error) {
    track_search search = begin_search(text);
    bool ok = wb_query_each(store->reader, "list_searched_names", NULL, gather_row, &search, error);
    size_t total = rank_tracks(&search);
    json_t *results = json_array();
    for (size_t i = skipped; ok && i < total && i - skipped < limit; i++)
        ok = add_result(store, &search.tracks.items[i], results, error);
    json_t *answer = ok ? wb_json_pack("{sO sI}", "results", results, "total", (json_int_t)total) : NULL;
    json_decref(results);
    end_search(&search);
    return answer;
}
