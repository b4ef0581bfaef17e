#include "viewer/inspect/calls.h"

void wb_call_queue_init(wb_call_queue *queue) {
    *queue = (wb_call_queue){.lock = PTHREAD_MUTEX_INITIALIZER, .finished = PTHREAD_COND_INITIALIZER};
}

static void refuse(wb_call *call) {
    wb_error_set(&call->error, WB_ERROR_CANCELLED, "the viewer is closing");
    call->failed = true;
    call->is_finished = true;
}

void wb_call_queue_close(wb_call_queue *queue) {
    pthread_mutex_lock(&queue->lock);
    queue->is_closed = true;
    for (wb_call *call = queue->waiting; call; call = call->next)
        refuse(call);
    queue->waiting = NULL;
    pthread_cond_broadcast(&queue->finished);
    pthread_mutex_unlock(&queue->lock);
}

void wb_call_queue_destroy(wb_call_queue *queue) {
    pthread_cond_destroy(&queue->finished);
    pthread_mutex_destroy(&queue->lock);
}

static void append(wb_call_queue *queue, wb_call *call) {
    wb_call **end = &queue->waiting;
    while (*end)
        end = &(*end)->next;
    *end = call;
}

void wb_make_call(wb_call_queue *queue, wb_call *call) {
    pthread_mutex_lock(&queue->lock);
    if (queue->is_closed)
        refuse(call);
    else
        append(queue, call);
    while (!call->is_finished)
        pthread_cond_wait(&queue->finished, &queue->lock);
    pthread_mutex_unlock(&queue->lock);
}

wb_call *wb_take_calls(wb_call_queue *queue) {
    pthread_mutex_lock(&queue->lock);
    wb_call *first = queue->waiting;
    queue->waiting = NULL;
    pthread_mutex_unlock(&queue->lock);
    return first;
}

void wb_finish_calls(wb_call_queue *queue, wb_call *first) {
    pthread_mutex_lock(&queue->lock);
    for (wb_call *call = first; call; call = call->next)
        call->is_finished = true;
    pthread_cond_broadcast(&queue->finished);
    pthread_mutex_unlock(&queue->lock);
}
