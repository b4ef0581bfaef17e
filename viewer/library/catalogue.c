#include "viewer/library/catalogue.h"

#include <assert.h>

#include "host/system/fold.h"

void wb_catalogue_free(wb_catalogue *catalogue) {
    WB_EACH (song, &catalogue->songs) {
        free(song->source);
        free(song->name);
        free(song->search_text);
        wb_song_details_free(&song->details);
    }
    WB_CLEAR(&catalogue->songs);
    WB_CLEAR(&catalogue->shown);
}

size_t wb_catalogue_add(wb_catalogue *catalogue, const wb_found_song *found) {
    wb_listed_song song = {
        .source = wb_copy_text(found->source),
        .name = wb_copy_text(found->name),
        .is_refused = found->problem != NULL,
    };
    if (found->problem)
        wb_mark_song_bad(&song.details, found->source, found->problem);
    catalogue->stage_counts[song.details.stage]++;
    WB_PUSH(&catalogue->songs, song);
    return catalogue->songs.count - 1;
}

void wb_catalogue_update(wb_catalogue *catalogue, size_t song, wb_song_details details) {
    assert(song < catalogue->songs.count);
    wb_listed_song *listed = &catalogue->songs.items[song];
    catalogue->stage_counts[listed->details.stage]--;
    catalogue->stage_counts[details.stage]++;
    wb_song_details_free(&listed->details);
    listed->details = details;
    free(listed->search_text);
    listed->search_text = NULL;
}

void wb_catalogue_mark_bad(wb_catalogue *catalogue, size_t song, const char *message) {
    assert(song < catalogue->songs.count);
    wb_listed_song *listed = &catalogue->songs.items[song];
    catalogue->stage_counts[listed->details.stage]--;
    catalogue->stage_counts[WB_SONG_BAD]++;
    wb_mark_song_bad(&listed->details, listed->source, message);
}

const char *wb_listed_title(const wb_listed_song *song) {
    const char *title = song->details.title;
    if (title && title[0] != '\0')
        return title;
    return song->is_refused ? song->name : basename(song->name);
}

static bool has_every_word(wb_listed_song *song, const wb_texts *words) {
    if (words->count > 0 && !song->search_text) {
        const char *artist = song->details.artist;
        char *text = wb_format("%s %s %s", wb_listed_title(song), artist ? artist : "", song->name);
        song->search_text = wb_fold_text(text);
        free(text);
    }
    WB_EACH (word, words)
        if (!strstr(song->search_text, *word))
            return false;
    return true;
}

static wb_texts split_query(const char *query) {
    wb_texts words = {0};
    char *folded = wb_fold_text(query);
    char *rest;
    for (char *word = strtok_r(folded, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        WB_PUSH(&words, wb_copy_text(word));
    free(folded);
    return words;
}

void wb_catalogue_search(wb_catalogue *catalogue) {
    size_t selected = wb_selected_song(catalogue);
    wb_texts words = split_query(catalogue->query);
    catalogue->shown.count = 0;
    catalogue->selected_row = 0;
    for (size_t song = 0; song < catalogue->songs.count; song++) {
        if (!has_every_word(&catalogue->songs.items[song], &words))
            continue;
        if (song == selected)
            catalogue->selected_row = catalogue->shown.count;
        WB_PUSH(&catalogue->shown, song);
    }
    wb_texts_free(&words);
}

size_t wb_selected_song(const wb_catalogue *catalogue) {
    return catalogue->shown.count > 0 ? catalogue->shown.items[catalogue->selected_row] : WB_NO_SONG;
}

size_t wb_row_of_song(const wb_catalogue *catalogue, size_t song) {
    for (size_t row = 0; row < catalogue->shown.count; row++)
        if (catalogue->shown.items[row] == song)
            return row;
    return WB_NO_SONG;
}
