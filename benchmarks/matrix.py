"""A `coupling_matrix` of 5,000 series of 1,000 points: `python -m benchmarks.matrix`."""

import numpy as np

import whodrives as wd
from benchmarks.scaling import cost


def main():
    rng = np.random.default_rng(0)
    table, growth = rng.uniform(0.2, 0.8, (1000, 5000)), rng.uniform(3.7, 3.95, 5000)
    for t in range(1, len(table)):
        table[t] = growth * table[t - 1] * (1 - table[t - 1])
    table += 0.01 * rng.normal(size=table.shape)

    def matrix(series):
        return wd.coupling_matrix(series, embedding=wd.Embedding.uniform(4), theiler=0)

    matrix(table[:, :20])  # compiles
    seconds, megabytes = cost(matrix, [table])
    print(f"{seconds:.1f} s (target 20) and {megabytes:.0f} MB, of which the result is 200")


if __name__ == "__main__":
    main()
