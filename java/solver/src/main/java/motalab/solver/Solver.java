package motalab.solver;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/**
 * Shares a job's threads between proving and finding. A short exact search settles most games.
 * After it, each thread takes turns at annealing, and at whatever proof is on offer, until the
 * best route meets the bound.
 */
final class Solver {
    /** The work of the first try, and of a turn at proving. */
    private static final long FIRST_TRY = 600_000;
    private static final long TURN = 200_000;
    private static final long ANNEALING_TURN = 20_000_000;
    /** Annealing has at least this long, and goes on while its last gain is recent. */
    private static final long LEAST_ANNEALING = 150_000_000;
    /** Past this many bits, a search without a bound is very unlikely to end. */
    private static final int HOPELESS_SIZE = 350;

    private final Job job;
    private final Best best;
    private final Play start;
    private final Deque<Prover> idle = new ArrayDeque<>();
    private Prover plainSearch;
    private Maze maze;
    private Cases cases;
    private boolean hopeless;
    private long annealing;
    private long proving;
    private long lastGain;

    Solver(Job job, Play start) {
        this.job = job;
        this.start = start;
        best = job.best;
    }

    void run() {
        if (start.over()) {
            best.tighten(0);
            return;
        }
        try (Budget.Account memory = job.budget.open(); Prover search = open(memory)) {
            long firstTry = job.tree == null ? FIRST_TRY : Stat.HUGE;
            if (job.uses(Technique.FIRST_TRY) && advance(search, firstTry) || best.proven()) {
                return;
            }
            idle.add(search);
            cases = maze != null && job.uses(Technique.BOUND) ? Cases.of(maze, job, memory) : null;
            CompletableFuture<?>[] helpers = IntStream.range(1, job.threads)
                .mapToObj(i -> CompletableFuture.runAsync(() -> job.guard(() -> work(i)), Job.THREADS))
                .toArray(CompletableFuture[]::new);
            job.guard(() -> work(0));
            CompletableFuture.allOf(helpers).join();
        }
    }

    private Prover open(Budget.Account memory) {
        if (start.tower.isPlain() && job.uses(Technique.UNTOUCHED)) {
            maze = new Maze(start, memory);
            best.tighten(maze.ceiling(maze.potential));
            hopeless = maze.size > HOPELESS_SIZE;
            Search search = new Search(maze, job, null, 0);
            plainSearch = job.tree == null ? search : new Recording(search, job.tree);
        } else {
            hopeless = start.tower.size > HOPELESS_SIZE;
            plainSearch = new Enumeration(start, best, job.budget);
        }
        return plainSearch;
    }

    private boolean advance(Prover prover, long work) {
        boolean done = prover.advance(work);
        best.tighten(done ? 0 : prover.ceiling());
        return done;
    }

    private void work(int thread) {
        Annealer annealer = null;
        while (!best.proven()) {
            job.budget.check();
            long began = System.nanoTime();
            Prover prover = claim();
            if (prover != null) {
                advance(prover, TURN);
                release(prover, System.nanoTime() - began);
            } else if (job.uses(Technique.ANNEALING)) {
                long before = best.score();
                annealer = annealer == null ? new Annealer(new Sketch(start), best, job.budget, thread + (long) Annealer.P("seed", 0)) : annealer;
                annealer.advance(ANNEALING_TURN);
                annealed(System.nanoTime() - began, best.score() > before);
            } else {
                java.util.concurrent.locks.LockSupport.parkNanos(1_000_000);
            }
        }
    }

    private synchronized Prover claim() {
        long share = hopeless && cases == null ? 30 * proving : proving / 8;
        boolean anneal = job.uses(Technique.ANNEALING) && (Annealer.P("only", 0) > 0 || annealing < LEAST_ANNEALING + 2 * lastGain + share);
        return anneal ? null : cases != null ? cases.hasWork() ? cases : null : idle.poll();
    }

    private synchronized void release(Prover prover, long nanos) {
        proving += nanos;
        if (prover != cases) idle.add(prover);
    }

    private synchronized void annealed(long nanos, boolean gained) {
        annealing += nanos;
        lastGain = gained ? annealing : lastGain;
    }
}
