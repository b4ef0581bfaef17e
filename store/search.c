/* Finding tracks by name. The index gives those that have the search's longest word, and they are ranked
 * here, not in SQL, so that both databases answer alike. */
#include <ctype.h>

#include "base/numbers.h"
#include "host/system/fold.h"
#include "host/system/process.h"
#include "store/handle.h"
#include "store/parameters.h"

/* How well a word of the search matches a name. */
typedef enum { NO_MATCH, WITHIN_A_WORD, STARTS_A_WORD, WHOLE_WORD } word_match;

enum {
    /* A search that is all of a name beats any number of single words, and one that starts a name is next. */
    WHOLE_NAME_SCORE = 2000,
    NAME_START_SCORE = 1000,
    MOST_WORDS = 16, /* bounds the work; later ones are ignored */
    TURN_WAIT_SECONDS = 10,
};

typedef struct {
    json_t *row;    /* its first row */
    wb_texts names; /* its title, its file's name and its levels' names, as words */
    int score;
} found_track;

typedef struct {
    char *phrase; /* the whole search, as words */
    wb_texts words;
    WB_LIST(found_track) tracks;
} track_search;

/* Folded text, with one space for each run of ASCII signs and spaces. The caller frees it. */
static char *as_words(const char *text, size_t length) {
    wb_buffer words = {0};
    wb_append_text(&words, "");
    bool is_in_gap = false;
    for (size_t i = 0; i < length; i++) {
        bool is_sign = isascii((unsigned char)text[i]) && !isalnum((unsigned char)text[i]);
        if (!is_sign && is_in_gap && words.count > 0)
            wb_append_text(&words, " ");
        if (!is_sign)
            wb_append(&words, &text[i], 1);
        is_in_gap = is_sign;
    }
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

/* A track has a row of its own and one for each of its levels, and they come together. */
static bool gather_row(json_t *row, void *context, wb_error *error) {
    (void)error;
    track_search *search = context;
    const json_t *last_row = search->tracks.count ? WB_LAST(&search->tracks)->row : NULL;
    if (!json_equal(json_object_get(last_row, "track"), json_object_get(row, "track")))
        WB_PUSH(&search->tracks, (found_track){.row = json_incref(row)});
    wb_texts *names = &WB_LAST(&search->tracks)->names;
    const char *text = wb_column_text(row, "names");
    size_t title_bytes = (size_t)wb_column_number(row, "title_bytes");
    WB_PUSH(names, as_words(text, title_bytes));
    WB_PUSH(names, as_words(text + title_bytes, strlen(text + title_bytes)));
    return true;
}

static int compare_best_first(const void *first, const void *second) {
    const found_track *a = first;
    const found_track *b = second;
    if (a->score != b->score)
        return WB_COMPARE(b->score, a->score);
    int by_age = strcmp(wb_column_text(b->row, "created"), wb_column_text(a->row, "created"));
    return by_age ? by_age : strcmp(wb_column_text(a->row, "track"), wb_column_text(b->row, "track"));
}

/* Sorts the tracks, and returns how many of them match. */
static size_t rank_tracks(track_search *search) {
    size_t total = 0;
    WB_EACH (track, &search->tracks) {
        track->score = score_names(search, &track->names);
        total += track->score > 0;
    }
    WB_SORT(&search->tracks, compare_best_first);
    return total;
}

static track_search begin_search(const char *text) {
    char *folded = wb_fold_text(text);
    track_search search = {.phrase = as_words(folded, strlen(folded))};
    free(folded);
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
        wb_texts_free(&track->names);
    }
    WB_CLEAR(&search->tracks);
    wb_texts_free(&search->words);
    free(search->phrase);
}

static const char *longest_word(const wb_texts *words) {
    const char *longest = "";
    WB_EACH (word, words)
        if (strlen(*word) > strlen(longest))
            longest = *word;
    return longest;
}

/* A search may keep a connection for long, so only a few run at once, and the rest of the pool stays free. */
static bool take_turn(wb_store *store, wb_error *error) {
    if (!wb_wait_semaphore(&store->search_turns, TURN_WAIT_SECONDS))
        return wb_fail_as(error, WB_ERROR_BUSY, "too many searches are running; try again");
    return true;
}

typedef struct {
    size_t skipped;
    size_t limit;
} result_span;

/* These two return a row with the "track" of each result in the span, or NULL. */
static json_t *find_best(wb_store *store, track_search *search, result_span span, size_t *total,
                         wb_error *error) {
    json_t *parameters = wb_json_pack("{ss}", "text", longest_word(&search->words));
    if (!wb_query_each(store->reader, "find_searched_names", parameters, gather_row, search, error))
        return NULL;
    *total = rank_tracks(search);
    json_t *rows = json_array();
    for (size_t i = span.skipped; i < *total && i - span.skipped < span.limit; i++)
        json_array_append(rows, search->tracks.items[i].row);
    return rows;
}

static json_t *find_newest(wb_store *store, result_span span, size_t *total, wb_error *error) {
    json_t *counted = wb_query_one(store->reader, "count_all_tracks", NULL, "", error);
    if (!counted)
        return NULL;
    *total = (size_t)wb_column_number(counted, "count");
    json_decref(counted);
    json_t *parameters =
        wb_json_pack("{sI sI}", "skipped", (json_int_t)span.skipped, "limit", (json_int_t)span.limit);
    return wb_query(store->reader, "list_newest_tracks", parameters, error);
}

/* Releases `rows`, which may be NULL. Whatever has been deleted since it was found is left out. */
static json_t *records_of(wb_store *store, json_t *rows, wb_error *error) {
    json_t *tracks = rows ? json_array() : NULL;
    for (size_t i = 0; tracks && i < json_array_size(rows); i++) {
        json_t *track = wb_store_track(store, wb_column_text(json_array_get(rows, i), "track"), error);
        if (track) {
            json_array_append_new(tracks, track);
        } else if (error->kind != WB_ERROR_NOT_FOUND) {
            json_decref(tracks);
            tracks = NULL;
        }
    }
    json_decref(rows);
    return tracks;
}

static bool add_results(wb_store *store, json_t *tracks, json_t *results, wb_error *error) {
    size_t index;
    json_t *track;
    json_array_foreach (tracks, index, track) {
        json_t *levels = wb_query(store->reader, "list_levels_of_track", json_incref(track), error);
        if (!levels)
            return false;
        json_array_append_new(results, wb_json_pack("{sO so}", "track", track, "levels", levels));
    }
    return true;
}

json_t *wb_store_search(wb_store *store, const char *text, size_t skipped, size_t limit, wb_error *error) {
    if (!take_turn(store, error))
        return NULL;
    track_search search = begin_search(text);
    result_span span = {skipped, limit};
    size_t total = 0;
    json_t *rows = search.words.count > 0 ? find_best(store, &search, span, &total, error)
                                          : find_newest(store, span, &total, error);
    json_t *tracks = records_of(store, rows, error);
    json_t *results = json_array();
    json_t *answer = NULL;
    if (tracks && add_results(store, tracks, results, error))
        answer = wb_json_pack("{sO sI}", "results", results, "total", (json_int_t)total);
    json_decref(results);
    json_decref(tracks);
    end_search(&search);
    sem_post(&store->search_turns);
    return answer;
}

json_t *wb_store_tracks(wb_store *store, wb_page page, wb_error *error) {
    if (!*page.search)
        return wb_query(store->reader, "find_tracks", wb_page_parameters(page), error);
    if (!take_turn(store, error))
        return NULL;
    json_t *parameters = wb_page_parameters(page);
    json_object_set(parameters, "text", json_object_get(parameters, "search"));
    json_t *tracks =
        records_of(store, wb_query(store->reader, "find_tracks_by_text", parameters, error), error);
    sem_post(&store->search_turns);
    return tracks;
}
