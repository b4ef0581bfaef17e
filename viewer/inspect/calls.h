/* What the page asks for, on its way from the server's threads to the thread that draws, and back. */
#ifndef WB_VIEWER_INSPECT_CALLS_H
#define WB_VIEWER_INSPECT_CALLS_H

#include <jansson.h>
#include <pthread.h>

#include "base/error.h"
#include "viewer/inspect/capture.h"

typedef enum {
    WB_CALL_STATE,
    WB_CALL_BUFFERS,
    WB_CALL_SET,
    WB_CALL_RESET,
    WB_CALL_SAVE,
    WB_CALL_DOWNLOAD,
} wb_call_kind;

/* From when it is taken until it is finished, it belongs to the thread that draws. */
typedef struct wb_call {
    wb_call_kind kind;
    json_t *body;

    json_t *answer; /* shares nothing with other JSON. NULL for the buffers, and on failure. */
    wb_captures captures;
    bool failed;
    wb_error error;

    bool is_finished;
    struct wb_call *next;
} wb_call;

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t finished;
    wb_call *waiting; /* the oldest first */
    bool is_closed;
} wb_call_queue;

void wb_call_queue_init(wb_call_queue *queue);
/* Fails the calls that wait, and all later ones. */
void wb_call_queue_close(wb_call_queue *queue);
/* No thread may be using it. */
void wb_call_queue_destroy(wb_call_queue *queue);

/* Waits until the call is finished. */
void wb_make_call(wb_call_queue *queue, wb_call *call);

/* The first of all that wait, or NULL. */
wb_call *wb_take_calls(wb_call_queue *queue);
/* Hands them back, after which they may be gone. */
void wb_finish_calls(wb_call_queue *queue, wb_call *first);

#endif
