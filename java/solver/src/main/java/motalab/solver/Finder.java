package motalab.solver;

import java.util.SplittableRandom;

/**
 * One thread's hunt for routes: ever longer coolings, the last of which ends with the time. Every
 * other one roams, on cheap credit. Those between polish the best route on dear credit; or, while
 * there is none, start from an opening that needs no credit, since a tight opening is a puzzle
 * which the plans that borrow never come near.
 */
final class Finder {
    private static final long FIRST_COOLING = 40_000_000;
    private static final int GROWTH = 2;
    /** Without a win, coolings grow slowly from this length on, so that many starts are tried. */
    private static final long MANY_TRIES_FROM = 8_000_000_000L;
    /** What a point of borrowed HP costs at the start of a cooling. */
    private static final double CHEAP = 2;
    private static final double DEAR = 40;
    /** An opening is looked for only once coolings are this long, and for a small share of one. */
    private static final long OPENINGS_FROM = 500_000_000;
    private static final long NANOS_PER_BEAM_WORK = 2000;
    private static final int MAX_WIDTH = 1 << 15;

    private final Job job;
    private final Sketch sketch;
    /** Null if the game has none. */
    private final Maze maze;
    private final SplittableRandom random;
    private final Annealer roamer;
    private Annealer current;
    private int coolings;
    private int width = 256;
    private long length = FIRST_COOLING / GROWTH;

    Finder(Job job, Sketch sketch, Maze maze, int thread) {
        this.job = job;
        this.sketch = sketch;
        this.maze = maze;
        random = new SplittableRandom(thread);
        coolings = thread;
        job.budget.open().take(2 * Decoder.bytes(sketch.start));
        roamer = annealer(sketch);
    }

    private Annealer annealer(Sketch of) {
        return new Annealer(of, job.best, job.budget, random);
    }

    /** Work for about this long. */
    void advance(long nanos) {
        if (current == null) {
            long left = job.budget.nanosLeft();
            long next = job.best.score() == 0 && length > MANY_TRIES_FROM ? length + length / 8 : GROWTH * length;
            length = left < 2 * next ? left : next;
            current = choose();
        }
        if (current.advance(nanos)) {
            current = null;
        }
    }

    private Annealer choose() {
        Best.Win win = job.best.win();
        boolean opens = maze != null && length >= OPENINGS_FROM;
        if (coolings++ % 2 == 0) {
            roamer.begin(new Annealer.Cooling(Math.pow(3, random.nextDouble()), CHEAP, length));
            return roamer;
        }
        if (win.score() == 0 && !opens) {
            roamer.begin(new Annealer.Cooling(1, DEAR, length));
            return roamer;
        }
        Annealer fresh = annealer(win.score() > 0 ? sketch : new Sketch(opening()));
        if (win.score() > 0) {
            fresh.adopt(win.steps());
        }
        double price = win.score() > 0 ? CHEAP * Math.pow(DEAR / CHEAP, random.nextDouble()) : CHEAP;
        fresh.begin(new Annealer.Cooling(win.score() > 0 ? 0.5 : 1, price, length));
        return fresh;
    }

    /** A logged play of some first moves, after which a beam could still go on for several times as many. */
    private Play opening() {
        while (true) {
            try (Search beam = new Search(maze, job, null, width)) {
                if (!beam.advance(length / NANOS_PER_BEAM_WORK) || width >= MAX_WIDTH) {
                    return beam.partOfLastLine(random.nextDouble(0.05, 0.3));
                }
            }
            width *= 2;  // every line came to a dead end
        }
    }
}
