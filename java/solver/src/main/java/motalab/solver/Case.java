package motalab.solver;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The plays whose final ATK and DEF lie in one range. Its prices are tuned, a beam looks for a
 * good route, and an exact search tries to finish it. If that is slow, the range is halved.
 *
 * <p>The cuts of the search may trade a play for one with higher final stats, which is another
 * case's. Nothing is lost: among the optimal plays, those with the highest stats stay in theirs.
 */
final class Case {
    enum Stage { TUNING, BEAM, PROOF }

    private static final int TUNING_STEPS = (int) Annealer.P("steps", 300);
    private static final double RATE_DECAY = Annealer.P("decay", 30);
    private static final int BEAM_WIDTH = (int) Annealer.P("beam", 300);
    /** About how many table entries are worked out in the time of one unit of search. */
    private static final int ENTRIES_PER_WORK = 40;

    /** No play of this case scores more. */
    volatile long ceiling;
    Stage stage = Stage.TUNING;
    private final Job job;
    private final Components components;
    private final Lattice lattice;
    private final double rate;
    private final long stepWork;
    private Prices.Terms terms;
    private Prices.Terms bestTerms;
    private long bestBound = Stat.HUGE;
    private int steps;
    private long searched;
    private Budget.Account memory;
    private Relaxation relaxation;
    private Estimate estimate;
    private Search search;

    Case(Job job, Components components, Lattice lattice, Prices.Terms terms, double rate, long ceiling) {
        this.job = job;
        this.components = components;
        this.lattice = lattice;
        this.terms = terms;
        this.rate = rate;
        this.ceiling = ceiling;
        long moves = components.pieces.stream().mapToLong(piece -> piece.steps().length + 1).sum();
        stepWork = 1 + moves * lattice.size / ENTRIES_PER_WORK;
    }

    /** Whether it holds its tables, and so should be carried on before another is begun. */
    boolean active() {
        return relaxation != null;
    }

    /** Do some work, and return the cases that are left of this one: itself, its halves, or none. */
    List<Case> advance(long work) {
        if (relaxation == null && ceiling > job.best.score()) {
            memory = job.budget.open();
            relaxation = new Relaxation(components, lattice, terms, memory);
            relaxation.solve();
            estimate = new Estimate(relaxation);
        }
        if (ceiling > job.best.score()) {
            switch (stage) {
                case TUNING -> tune(work);
                case BEAM -> beam(work);
                default -> prove(work);
            }
        }
        if (ceiling <= job.best.score()) {
            if (Annealer.DEBUG) System.err.println("done " + Arrays.toString(lattice.low) + Arrays.toString(lattice.high) + " bound " + bestBound + " steps " + steps + " searched " + searched + " best " + job.best.score());
            release();
            return List.of();
        }
        return searched > TUNING_STEPS * stepWork * Annealer.P("patience", 0.5) && lattice.halves().length > 0 ? halves() : List.of(this);
    }

    private void tune(long work) {
        Maze maze = components.maze;
        long[] held = Arrays.copyOf(maze.start.vars, Maze.ROW);
        int shop = components.shopPiece(maze.untouched, held, maze.potential);
        int[] parts = estimate.piecesOf(maze.untouched);
        if (shop >= 0) {
            parts = Arrays.copyOf(parts, parts.length + 1);
            parts[parts.length - 1] = shop;
        }
        for (long done = 0; done < work && steps < TUNING_STEPS && ceiling > job.best.score(); done += stepWork) {
            memory.check();
            long bound = relaxation.bound(held, 0, relaxation.sum(parts, 0));
            if (bound < bestBound) {
                bestBound = bound;
                bestTerms = terms.copy();
                ceiling = Math.min(ceiling, bound);
            }
            relaxation.trace(parts);
            relaxation.prices.descend(rate * Math.pow(RATE_DECAY, -steps++ / (double) TUNING_STEPS));
            relaxation.solve();
        }
        if (steps == TUNING_STEPS) {
            System.arraycopy(bestTerms.values(), 0, terms.values(), 0, terms.values().length);
            relaxation.prices.refresh();
            relaxation.solve();
            stage = Stage.BEAM;
            if (Annealer.DEBUG) System.err.println("tuned " + Arrays.toString(lattice.low) + Arrays.toString(lattice.high) + " bound " + bestBound + " best " + job.best.score() + " left " + job.budget.nanosLeft() / 1000000);
        }
    }

    private void beam(long work) {
        if (search == null) {
            search = new Search(components.maze, job, estimate, BEAM_WIDTH);
        }
        if (search.advance(work)) {
            release();  // others may have a better route to give before this one is proven
            stage = Stage.PROOF;
        }
    }

    private void prove(long work) {
        if (search == null) {
            search = new Search(components.maze, job, estimate, 0);
        }
        ceiling = search.advance(work) ? 0 : Math.min(ceiling, search.ceiling());
        searched += work;
    }

    private List<Case> halves() {
        release();
        List<Case> halves = new ArrayList<>();
        for (Lattice half : lattice.halves()) {
            halves.add(new Case(job, components, half, terms.copy(), rate * Annealer.P("child", 0.8), ceiling));
        }
        return halves;
    }

    void release() {
        if (search != null) {
            search.close();
        }
        if (memory != null) {
            memory.close();
        }
        search = null;
        relaxation = null;
        estimate = null;
    }
}
