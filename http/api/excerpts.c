/* A few seconds of a track's audio as WAV, for browsers that cannot decode its Ogg. */
#include "base/json_write.h"
#include "http/api/api.h"
#include "http/jobs/task.h"

#define EXCERPT_CPU_SECONDS 10.0 /* it needs about a thirtieth of a second */
enum { LATEST_START_SECONDS = 1000000 };

static bool cut_excerpt(wb_exchange *exchange, wb_task *task, long long from) {
    wb_slots *slots = &exchange->service->slots;
    if (!wb_take_slot(slots, WB_SLOT_EXCERPT, &exchange->requester, &exchange->error))
        return false;
    json_t *arguments = wb_json_pack("{ss sI sf}", "kind", "excerpt", "from", (json_int_t)from, "cpu_seconds",
                                     EXCERPT_CPU_SECONDS);
    json_t *answer = wb_task_run(task, arguments, &exchange->error);
    wb_release_slot(slots, WB_SLOT_EXCERPT);
    bool ok = answer != NULL;
    json_decref(answer);
    return ok;
}

bool wb_respond_excerpt(wb_exchange *exchange, const char *audio_blob) {
    long long from = 0;
    if (!wb_read_query_number(exchange, "from", LATEST_START_SECONDS, &from))
        return false;
    wb_task task;
    bool ok = wb_task_begin(&task, exchange->service->store, &exchange->error) &&
              wb_task_add_input(&task, "audio", audio_blob, &exchange->error) &&
              cut_excerpt(exchange, &task, from) &&
              wb_respond_file(exchange, wb_task_open_output(&task, "excerpt"), "audio/wav", NULL);
    wb_task_end(&task);
    return ok;
}
