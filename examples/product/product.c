/* A matrix product: each UE works out some rows. With an argument it walks B by rows. */
#include <RCCE.h>
#include <stdio.h>

enum { N = 192 };
static double a[N][N], b[N][N], c[N][N];

static void by_columns(int i) {
    for (int j = 0; j < N; j++)
        for (int k = 0; k < N; k++)
            c[i][j] += a[i][k] * b[k][j];
}

static void by_rows(int i) {
    for (int k = 0; k < N; k++)
        for (int j = 0; j < N; j++)
            c[i][j] += a[i][k] * b[k][j];
}

int main(int argc, char **argv) {
    RCCE_init(&argc, &argv);
    int first = N * RCCE_ue() / RCCE_num_ues(), end = N * (RCCE_ue() + 1) / RCCE_num_ues();
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            a[i][j] = 1, b[i][j] = j;

    double trace = 0, total;
    for (int i = first; i < end; i++) {
        (argc > 1 ? by_rows : by_columns)(i);
        trace += c[i][i];
    }
    RCCE_reduce((char *)&trace, (char *)&total, 1, RCCE_DOUBLE, RCCE_SUM, 0, RCCE_COMM_WORLD);
    if (RCCE_ue() == 0)
        printf("trace %.0f: %s\n", total, total == N * N * (N - 1) / 2 ? "verified" : "wrong");
    return RCCE_finalize();
}
