/* The C library is not instrumented. Instrumented code calls the functions of heap_*.c
 * and string_*.c in place of its own, and they note what it would do on the chip. */
#include "log.h"

/* SEEN names such a function. The list is in internal/tools/assembly/library.go. */
#define SEEN(name) gorcce_seen_##name

void *SEEN(malloc)(size_t size);
void *SEEN(memalign)(size_t alignment, size_t size);
void SEEN(free)(void *block);

static inline void note_work(size_t instructions) { gorcce_note_kind(WORK, NULL, NULL, instructions); }
static inline void note_fill(void *to, size_t size) { gorcce_note_kind(FILL, to, NULL, size); }
static inline void note_scan(const void *from, size_t size) { gorcce_note_kind(SCAN, NULL, from, size); }
static inline void note_copy(void *to, const void *from, size_t size) { gorcce_note_kind(COPY, to, from, size); }
