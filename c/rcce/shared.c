/* Off-chip shared memory, and the cores' locks. */
#include "_cgo_export.h"

t_vcharp RCCE_shmalloc(size_t size) { return gorcceShmalloc(SITE, size); }

void RCCE_shfree(t_vcharp block) { gorcceShfree(SITE, (uintptr_t)block); }

void RCCE_shflush(void) { gorcceShflush(SITE); }

WEAK int RCCE_DCMflush(void) { return gorcceDCMflush(SITE); }

WEAK void RC_cache_invalidate(void) { gorcceInvalidate(SITE); }

int RCCE_acquire_lock(int id) { return gorcceLock(SITE, id); }

int RCCE_release_lock(int id) { return gorcceUnlock(SITE, id); }
