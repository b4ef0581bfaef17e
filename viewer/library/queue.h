/* What plays next: the songs that the player has queued, and after those the rest of the list. */
#ifndef WB_VIEWER_LIBRARY_QUEUE_H
#define WB_VIEWER_LIBRARY_QUEUE_H

#include "viewer/library/catalogue.h"

/* The songs' numbers. None is in it twice. */
typedef WB_LIST(size_t) wb_queue;

/* From 1, or 0 if it is not queued. */
size_t wb_place_in_queue(const wb_queue *queue, size_t song);
/* Does nothing to a song that is not queued. */
void wb_unqueue(wb_queue *queue, size_t song);
/* Replaces the queue with the songs that are shown and not bad, in an order that the seed decides. */
void wb_shuffle_into_queue(wb_queue *queue, const wb_catalogue *catalogue, uint64_t seed);

typedef enum { WB_EARLIER = -1, WB_LATER = 1 } wb_list_direction;

/* The nearest song to `current` that is shown and not bad, going round at the list's ends if `wraps`. That
 * may be `current` itself. If that is not shown, the search does not count. WB_NO_SONG if there is none. */
size_t wb_neighbouring_song(const wb_catalogue *catalogue, size_t current, wb_list_direction direction,
                            bool wraps);
/* The first song of the queue that is not bad, or else the later neighbour. */
size_t wb_next_song(const wb_queue *queue, const wb_catalogue *catalogue, size_t current, bool wraps);

#endif
