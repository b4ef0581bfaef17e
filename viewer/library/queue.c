#include "viewer/library/queue.h"

#include "base/random.h"

size_t wb_place_in_queue(const wb_queue *queue, size_t song) {
    for (size_t i = 0; i < queue->count; i++)
        if (queue->items[i] == song)
            return i + 1;
    return 0;
}

void wb_unqueue(wb_queue *queue, size_t song) {
    size_t place = wb_place_in_queue(queue, song);
    if (place == 0)
        return;
    memmove(queue->items + place - 1, queue->items + place, (queue->count - place) * sizeof *queue->items);
    queue->count--;
}

/* By Fisher and Yates's shuffle, as the songs are added. */
void wb_shuffle_into_queue(wb_queue *queue, const wb_catalogue *catalogue, uint64_t seed) {
    queue->count = 0;
    WB_EACH (song, &catalogue->shown) {
        if (wb_is_song_bad(catalogue, *song))
            continue;
        WB_PUSH(queue, *song);
        size_t place = (size_t)(wb_key(seed, queue->count) % queue->count);
        *WB_LAST(queue) = queue->items[place];
        queue->items[place] = *song;
    }
}

size_t wb_neighbouring_song(const wb_catalogue *catalogue, size_t current, wb_list_direction direction,
                            bool wraps) {
    size_t row = wb_row_of_song(catalogue, current);
    bool follows_search = row != WB_NO_SONG;
    long count = (long)(follows_search ? catalogue->shown.count : catalogue->songs.count);
    long start = follows_search ? (long)row : (long)current;
    if (current == WB_NO_SONG)
        start = direction == WB_LATER ? -1 : count;
    for (long steps = 1; steps <= count; steps++) {
        long place = start + direction * steps;
        if (!wraps && (place < 0 || place >= count))
            break;
        size_t wrapped = (size_t)((place + count) % count);
        size_t song = follows_search ? catalogue->shown.items[wrapped] : wrapped;
        if (!wb_is_song_bad(catalogue, song))
            return song;
    }
    return WB_NO_SONG;
}

size_t wb_next_song(const wb_queue *queue, const wb_catalogue *catalogue, size_t current, bool wraps) {
    WB_EACH (song, queue)
        if (!wb_is_song_bad(catalogue, *song))
            return *song;
    return wb_neighbouring_song(catalogue, current, WB_LATER, wraps);
}
