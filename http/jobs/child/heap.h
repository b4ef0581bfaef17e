/* A heap for short work. Making a long track's level touches tens of megabytes once, and taking those from
 * the system a page at a time is a tenth of the wait. */
#ifndef WB_HTTP_JOBS_CHILD_HEAP_H
#define WB_HTTP_JOBS_CHILD_HEAP_H

/* From now on freed blocks are kept for reuse, and the heap grows in huge pages where the system has them.
 * Call it before any thread starts. */
void wb_use_roomy_heap(void);

#endif
