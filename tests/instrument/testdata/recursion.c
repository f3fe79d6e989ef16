/* With -O1, all the returns of this recursion have the same registers, apart from the stack pointer. */
#include <stdio.h>

#include "RCCE.h"

static long add_up(int n, long sum) { return n == 0 ? sum : add_up(n - 1, sum + n); }

int main(int argc, char **argv) {
    RCCE_init(&argc, &argv);
    printf("%ld\n", add_up(100000 * argc, 0));
    return RCCE_finalize();
}
