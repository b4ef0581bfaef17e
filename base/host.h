/* What the core asks of the program that it lives in, which is called its host.
 *
 * The core opens no file, starts no thread and never exits, so that it can live inside a game or a browser.
 * It declares these functions and defines none of them: the build links one host's. Warpbeat's own programs
 * have theirs in host/system/, and libwarpbeat in bindings/library/. The one other thing that a host supplies
 * is the Fourier transform, which analyzer/signal/fft.h declares. */
#ifndef WB_BASE_HOST_H
#define WB_BASE_HOST_H

#include <stddef.h>

/* As calloc, realloc and free. The first two give NULL when there is no memory. */
void *wb_host_allocate(size_t count, size_t size);
void *wb_host_reallocate(void *block, size_t size);
void wb_host_free(void *block);

/* The core cannot go on without memory that was refused. A program may end here. A library may free every
 * block that it handed out during the call, and longjmp back to report an error: that is safe, because the
 * core holds no lock, no file and no global. Jansson has an allocator of its own, which such a host sets too.
 * bindings/library/call.c is one. */
_Noreturn void wb_host_out_of_memory(void);

typedef void wb_parallel_work(void *context, size_t index);

/* Calls work(context, i) once for each i under `count`, in any order and on up to `threads` threads, and
 * returns when all have ended. A host with no threads just loops. */
void wb_host_parallel_for(size_t count, int threads, wb_parallel_work *work, void *context);

enum { WB_DIGEST_BYTES = 32 };

void wb_host_sha256(const void *bytes, size_t count, unsigned char digest[WB_DIGEST_BYTES]);

#endif
