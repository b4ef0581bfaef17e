/* A lock that is held for only a few instructions. C has no mutex that Windows, WebAssembly and POSIX share.
 */
#ifndef WB_BINDINGS_LIBRARY_SPIN_LOCK_H
#define WB_BINDINGS_LIBRARY_SPIN_LOCK_H

#include <stdatomic.h>
#include <stdbool.h>

static inline void wb_spin_lock(atomic_bool *is_locked) {
    while (atomic_exchange_explicit(is_locked, true, memory_order_acquire))
        continue;
}

static inline void wb_spin_unlock(atomic_bool *is_locked) {
    atomic_store_explicit(is_locked, false, memory_order_release);
}

#endif
