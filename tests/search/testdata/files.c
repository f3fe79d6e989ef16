// UEs that share a file. It runs as: PROGRAM NAME FILE. files/main.go is the same in Go.
#include <assert.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "RCCE.h"

static const char *name, *path;

static int is(const char *scene) { return strcmp(name, scene) == 0; }

static void barrier(void) { RCCE_barrier(&RCCE_COMM_WORLD); }

static int get(void) {
    FILE *file = fopen(path, "r");
    int digit = fgetc(file);
    fclose(file);
    return digit - '0';
}

static FILE *put(int count, const char *mode) {
    FILE *file = fopen(path, mode);
    fputc('0' + count, file);
    return file;
}

int main(int argc, char **argv) {
    RCCE_init(&argc, &argv);
    name = argv[1], path = argv[2];
    int first = RCCE_ue() == 0;
    if (is("log")) return fclose(put(1, "a"));
    if (is("claims")) return unlink(path), 0;
    if (is("locks-a-log")) return lockf(fileno(put(1, "a")), F_TEST, 0), 0;
    if (is("offsets")) return ftell(fopen(path, "a")) < 0;
    const char *folder = strcat(strcpy((char[4096]){0}, path), ".d");
    if (is("makes-a-folder")) return first && mkdir(folder, 0700);
    if (is("makes-a-missing-folder")) return stat(folder, &(struct stat){0}) && mkdir(folder, 0700);
    if (is("counts-runs")) return first && fclose(put(get() + 1, "w"));
    if (is("input")) return get();
    if (is("listed") || is("parts")) {
        char own[4096];
        snprintf(own, sizeof own, "%s%d", path, RCCE_ue());
        fclose(fopen(own, "w"));
        if (is("parts")) barrier();
        return glob(strcat(strcpy(own, path), "*"), 0, NULL, &(glob_t){0});
    }
    FILE *file = first ? put(0, "w") : NULL;
    if (first && !is("closed-late")) fclose(file);
    barrier();
    if (is("closed-late")) return first ? fclose(file) : get() > 0;
    if (is("locked")) RCCE_acquire_lock(0);
    fclose(put(get() + 1, "w"));
    if (is("locked")) RCCE_release_lock(0);
    barrier();
    assert(get() == RCCE_num_ues());
    return 0;
}
