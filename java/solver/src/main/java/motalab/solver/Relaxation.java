package motalab.solver;

import java.util.Arrays;
import java.util.List;

/**
 * An upper bound on the score, for plays whose final stats lie in a range.
 *
 * <p>Each piece of the maze is played alone, may wait for any higher stats that the rest of the
 * maze could give, and never runs out of HP or currency. In return it pays and earns the prices.
 * A real play is one choice for every piece, and its payments never add up to a loss: the worths
 * of the stats telescope, and currency is won at a price no lower than the one it is spent at.
 * So the sum of the pieces' best values is at least the score of every real play.
 */
final class Relaxation {
    /** The value of what cannot be done. It stays far below any other, however many are added. */
    static final long NONE = -(1L << 60);

    /** A state that prices are tuned for. */
    record Sample(long[] held, int point, int[] parts) { }

    final Components components;
    final Lattice lattice;
    final Prices prices;
    /** By piece, then by point: the most that the piece can earn from there on. */
    final long[][] values;
    /** By point: what is paid for the final stats, if play goes on after the goal. */
    private final long[] closing;
    private final Maze maze;
    /** By deal, then by point: its HP alone, and its HP with the prices. */
    private final long[][] health;
    private final long[][] earnings;
    private final int[][] rise;
    private final int[] shift;
    private final Delta[] costs;
    private final Delta[] gains;
    /** By piece: the highest levels at which it can still be whole. */
    private final int[][] caps;

    Relaxation(Components components, Lattice lattice, Prices.Terms terms, Budget.Account memory) {
        this.components = components;
        this.lattice = lattice;
        maze = components.maze;
        List<Components.Deal> deals = components.deals;
        memory.take(8L * lattice.size * (components.pieces.size() + 2L * deals.size() + 16));
        prices = new Prices(components, lattice, terms);
        values = new long[components.pieces.size()][lattice.size];
        closing = new long[lattice.size];
        earnings = new long[deals.size()][lattice.size];
        health = new long[deals.size()][];
        rise = new int[deals.size()][Lattice.AXES];
        shift = new int[deals.size()];
        costs = new Delta[deals.size()];
        gains = new Delta[deals.size()];
        for (int i = 0; i < deals.size(); i++) {
            prepare(i, deals.get(i));
        }
        caps = new int[values.length][Lattice.AXES];
        for (int id = 0; id < caps.length; id++) {
            long[] own = components.pieces.get(id).own();
            for (int axis = 0; axis < Lattice.AXES; axis++) {
                long others = terms.whole().high[axis] - Lattice.levels(maze, axis, own[Stat.ATK + axis]);
                caps[id][axis] = (int) Math.min(lattice.high[axis], others);
            }
        }
    }

    private void prepare(int i, Components.Deal deal) {
        long[] gain = deal.gain().stream().mapToLong(Long::longValue).toArray();
        costs[i] = new Delta(deal.cost().stream().mapToLong(Long::longValue).toArray(), maze.layout.currencies);
        gains[i] = new Delta(gain, maze.layout.currencies);
        for (int axis = 0; axis < Lattice.AXES; axis++) {
            rise[i][axis] = (int) Lattice.levels(maze, axis, gain[Stat.ATK + axis]);
            shift[i] += rise[i][axis] * lattice.stride[axis];
        }
        health[i] = new long[lattice.size];
        long[] hero = maze.start.vars.clone();
        for (int point = 0; point < lattice.size; point++) {
            lattice.setStats(point, hero);
            long damage = deal.monster() == null ? 0 : deal.monster().damage(hero);
            boolean possible = damage < maze.harm.most[Stat.HP];
            for (int axis = 0; axis < Lattice.AXES; axis++) {
                possible &= lattice.level(point, axis) + rise[i][axis] <= lattice.high[axis];
            }
            possible = possible && (!deal.wins() || lattice.isFinal(point + shift[i]));
            health[i][point] = possible ? (gain[Stat.HP] - damage) * Prices.SCALE : NONE;
        }
    }

    /** Work out every piece's values at the current prices. */
    void solve() {
        for (int deal = 0; deal < earnings.length; deal++) {
            price(deal);
        }
        for (int id = 0; id < values.length; id++) {
            Components.Piece piece = components.pieces.get(id);
            Arrays.fill(values[id], piece.holdsGoal() ? NONE : 0);
            for (Components.Step step : piece.steps()) {
                offer(step, values[id], caps[id]);
            }
            allowWaiting(values[id], caps[id]);
        }
        if (maze.start.tower.playOn) {
            Arrays.setAll(closing, point -> lattice.isFinal(point) ? -prices.worth[point] : NONE);
            allowWaiting(closing, lattice.high);
        }
    }

    private void price(int deal) {
        long[] table = earnings[deal];
        long[] worth = prices.worth;
        int up = shift[deal];
        int end = Math.max(0, lattice.size - up);
        long[] hp = health[deal];
        boolean wins = components.deals.get(deal).wins();
        for (int point = 0; point < end; point++) {
            table[point] = hp[point] + (wins ? 0 : worth[point + up]) - worth[point];
        }
        for (int i = 0; i < costs[deal].stats.length; i++) {
            addTimes(table, -costs[deal].amounts[i], prices.price[costs[deal].stats[i]], 0, end);
        }
        for (int i = 0; i < gains[deal].stats.length; i++) {
            addTimes(table, gains[deal].amounts[i], prices.price[gains[deal].stats[i]], up, end);
        }
    }

    private static void addTimes(long[] table, long amount, long[] price, int up, int end) {
        for (int point = 0; point < end; point++) {
            table[point] += amount * price[point + up];
        }
    }

    /** Raise a piece's values to what a step earns, wherever it can be taken. */
    private void offer(Components.Step step, long[] value, int[] cap) {
        long[] earned = earnings[step.deal()];
        int[] by = rise[step.deal()];
        int up = shift[step.deal()];
        int[] parts = step.parts();
        int width = Math.min(cap[1], lattice.high[1] - by[1]) + 1;
        for (int m = Math.min(cap[2], lattice.high[2] - by[2]); m >= 0; m--) {
            for (int a = Math.min(cap[0], lattice.high[0] - by[0]); a >= 0; a--) {
                int row = m * lattice.stride[2] + a * lattice.stride[0];
                if (parts.length == 1) {
                    long[] rest = values[parts[0]];
                    for (int point = row; point < row + width; point++) {
                        value[point] = Math.max(value[point], earned[point] + rest[point + up]);
                    }
                    continue;
                }
                for (int point = row; point < row + width; point++) {
                    value[point] = Math.max(value[point], earned[point] + sum(parts, point + up));
                }
            }
        }
    }

    /** A piece's value; -1 is no piece. */
    long value(int piece, int point) {
        return piece < 0 ? 0 : values[piece][point];
    }

    long sum(int[] parts, int point) {
        long sum = 0;
        for (int part : parts) {
            sum += values[part][point];
        }
        return sum;
    }

    private void allowWaiting(long[] value, int[] cap) {
        for (int m = cap[2]; m >= 0; m--) {
            for (int a = cap[0]; a >= 0; a--) {
                int row = m * lattice.stride[2] + a * lattice.stride[0];
                int nextAtk = a < cap[0] ? lattice.stride[0] : 0;
                int nextMdef = m < cap[2] ? lattice.stride[2] : 0;
                long best = NONE;
                for (int point = row + cap[1]; point >= row; point--) {
                    long here = Math.max(value[point], Math.max(value[point + nextAtk], value[point + nextMdef]));
                    best = Math.max(best, here);
                    value[point] = best;
                }
            }
        }
    }

    /** The bound for a hero at a point, given the sum of the values of the pieces that are left. */
    long bound(long[] held, int point, long pieces) {
        long total = pieces + prices.worth[point] + closing[point];
        for (int rest = maze.layout.currencies; rest != 0; rest &= rest - 1) {
            int stat = Integer.numberOfTrailingZeros(rest);
            total += held[stat] * prices.price[stat][point];
        }
        return held[Stat.HP] + Math.floorDiv(total, Prices.SCALE);
    }

    long bound(Sample state) {
        return bound(state.held, state.point, sum(state.parts, state.point));
    }

    /** Add to the slopes of the prices: how much of each the best choice from a state uses. */
    void trace(Sample state) {
        prices.worthSlope[state.point]++;
        for (int stat = 0; stat < Stat.COUNT; stat++) {
            if (prices.price[stat] != null) {
                prices.priceSlope[stat][state.point] += state.held[stat];
            }
        }
        for (int part : state.parts) {
            trace(part, state.point);
        }
        if (maze.start.tower.playOn) {
            prices.worthSlope[lastEqual(closing, state.point, lattice.high)]--;
        }
    }

    private void trace(int id, int from) {
        Components.Piece piece = components.pieces.get(id);
        long value = values[id][from];
        if (value == 0 && !piece.holdsGoal()) {
            return;
        }
        int point = lastEqual(values[id], from, caps[id]);
        for (Components.Step step : piece.steps()) {
            int deal = step.deal();
            int after = point + shift[deal];
            if (health[deal][point] != NONE && earnings[deal][point] + sum(step.parts(), after) == value) {
                prices.worthSlope[point]--;
                prices.worthSlope[after] += components.deals.get(deal).wins() ? 0 : 1;
                for (int i = 0; i < costs[deal].stats.length; i++) {
                    prices.priceSlope[costs[deal].stats[i]][point] -= costs[deal].amounts[i];
                }
                for (int i = 0; i < gains[deal].stats.length; i++) {
                    prices.priceSlope[gains[deal].stats[i]][after] += gains[deal].amounts[i];
                }
                for (int part : step.parts()) {
                    trace(part, after);
                }
                return;
            }
        }
    }

    /** The point at which waiting stops paying. */
    private int lastEqual(long[] value, int from, int[] cap) {
        int point = from;
        for (int axis = 0; axis < Lattice.AXES; axis++) {
            while (lattice.level(point, axis) < cap[axis] && value[point + lattice.stride[axis]] == value[from]) {
                point += lattice.stride[axis];
            }
        }
        return point;
    }
}
