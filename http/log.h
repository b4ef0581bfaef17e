/* The service's log. */
#ifndef WB_HTTP_LOG_H
#define WB_HTTP_LOG_H

#include "base/error.h"

/* A line on standard error, after the time. All but printable ASCII is escaped, so a client cannot forge a
 * line. */
void wb_log(const char *format, ...) WB_PRINTF(1);

#endif
