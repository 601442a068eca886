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
    /** While stuck, coolings grow slowly from this length on, so that many starts are tried. */
    private static final long MANY_TRIES_FROM = 8_000_000_000L;
    private static final int SLOW_GROWTH = 16;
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
    private final Annealer roamer;
    private Annealer current;
    private int coolings;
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
            boolean stuck = (misled || job.best.score() == 0) && length > MANY_TRIES_FROM;
            long next = stuck ? length + length / SLOW_GROWTH : GROWTH * length;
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
        if (turn == 0) {
            return begin(roamer, Math.pow(3, random.nextDouble()), CHEAP);
        }
        Best.Win win = job.best.win();
        Annealer fresh = annealer();
        if (misled && (turn != 2 || win.score() == 0)) {
            int[] opening = Opening.find(job, maze, sketch, roamer.steps(), random, length / 2);
            if (opening != null && fresh.adopt(opening, roamer)) {
                return begin(fresh, 1, FAIR);
            }
            fresh = annealer();
        }
        if (win.score() == 0) {
            return begin(roamer, 1, DEAR);
        }
        fresh.adopt(win.steps(), misled ? random.nextDouble(MOST_FROZEN) : 0);
        double least = misled ? FAIR : CHEAP;
        return begin(fresh, 0.5, least * Math.pow(DEAR / least, random.nextDouble()));
    }

    private Annealer begin(Annealer annealer, double hot, double price) {
        annealer.begin(new Annealer.Cooling(hot, price, length));
        return annealer;
    }
}
