#include "http/jobs/slots.h"

#include "host/system/process.h"
#include "host/system/threads.h"

/* A request waits this long for a slot. Longer rides out a larger burst, and answers an overload later. */
#define SLOT_WAIT_SECONDS 20.0

/* More would only share the same cores, and each child may take a lot of memory. */
static const struct {
    unsigned per_core;
    const char *refusal;
} kinds[WB_SLOT_KINDS] = {
    [WB_SLOT_PREVIEW] = {2, "too many levels are being made; try again"},
    [WB_SLOT_SAVE] = {2, "too many levels are being saved; try again"},
    [WB_SLOT_TRACK] = {1, "too many tracks are being decoded; try again"},
    [WB_SLOT_EXCERPT] = {1, "too many excerpts are being cut; try again"},
    [WB_SLOT_METERS] = {1, "too many tracks are being metered; try again"},
};

void wb_slots_init(wb_slots *slots) {
    for (int kind = 0; kind < WB_SLOT_KINDS; kind++)
        sem_init(&slots->free[kind], 0, kinds[kind].per_core * (unsigned)wb_core_count());
}

bool wb_take_slot(wb_slots *slots, wb_slot_kind kind, wb_requester *requester, wb_error *error) {
    double deadline = wb_now() + SLOT_WAIT_SECONDS;
    while (wb_now() < deadline) {
        if (!wb_requester_waits(requester, error))
            return false;
        if (wb_wait_semaphore(&slots->free[kind], 1))
            return true;
    }
    return wb_fail_as(error, WB_ERROR_BUSY, "%s", kinds[kind].refusal);
}

void wb_release_slot(wb_slots *slots, wb_slot_kind kind) {
    sem_post(&slots->free[kind]);
}
