/* Encoding the Ogg that games play. It takes several times as long as hearing the track, and a level needs
 * none of it, so it is a job of its own that follows. Whoever asks for the audio sooner does that job, or
 * waits while another does. */
#ifndef WB_HTTP_JOBS_ENCODING_H
#define WB_HTTP_JOBS_ENCODING_H

#include "http/service.h"

/* For a worker. A track that cannot be encoded counts as done. Fails as not found if none is waiting. */
bool wb_encode_next_track(wb_service *service, wb_error *error);

/* For a request: gives the blob of a track's audio once it is there. Fails as a conflict if it cannot be
 * made. */
bool wb_await_audio(wb_service *service, const char *id, wb_requester *requester, char blob[WB_HASH_SIZE],
                    wb_error *error);

#endif
