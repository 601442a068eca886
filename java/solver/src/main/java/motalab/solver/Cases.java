package motalab.solver;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** The proof by bounds: a search split on the final stats. Threads work on different cases. */
final class Cases implements Prover {
    /** The most entries in the tables of one case. */
    private static final long MAX_ENTRIES = 12_000_000;
    /** With larger numbers than these, the sums in the tables could overflow. */
    private static final long MAX_HP = 1L << 30;
    private static final long MAX_CURRENCY = 1L << 17;
    private static final Comparator<Case> URGENCY = Comparator.comparing(Case::active)
        .thenComparing(each -> each.stage != Case.Stage.PROOF).thenComparingLong(each -> each.ceiling);

    private final List<Case> open = new ArrayList<>();
    private final List<Case> waiting = new ArrayList<>();

    private Cases(Case whole) {
        open.add(whole);
        waiting.add(whole);
    }

    /** Null if the bound does not apply to the maze, or its tables would be too large. */
    static Cases of(Maze maze, Job job) {
        boolean small = maze.harm.most[Stat.HP] < MAX_HP && Arrays.stream(
            new Delta(maze.harm.most, maze.layout.currencies).amounts).allMatch(n -> n < MAX_CURRENCY);
        if (!small || Lattice.whole(maze, MAX_ENTRIES / Math.max(1, maze.size)) == null) {
            return null;
        }
        Budget.Account memory = job.budget.open();
        Components components = Components.of(maze, memory);
        Lattice whole = components == null ? null
            : Lattice.whole(maze, MAX_ENTRIES / (components.pieces.size() + 2L * components.deals.size()));
        if (whole == null) {
            memory.close();
            return null;
        }
        double rate = (double) maze.potential[Stat.HP] / Math.max(1, maze.size);
        Prices.Terms terms = new Prices.Terms(whole, maze.layout.currencies);
        return new Cases(new Case(job, components, whole, terms, rate, Stat.HUGE));
    }

    @Override
    public boolean advance(long work) {
        Case taken = take();
        return taken != null && replace(taken, taken.advance(work));
    }

    private synchronized Case take() {
        Case next = waiting.stream().max(URGENCY).orElse(null);
        waiting.remove(next);
        return next;
    }

    private synchronized boolean replace(Case old, List<Case> left) {
        open.remove(old);
        open.addAll(left);
        waiting.addAll(left);
        return open.isEmpty();
    }

    synchronized boolean hasWork() {
        return !waiting.isEmpty();
    }

    @Override
    public synchronized long ceiling() {
        return open.stream().mapToLong(each -> each.ceiling).max().orElse(0);
    }

    @Override
    public synchronized void close() {
        open.forEach(Case::release);
    }
}
