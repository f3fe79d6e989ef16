/* Which file of the program an address lies in. */
#define _GNU_SOURCE
#include "parts.h"

#ifdef __linux__
#include <link.h>

static int look_in(struct dl_phdr_info *file, size_t size, void *module) {
    gorcce_module *m = module;
    for (const ElfW(Phdr) *part = file->dlpi_phdr; part < file->dlpi_phdr + file->dlpi_phnum; part++)
        if (part->p_type == PT_LOAD && m->pc - file->dlpi_addr - part->p_vaddr < part->p_memsz) {
            m->path = file->dlpi_name, m->shift = file->dlpi_addr;
            return 1;
        }
    return 0;
}

void gorcce_find_module(void *module) { dl_iterate_phdr(look_in, module); }
#else
void gorcce_find_module(void *module) {}
#endif
