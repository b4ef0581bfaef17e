/* An audio file streaming to disk: the whole body, or the multipart field "file". */
#ifndef WB_HTTP_UPLOAD_H
#define WB_HTTP_UPLOAD_H

#include "http/exchange.h"

/* Each fails through the exchange's error. */
bool wb_upload_begin(wb_exchange *exchange);
bool wb_upload_add(wb_exchange *exchange, const char *bytes, size_t count);
/* Hands the file to the store, and says whether it was queued. */
bool wb_upload_finish(wb_exchange *exchange, char id[WB_HASH_SIZE], bool *queued);
/* Removes whatever is left of it. */
void wb_upload_end(wb_exchange *exchange);

#endif
