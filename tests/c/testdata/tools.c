/* Bugs that a debugger or a sanitizer is to find, and a correct program. */
#include <signal.h>
#include <unistd.h>

#include "RCCE.h"
#include "check.h"

static char message[24] = "hello";

static void deliver(char *to) {
    if (me == 0)
        RCCE_send(message, sizeof message, 1);
    else
        RCCE_recv(to, sizeof message, 0); /* line: receive */
}

static void correct(void) {
    char *to = malloc(sizeof message);
    deliver(to);
    CHECK(me == 0 || strcmp(to, message) == 0);
    free(to);
}

static void overrun(void) {
    char *to = malloc(16);
    deliver(to);
    free(to);
}

static void wild(void) { deliver((char *)16); }

static void null(void) { *(volatile int *volatile)(long)(me / 2) = 1; /* line: null */ }

/* UE 0 stops in its debugger while UE 1 waits. */
static void waiting(void) {
    int pid = getpid();
    OK(RCCE_bcast((char *)&pid, sizeof pid, 1, RCCE_COMM_WORLD));
    if (me == 0) {
        usleep(300000);
        if (getenv("TRAP_SELF"))
            __builtin_trap();
        kill(pid, SIGINT); /* as Ctrl-C would */
        return;
    }
    deliver(message);
}

int main(int argc, char **argv) {
    begin(&argc, &argv);
    SCENE(correct) SCENE(overrun) SCENE(wild) SCENE(null) SCENE(waiting)
    return 8;
}
