/* Counts of what the server has done, for Prometheus. */
#ifndef WB_HTTP_METRICS_H
#define WB_HTTP_METRICS_H

#include "http/exchange.h"

enum { WB_MOST_ROUTES = 96 };

/* `route` is an index under WB_MOST_ROUTES, which always comes with the same method and pattern. */
void wb_count_request(size_t route, const char *method, const char *pattern, unsigned status, double seconds);

wb_handler wb_get_metrics;

#endif
