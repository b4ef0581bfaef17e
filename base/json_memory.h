/* For a process with one thread that ends with one level: freeing its JSON value by value would be a fifth of
 * its time. Call it before any JSON is made. */
#ifndef WB_BASE_JSON_MEMORY_H
#define WB_BASE_JSON_MEMORY_H

void wb_never_free_json(void);

#endif
