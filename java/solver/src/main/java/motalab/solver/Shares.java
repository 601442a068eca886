package motalab.solver;

/** Decides what a free thread does next, from the time that each kind of work has had. */
final class Shares {
    enum Work { ANNEALING, PLAIN, PREPARING, CASES, NONE }

    private static final long SECOND = 1_000_000_000;
    /** The search without a bound has this long before the bound is prepared: a large game may be tight. */
    private static final long HEAD_START = SECOND;
    private static final long HOPELESS_HEAD_START = SECOND / 2;
    /** Beside a proof by bounds, annealing has an even share of the time until it has had this. */
    private static final long EVEN_SHARE = 3 * SECOND;
    /** Work that is unlikely to settle the game gets one part in this many. */
    private static final int SIDELINE = 30;

    private final long[] spent = new long[Work.values().length];
    private final boolean anneals;
    private final boolean hopeless;
    private boolean prepares;
    private boolean plainFree;
    private Cases cases;
    /** How long annealing had gone on when it last found a better route. */
    private long lastGain;

    /** `hopeless` says that a search without a bound is very unlikely to end. */
    Shares(boolean anneals, boolean prepares, boolean hopeless) {
        this.anneals = anneals;
        this.prepares = prepares;
        this.hopeless = hopeless;
    }

    private long spent(Work work) {
        return spent[work.ordinal()];
    }

    synchronized Work claim() {
        long proving = spent(Work.PLAIN) + spent(Work.CASES);
        long share = cases != null ? Math.min(proving, EVEN_SHARE) + proving / SIDELINE
            : hopeless ? SIDELINE * proving : proving / 3;
        boolean early = spent(Work.PLAIN) < (hopeless ? HOPELESS_HEAD_START : HEAD_START);
        if (early && hopeless && prepares && plainFree) {
            plainFree = false;
            return Work.PLAIN;
        }
        if (prepares && !early) {
            prepares = false;
            return Work.PREPARING;
        }
        if (anneals && spent(Work.ANNEALING) <= lastGain + share) {
            return Work.ANNEALING;
        }
        if (plainFree && (cases == null || spent(Work.PLAIN) < spent(Work.CASES) / SIDELINE)) {
            plainFree = false;
            return Work.PLAIN;
        }
        return cases != null && cases.hasWork() ? Work.CASES : anneals ? Work.ANNEALING : Work.NONE;
    }

    synchronized void finished(Work work, long nanos, boolean gained) {
        spent[work.ordinal()] += nanos;
        lastGain = gained && work == Work.ANNEALING ? spent(work) : lastGain;
    }

    /** Offer the search without a bound for another turn. */
    synchronized void releasePlain() {
        plainFree = true;
    }

    /** Whether the job can go on without the search that has no bound. */
    synchronized boolean plainIsSideline() {
        return cases != null || hopeless && anneals;
    }

    synchronized void prepared(Cases bounded) {
        cases = bounded;
    }
}
