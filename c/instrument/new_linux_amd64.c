/* C++'s new and delete, by their mangled names. They have a file of their own, so that
 * only C++ programs need their library. */
#include <stdlib.h>

#include "libc.h"

void (*get_new_handler(void))(void) __asm__("_ZSt15get_new_handlerv");
void throw_bad_alloc(void) __asm__("_ZSt17__throw_bad_allocv");

void *SEEN(_ZnwmSt11align_val_t)(size_t size, size_t alignment) {
    for (;;) {
        void *block = SEEN(memalign)(alignment, size + (size == 0));
        if (block != NULL)
            return block;
        (get_new_handler() != NULL ? get_new_handler() : throw_bad_alloc)();
    }
}

void *SEEN(_Znwm)(size_t size) { return SEEN(_ZnwmSt11align_val_t)(size, 1); }

void SEEN(_ZdlPv)(void *block) { SEEN(free)(block); }

void SEEN(_ZdlPvSt11align_val_t)(void *block) { SEEN(free)(block); }
