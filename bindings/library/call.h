/* One call from a game into the core. For as long as it lasts, this is the core's host on the calling thread:
 * the functions of base/host.h reach that game's memory and threads. */
#ifndef WB_BINDINGS_LIBRARY_CALL_H
#define WB_BINDINGS_LIBRARY_CALL_H

#include "base/progress.h"
#include "base/text.h"
#include "bindings/library/heap.h"

typedef bool wb_call_work(void *context, wb_error *error);

/* Runs the work with its memory from `heap`. After a failure the heap may hold blocks that nothing points to,
 * or that are half written, so the caller clears it. `error` may be NULL. */
bool wb_call(const warpbeat_host *host, wb_heap *heap, wb_call_work *work, void *context,
             warpbeat_error *error);

typedef bool wb_text_work(void *context, wb_buffer *text, wb_error *error);

/* The same in a heap of its own, for work that writes a text. Returns that for warpbeat_free, or NULL. */
char *wb_call_for_text(const warpbeat_host *host, wb_text_work *work, void *context, warpbeat_error *error);

/* Copies a game's host, which may be NULL, and settles its number of threads. */
bool wb_take_host(const warpbeat_host *given, warpbeat_host *host, warpbeat_error *error);

/* Reports a bad argument, outside any call. It is always false. */
bool wb_refuse(warpbeat_error *error, const char *message);

/* A stage of the work, whose own progress from 0 to 1 is a part of the whole. */
typedef struct {
    const warpbeat_host *host;
    double reached; /* the game never sees the share fall */
    double start;
    double end;
} wb_stage;

/* The stage must outlive the result. */
wb_progress wb_progress_of(wb_stage *stage);

#endif
