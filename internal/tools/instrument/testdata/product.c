// The function product of work/main.go, for one UE.
#include <stdio.h>
#include <stdlib.h>

#include "RCCE.h"

static double **matrix(int n) {
    double **m = malloc(n * sizeof *m);
    for (int i = 0; i < n; i++)
        m[i] = calloc(n, sizeof **m);
    return m;
}

int main(int argc, char **argv) {
    RCCE_init(&argc, &argv);
    int n = atoi(argv[1]);
    double **a = matrix(n), **b = matrix(n), **c = matrix(n);
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++)
            b[i][j] = i + j, a[i][j] = 1;
    }
    double start = RCCE_wtime();
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
            double sum = 0;
            for (int k = 0; k < n; k++)
                sum += a[i][k] * b[k][j];
            c[i][j] = sum;
        }
    }
    printf("seconds %g corner %g\n", RCCE_wtime() - start, c[0][0]);
    return RCCE_finalize();
}
