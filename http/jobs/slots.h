/* A request holds a slot while its child works. Each kind of work has slots of its own, so that a flood of
 * one kind keeps no other waiting. */
#ifndef WB_HTTP_JOBS_SLOTS_H
#define WB_HTTP_JOBS_SLOTS_H

#include <semaphore.h>

#include "http/jobs/requester.h"

typedef enum {
    WB_SLOT_PREVIEW, /* and whatever else makes a level without storing it */
    WB_SLOT_SAVE,
    WB_SLOT_TRACK,   /* hearing a track again, or encoding its audio */
    WB_SLOT_EXCERPT, /* which anyone may ask for */
    WB_SLOT_METERS,
    WB_SLOT_KINDS,
} wb_slot_kind;

typedef struct {
    sem_t free[WB_SLOT_KINDS];
} wb_slots;

void wb_slots_init(wb_slots *slots);
/* Fails as busy if none comes free soon, and as cancelled if the requester leaves. That may be NULL. */
bool wb_take_slot(wb_slots *slots, wb_slot_kind kind, wb_requester *requester, wb_error *error);
void wb_release_slot(wb_slots *slots, wb_slot_kind kind);

#endif
