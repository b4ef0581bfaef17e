/* Turning what a designer sends into work for a child. A recipe here can name only built-in and stored
 * things, and what it extends is pinned by flattening it. */
#ifndef WB_HTTP_WORK_DESIGNS_H
#define WB_HTTP_WORK_DESIGNS_H

#include "http/service.h"
#include "http/work/task.h"

/* `body` has track, and may have seed, recipe, tempo, midi, script and `more_keys`. Starts the task, and
 * returns the orders for it: its own recipe as "own", the flattened one as "flat", and "seed". */
json_t *wb_brief_task(wb_service *service, json_t *body, const char *const *more_keys, wb_task *task,
                      wb_error *error);
/* Adds the second track of a remix. */
bool wb_give_track(wb_task *task, const char *name, const char *id, wb_error *error);
/* Runs it when a composer is free. It keeps `orders` for the caller. */
json_t *wb_run_design(wb_service *service, wb_task *task, const char *kind, json_t *orders, wb_error *error);

/* Generates all four difficulties and stores them as a draft. Returns the revision. */
json_t *wb_save_level(wb_service *service, const char *name, long long expected, const char *author,
                      json_t *body, wb_error *error);

/* Checks a recipe that is about to be stored under this name. */
bool wb_check_stored_recipe(wb_service *service, const char *name, json_t *recipe, wb_error *error);
/* "house" or "house@3". */
json_t *wb_find_stored_recipe(wb_service *service, const char *name, wb_error *error);

#endif
