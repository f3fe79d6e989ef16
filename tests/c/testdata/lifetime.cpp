// Code that calls the library before main and after it, from the program and from a plugin.
#include <dlfcn.h>

#include <iostream>
#include <stdexcept>

#include "RCCE.h"

static int sum_of_ranks() {
    int me = RCCE_ue(), sum = -1;
    RCCE_allreduce((char *)&me, (char *)&sum, 1, RCCE_INT, RCCE_SUM, RCCE_COMM_WORLD);
    return sum;
}

namespace {
struct Witness {
    const char *name;
    explicit Witness(const char *name) : name(name) { std::cout << name << " begins with " << sum_of_ranks() << std::endl; }
    ~Witness() { std::cout << name << " ends with " << sum_of_ranks() << std::endl; }
};
} // namespace

#ifdef PLUGIN
static Witness witness("plugin");
static int calls;

extern "C" void work() {
    calls++;
    RCCE_barrier(&RCCE_COMM_WORLD);
    throw std::runtime_error("plugin has counted " + std::to_string(calls));
}

__attribute__((destructor)) static void unload() { std::cout << "plugin unloads with " << sum_of_ranks() << std::endl; }
#else
static Witness witness("program");

int main(int, char **argv) {
    try {
        ((void (*)())dlsym(dlopen(argv[1], RTLD_NOW), "work"))();
    } catch (const std::exception &e) {
        std::cout << e.what() << std::endl;
    }
}
#endif
