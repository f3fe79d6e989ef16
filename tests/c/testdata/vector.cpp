// RCCE.h alone gives C++ the calls, stdio.h and stdlib.h.
#include <iostream>
#include <vector>

#include "RCCE.h"

long long RC_global_clock();

int RCCE_APP(int argc, char **argv) {
    RCCE_init(&argc, &argv);
    std::vector<int> mine(3, RCCE_ue()), sum(3);
    RCCE_allreduce((char *)mine.data(), (char *)sum.data(), 3, RCCE_INT, RCCE_SUM, RCCE_COMM_WORLD);
    if (argc > 1) // buffers whose addresses depend on the mode
        for (int size = 1 << 10; size <= 1 << 20; size += size / 2) {
            std::vector<char> block(size);
            char *raw = new char[size]();
            RCCE_bcast(block.data(), size, 0, RCCE_COMM_WORLD);
            RCCE_bcast(raw, size, 0, RCCE_COMM_WORLD);
            delete[] raw;
        }
    if (argc > 2)
        return sum.at(argc + 9); /* line: range */
    try {
        throw RC_global_clock() > 0 ? sum.at(2) : -1;
    } catch (int total) {
        std::cout << "sum " << total << '\n';
    }
    return RCCE_finalize();
}
