/* The heap. Our estimate of its work is that of a block from a free list. */
#define _GNU_SOURCE
#include <errno.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "libc.h"

enum { HEAP_WORK = 50, PAGE = 4096, NATURAL = 16 };

static void *allocated(void *block, size_t size) {
    note_work(HEAP_WORK);
    if (block != NULL)
        gorcce_note_kind(ALLOCATE, block, NULL, size);
    return block;
}

static void freed(void *block) {
    note_work(HEAP_WORK);
    gorcce_note_kind(FREE, block, NULL, 0);
}

/* A program may round a pointer up to a line or a page. So that it always skips the
 * same bytes, a block starts on any boundary that it could hold. */
void *SEEN(memalign)(size_t alignment, size_t size) {
    while (gorcce_noting && size >= 64 && alignment != 0 && alignment < PAGE && 2 * alignment < size)
        alignment *= 2;
    return allocated(alignment <= NATURAL ? malloc(size) : memalign(alignment, size), size);
}

void *SEEN(malloc)(size_t size) { return SEEN(memalign)(NATURAL, size); }

void *SEEN(aligned_alloc)(size_t alignment, size_t size) { return SEEN(memalign)(alignment, size); }

void *SEEN(valloc)(size_t size) { return SEEN(memalign)(PAGE, size); }

int SEEN(posix_memalign)(void **result, size_t alignment, size_t size) {
    if (alignment < sizeof(void *) || (alignment & (alignment - 1)) != 0)
        return EINVAL;
    void *block = SEEN(memalign)(alignment, size);
    return block != NULL ? (*result = block, 0) : ENOMEM;
}

void *SEEN(calloc)(size_t count, size_t each) {
    enum { FRESH = 128 << 10 }; /* a larger block comes from the system, already clear */
    size_t size, cleared = 0;
    if (!gorcce_noting || __builtin_mul_overflow(count, each, &size))
        return calloc(count, each);
    char *block = SEEN(malloc)(size);
    if (block == NULL)
        return NULL;
    if (size < FRESH)
        note_fill(block, size);
    else if (madvise(block, size - size % PAGE, MADV_DONTNEED) == 0)
        cleared = size - size % PAGE;
    memset(block + cleared, 0, size - cleared);
    return block;
}

/* Whether the host moves the block must make no difference, so no copy is noted. */
void *SEEN(realloc)(void *old, size_t size) {
    freed(old);
    return allocated(realloc(old, size), size);
}

void *SEEN(reallocarray)(void *old, size_t count, size_t each) {
    size_t size;
    return __builtin_mul_overflow(count, each, &size) ? (errno = ENOMEM, NULL) : SEEN(realloc)(old, size);
}

void SEEN(free)(void *block) {
    freed(block);
    free(block);
}

/* It may reallocate the program's block, and by how much is up to the host. */
ssize_t SEEN(getdelim)(char **line, size_t *room, int end, FILE *file) {
    if (line != NULL)
        freed(*line);
    return getdelim(line, room, end, file);
}

ssize_t SEEN(__getdelim)(char **line, size_t *room, int end, FILE *file) { return SEEN(getdelim)(line, room, end, file); }

ssize_t SEEN(getline)(char **line, size_t *room, FILE *file) { return SEEN(getdelim)(line, room, '\n', file); }

void *SEEN(mmap)(void *hint, size_t size, int protection, int flags, int file, off_t offset) {
    void *block = mmap(hint, size, protection, flags, file, offset);
    if (gorcce_noting && (flags & MAP_SHARED))
        gorcce_noting->maps_shared = 1;
    allocated(block == MAP_FAILED || protection == PROT_NONE ? NULL : block, size);
    return block;
}

void *SEEN(mmap64)(void *, size_t, int, int, int, off_t) __attribute__((alias("gorcce_seen_mmap")));

int SEEN(munmap)(void *block, size_t size) {
    freed(block);
    return munmap(block, size);
}
