package motalab.solver;

import java.util.SplittableRandom;

/**
 * One thread's hunt for routes: ever longer coolings, the last of which ends with the time. Every
 * other one roams, on cheap credit, and those between polish the best route on dearer credit.
 *
 * <p>If roaming ends in a debt that it cannot clear, credit misleads in this game. Then half of the
 * coolings put the roaming plan behind a legal opening, and polishing leaves an opening as it is.
 */
final class Finder {
    private static final long FIRST_COOLING = 40_000_000;
    private static final int GROWTH = 2;
    /** From this length on coolings grow slowly, so that many starts are tried; without a win, sooner. */
    private static final long MANY_TRIES_FROM = 8_000_000_000L;
    private static final double SLOW_GROWTH = 1.25;
    private static final double MISLED_GROWTH = 1.06;
    /** A roaming plan is given up if it ends below a share of the best score, drawn between these. */
    private static final double LEAST_PACE = 0.7;
    private static final double MOST_PACE = 1.1;
    /** Shorter coolings than this end in debt in any game. */
    private static final long OPENINGS_FROM = 2_000_000_000;
    private static final double MOST_FROZEN = 0.4;
    /** What a point of borrowed HP costs at the start of a cooling. */
    private static final double CHEAP = 2;
    private static final double FAIR = 6;
    private static final double DEAR = 40;

    private final Job job;
    private final Sketch sketch;
    /** Null if the game has none. */
    private final Maze maze;
    private final SplittableRandom random;
    private Annealer roamer;
    private Annealer current;
    private int coolings;
    /** Of the roaming plan, when it last set out. */
    private long lastDebt = Long.MAX_VALUE;
    private long length = FIRST_COOLING / GROWTH;

    Finder(Job job, Sketch sketch, Maze maze, int thread) {
        this.job = job;
        this.sketch = sketch;
        this.maze = maze;
        random = new SplittableRandom(thread);
        coolings = thread;
        job.budget.open().take(2 * Decoder.bytes(sketch.start));
        roamer = annealer();
    }

    private Annealer annealer() {
        return new Annealer(sketch, job.best, job.budget, random);
    }

    /** Work for about this long. */
    void advance(long nanos) {
        if (current == null) {
            boolean misled = maze != null && length >= OPENINGS_FROM && roamer.leadsOnCredit();
            boolean slow = length > (misled || job.best.score() > 0 ? MANY_TRIES_FROM : MANY_TRIES_FROM / 4);
            long next = (long) (length * (!slow ? GROWTH : misled ? MISLED_GROWTH : SLOW_GROWTH));
            long left = job.budget.nanosLeft();
            length = left < 2 * next ? left : next;
            current = choose(misled);
        }
        if (current.advance(nanos)) {
            current = null;
        }
    }

    private Annealer choose(boolean misled) {
        int turn = coolings++ % (misled ? 4 : 2);
        Best.Win win = job.best.win();
        if (turn == 0) {
            // No cooling is hot enough to undo a bad first draft.
            boolean trapped = !misled && isTrapped();
            lastDebt = trapped || roamer.debt() == 0 ? Long.MAX_VALUE : roamer.debt();
            roamer = trapped ? annealer() : roamer;
            return begin(roamer, Math.pow(3, random.nextDouble()), CHEAP);
        }
        Annealer fresh = annealer();
        if (misled && (turn != 2 || win.score() == 0)) {
            int[] opening = Opening.find(job, maze, sketch, roamer.steps(), random, length / 2);
            if (opening != null && fresh.adopt(opening, roamer)) {
                return begin(fresh, 1, FAIR);
            }
            fresh = annealer();
        }
        if (win.score() == 0) {
            return begin(roamer, 1, roamer.balance() > 0 ? DEAR : priceFrom(CHEAP));
        }
        fresh.adopt(win.steps(), misled ? random.nextDouble(MOST_FROZEN) : 0);
        return begin(fresh, 0.5, priceFrom(misled ? FAIR : CHEAP));
    }

    private double priceFrom(double least) {
        return least * Math.pow(DEAR / least, random.nextDouble());
    }

    /** Whether the roaming plan lags behind the best win; or, with none, has not even halved its debt. */
    private boolean isTrapped() {
        long best = job.best.score();
        return best > 0 ? roamer.balance() < best * random.nextDouble(LEAST_PACE, MOST_PACE)
            : roamer.debt() > lastDebt / 2;
    }

    private Annealer begin(Annealer annealer, double hot, double price) {
        annealer.begin(new Annealer.Cooling(hot, price, length));
        return annealer;
    }
}
