// Works for a good part of a second, and tells nobody.
#include "RCCE.h"

int main(int argc, char **argv) {
    RCCE_init(&argc, &argv);
    for (volatile double x = 0; x < 3e7; x += 1) {}
    return RCCE_finalize();
}
