package motalab.solver;

import java.util.Arrays;

/**
 * The Lagrangian prices of a bound: a worth for each point of the lattice, and a price for each
 * currency that never rises with the stats. Any such prices give a true bound; they are tuned,
 * with Adam (Kingma and Ba, 2015) on the subgradient, only to make it low.
 */
final class Prices {
    /** Prices are whole numbers of this many parts of one HP, so that no rounding can lose a win. */
    static final int SCALE = 1 << 10;
    private static final double MAX_PRICE = 1L << 30;

    /** By point. */
    final long[] worth;
    /** By stat, then by point; null for a stat that is no currency. */
    final long[][] price = new long[Maze.ROW][];
    /** How much the bound rises with each of them. The bound fills these in. */
    final double[] worthSlope;
    final double[][] priceSlope = new double[Maze.ROW][];
    private final Lattice lattice;
    private final Terms terms;
    private final int[] currencies;
    private final double[] typicalCost = new double[Maze.ROW];
    private final double[] slope;
    private final double[] mean;
    private final double[] square;
    private int steps;

    /**
     * What the prices are made of, laid out on the whole lattice so that a smaller one can start
     * from them: a term for each point; a worth for each level gained; and for each currency, a
     * part of its price that is lost on leaving each level.
     */
    record Terms(Lattice whole, double[] values) {
        Terms(Lattice whole, int currencies) {
            this(whole, new double[whole.size + (1 + Integer.bitCount(currencies)) * levels(whole)]);
        }

        private static int levels(Lattice whole) {
            return Arrays.stream(whole.high).sum() + Lattice.AXES;
        }

        /** Group 0 is the worth, and the currencies follow. */
        int first(int group, int axis) {
            return whole.size + group * levels(whole) + Arrays.stream(whole.high, 0, axis).sum() + axis;
        }

        Terms copy() {
            return new Terms(whole, values.clone());
        }
    }

    Prices(Components components, Lattice lattice, Terms terms) {
        this.lattice = lattice;
        this.terms = terms;
        worth = new long[lattice.size];
        worthSlope = new double[lattice.size];
        long[] ones = new long[Maze.ROW];
        Arrays.fill(ones, 1);
        currencies = new Delta(ones, components.maze.layout.currencies).stats;
        for (int stat : currencies) {
            price[stat] = new long[lattice.size];
            priceSlope[stat] = new double[lattice.size];
            typicalCost[stat] = components.deals.stream().mapToLong(deal -> deal.cost().get(stat))
                .filter(cost -> cost > 0).min().orElse(1);
        }
        slope = new double[terms.values.length];
        mean = new double[slope.length];
        square = new double[slope.length];
        refresh();
    }

    private int own(int a, int d, int m) {
        return a * terms.whole.stride[0] + d + m * terms.whole.stride[2];
    }

    /** Work the tables out from the terms. */
    void refresh() {
        fill(worth, 0);
        for (int i = 0; i < currencies.length; i++) {
            fill(price[currencies[i]], i + 1);
        }
    }

    private void fill(long[] table, int group) {
        long[][] sums = new long[Lattice.AXES][];
        for (int axis = 0; axis < Lattice.AXES; axis++) {
            int top = lattice.high[axis];
            int first = terms.first(group, axis);
            sums[axis] = new long[top + 1];
            long sum = 0;
            for (int i = 0; i <= top; i++) {
                int level = group == 0 ? i : top - i;
                sum += Math.round(terms.values[first + level] * SCALE);
                sums[axis][level] = sum;
            }
        }
        int point = 0;
        for (int m = 0; m <= lattice.high[2]; m++) {
            for (int a = 0; a <= lattice.high[0]; a++) {
                for (int d = 0; d <= lattice.high[1]; d++) {
                    long own = group == 0 ? (long) (terms.values[own(a, d, m)] * SCALE) : 0;
                    table[point++] = sums[0][a] + sums[1][d] + sums[2][m] + own;
                }
            }
        }
    }

    /** Move every term by about `rate` HP against its slope. */
    void descend(double rate) {
        Arrays.fill(slope, 0);
        gather(worthSlope, 0);
        for (int i = 0; i < currencies.length; i++) {
            gather(priceSlope[currencies[i]], i + 1);
        }
        steps++;
        double bias = Math.sqrt(1 - Math.pow(0.99, steps)) / (1 - Math.pow(0.8, steps));
        move(0, terms.whole.size, rate * bias * 0.5, -MAX_PRICE);
        move(terms.whole.size, terms.first(1, 0), rate * bias, -MAX_PRICE);
        double spread = Math.pow(Arrays.stream(lattice.high).sum() + Lattice.AXES, 0.7);
        for (int i = 0; i < currencies.length; i++) {
            move(terms.first(i + 1, 0), terms.first(i + 2, 0), rate * bias / spread / typicalCost[currencies[i]], 0);
        }
        refresh();
    }

    private void gather(double[] byPoint, int group) {
        for (int point = 0; point < lattice.size; point++) {
            if (byPoint[point] == 0) {
                continue;
            }
            if (group == 0) {
                slope[own(lattice.level(point, 0), lattice.level(point, 1), lattice.level(point, 2))] += byPoint[point];
            }
            for (int axis = 0; axis < Lattice.AXES; axis++) {
                int level = lattice.level(point, axis);
                int first = terms.first(group, axis);
                for (int i = group == 0 ? 0 : level; i <= (group == 0 ? level : lattice.high[axis]); i++) {
                    slope[first + i] += byPoint[point];
                }
            }
            byPoint[point] = 0;
        }
    }

    private void move(int from, int to, double rate, double least) {
        for (int i = from; i < to; i++) {
            if (slope[i] != 0 || square[i] != 0) {
                mean[i] += 0.2 * (slope[i] - mean[i]);
                square[i] += 0.01 * (slope[i] * slope[i] - square[i]);
                double value = terms.values[i] - rate * mean[i] / (Math.sqrt(square[i]) + 0.01);
                terms.values[i] = Math.max(least, Math.min(MAX_PRICE, value));
            }
        }
    }
}
