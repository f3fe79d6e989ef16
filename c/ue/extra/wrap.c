/* rccecc has the linker send the program's frees through here, for ../freed.c. With
 * DELETE this is a second member of the archive, which only C++ needs. */
#define _GNU_SOURCE
#include <malloc.h>

#include "../parts.h"

extern char __executable_start[] WEAK, __etext[] WEAK;

/* An allocator of the program's own may not know malloc_usable_size. */
static void note_block(void *block, void *allocator) {
    if (gorcce_notes_frees && block != NULL && ((char *)allocator < __executable_start || (char *)allocator >= __etext))
        gorcce_note_free(block, malloc_usable_size(block));
}

#define WRAP(type, name, parameters, arguments, note)                          \
    type __real_##name parameters;                                             \
    WEAK __attribute__((visibility("hidden"))) type __wrap_##name parameters { \
        note;                                                                  \
        return __real_##name arguments;                                        \
    }
#define BLOCK(type, name, parameters, arguments) WRAP(type, name, parameters, arguments, note_block(p, __real_##name))
#define SIZED(type, name) WRAP(type, name, (void *p, size_t size), (p, size), if (gorcce_notes_frees) gorcce_note_free(p, size))

#ifdef DELETE
BLOCK(void, _ZdlPv, (void *p), (p)) /* delete */
BLOCK(void, _ZdaPv, (void *p), (p)) /* delete[] */
SIZED(void, _ZdlPvm)
SIZED(void, _ZdaPvm)
#else
BLOCK(void, free, (void *p), (p))
BLOCK(void *, realloc, (void *p, size_t size), (p, size)) /* whether it moves is chance too */
SIZED(int, munmap)
#endif
