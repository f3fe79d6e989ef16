/* The MPI twin of examples/stencil: the same plate, steps, messages and check.
 *
 *   stencil -steps N */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 64, ROWS_PER_RANK = 4 };
typedef double row[WIDTH];

static row *plate(int first, int n) {
  row *rows = calloc(n + 2, sizeof(row));
  for (int i = 0; i < n + 2; i++) {
    rows[i][0] = 100;
    rows[i][1 + (first + i) * 7 % (WIDTH - 2)] = 50;
  }
  return rows;
}

static void shift(row out, int to, row in, int from) {
  MPI_Sendrecv(out, WIDTH, MPI_DOUBLE, to, 0, in, WIDTH, MPI_DOUBLE, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

/* Returns n rows from first on after some steps, and leaks them. */
static row *solve(int first, int n, int steps, int above, int below) {
  row *now = plate(first, n), *next = plate(first, n);
  while (steps-- > 0) {
    shift(now[1], above, now[n + 1], below);
    shift(now[n], below, now[0], above);
    for (int y = 1; y <= n; y++)
      for (int x = 1; x < WIDTH - 1; x++)
        next[y][x] = (now[y - 1][x] + now[y + 1][x] + now[y][x - 1] + now[y][x + 1]) / 4;
    row *old = now;
    now = next, next = old;
  }
  return now + 1;
}

int main(int argc, char **argv) {
  int me, ranks, steps = argc == 3 ? atoi(argv[2]) : 200;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  int height = ROWS_PER_RANK * ranks, count = ROWS_PER_RANK * WIDTH;
  row *mine = solve(me * ROWS_PER_RANK, ROWS_PER_RANK, steps, me > 0 ? me - 1 : MPI_PROC_NULL, me + 1 < ranks ? me + 1 : MPI_PROC_NULL);
  row *all = calloc(height, sizeof(row));
  MPI_Gather(mine, count, MPI_DOUBLE, all, count, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  int wrong = me == 0 && memcmp(all, solve(0, height, steps, MPI_PROC_NULL, MPI_PROC_NULL), height * sizeof(row));
  if (wrong) fprintf(stderr, "the parallel and the serial solution differ\n");
  MPI_Finalize();
  return wrong;
}
