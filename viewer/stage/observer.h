/* How the inspector watches a picture being made. */
#ifndef WB_VIEWER_STAGE_OBSERVER_H
#define WB_VIEWER_STAGE_OBSERVER_H

#include <stddef.h>

#include "viewer/draw/gl.h"

/* How a buffer's values are best shown. */
typedef enum {
    WB_BUFFER_COLOUR, /* as they are */
    WB_BUFFER_LIGHT,  /* linear, and may be over 1 */
    WB_BUFFER_NORMAL, /* each from -1 to 1 */
    WB_BUFFER_DEPTH,  /* a depth texture */
} wb_buffer_kind;

/* Every name is a literal, and one may come twice in a picture that is between two looks. The functions must
 * leave OpenGL's state as they found it. */
typedef struct {
    void *context;
    /* A pass lasts until the next begins. The name is NULL after the last. */
    void (*begin_pass)(void *context, const char *name);
    /* The texture holds the buffer only during the call. */
    void (*show_buffer)(void *context, const char *name, GLuint texture, wb_buffer_kind kind);
    /* How many there are of something, such as lights or particles. */
    void (*count)(void *context, const char *name, size_t count);
} wb_observer;

/* Each accepts a NULL observer. */
static inline void wb_begin_pass(const wb_observer *observer, const char *name) {
    if (observer)
        observer->begin_pass(observer->context, name);
}

static inline void wb_show_buffer(const wb_observer *observer, const char *name, GLuint texture,
                                  wb_buffer_kind kind) {
    if (observer)
        observer->show_buffer(observer->context, name, texture, kind);
}

static inline void wb_show_count(const wb_observer *observer, const char *name, size_t count) {
    if (observer)
        observer->count(observer->context, name, count);
}

#endif
