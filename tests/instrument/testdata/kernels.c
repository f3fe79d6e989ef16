/* Work for the benchmark. Each scene takes the host some 30 ms. */
#include "scenes.h"

enum { N = 200 };
double a[N][N], b[N][N], c[N][N];
int keys[1 << 18];

static void product(void) {
    for (int round = 0; round < 4; round++)
        for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++) {
                double sum = c[i][j];
                for (int k = 0; k < N; k++)
                    sum += a[i][k] * b[k][j];
                c[i][j] = sum;
            }
}

static void stencil(void) {
    for (int round = 0; round < 600; round++) {
        double(*from)[N] = round % 2 ? a : b, (*to)[N] = round % 2 ? b : a;
        for (int i = 1; i < N - 1; i++)
            for (int j = 1; j < N - 1; j++)
                to[i][j] = 0.25 * (from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1]);
    }
}

static int ascending(const void *x, const void *y) { return *(const int *)x - *(const int *)y; }

static void sort(void) {
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        keys[i] = rand() / 2;
    qsort(keys, sizeof keys / sizeof *keys, sizeof *keys, ascending);
}

static void collatz(void) {
    for (long first = 1; first < 200000; first++)
        for (long n = first; n != 1; n = n % 2 ? 3 * n + 1 : n / 2)
            keys[0]++;
}

MAIN(SCENE(product), SCENE(stencil), SCENE(sort), SCENE(collatz))
