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

    private static final int TUNING_STEPS = 300;
    private static final int BEAM_WIDTH = 1000;
    /** A long search gets more sets of prices, each tuned for a sample of the states that wait. */
    private static final int MAX_RETUNINGS = 16;
    private static final long MAX_RETUNING_WORK = 2_000_000;
    private static final int RETUNING_STEPS = 100;
    private static final int SAMPLES = 50;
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
    private Tuner tuner;
    private int retunings;
    private long retunedAt;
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
            estimate = new Estimate(relaxation, job.best);
            tuner = new Tuner(relaxation, rate, TUNING_STEPS);
        }
        if (ceiling > job.best.score()) {
            switch (stage) {
                case TUNING -> tune(work);
                case BEAM -> beam(work);
                default -> prove(work);
            }
        }
        if (ceiling <= job.best.score()) {
            release();
            return List.of();
        }
        boolean slow = searched > TUNING_STEPS * stepWork / 2;
        return slow && lattice.halves().length > 0 ? halves() : List.of(this);
    }

    private void tune(long work) {
        Maze maze = components.maze;
        long[] held = Arrays.copyOf(maze.start.vars, Maze.ROW);
        Relaxation.Sample root = estimate.sample(maze.untouched, held, maze.potential);
        for (long done = 0; done < work && !tuner.done() && ceiling > job.best.score(); done += stepWork) {
            memory.check();
            long bound = relaxation.bound(root);
            if (bound < bestBound) {
                bestBound = bound;
                bestTerms = terms.copy();
                ceiling = Math.min(ceiling, bound);
            }
            tuner.step(root);
        }
        if (tuner.done()) {
            System.arraycopy(bestTerms.values(), 0, terms.values(), 0, terms.values().length);
            relaxation.prices.refresh();
            relaxation.solve();
            stage = Stage.BEAM;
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
        long cost = RETUNING_STEPS * stepWork;
        if (ceiling > job.best.score() && retunings < MAX_RETUNINGS && cost < MAX_RETUNING_WORK
            && searched - retunedAt > Math.max(cost / 2, searched / 4) && !job.budget.isQuarterFull()) {
            retune();
        }
    }

    private void retune() {
        retunings++;
        retunedAt = searched;
        List<Relaxation.Sample> samples = search.samples(SAMPLES);
        if (!samples.isEmpty()) {
            Relaxation more = new Relaxation(components, lattice, terms.copy(), memory);
            more.solve();
            for (Tuner again = new Tuner(more, rate / 3, RETUNING_STEPS); !again.done(); memory.check()) {
                again.step(samples, job.best.score());
            }
            estimate.add(more);
        }
    }

    private List<Case> halves() {
        release();
        List<Case> halves = new ArrayList<>();
        for (Lattice half : lattice.halves()) {
            halves.add(new Case(job, components, half, terms.copy(), rate * 0.9, ceiling));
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
        tuner = null;
        estimate = null;
    }
}
