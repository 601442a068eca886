package motalab.solver;

import java.util.concurrent.atomic.AtomicLong;

/** The time and memory that one job may use, shared by its threads. */
final class Budget {
    /** What all jobs of this process hold. It stays clear of the heap's limit. */
    private static final AtomicLong PROCESS = new AtomicLong();
    private static final long HEAP = (long) (0.85 * Runtime.getRuntime().maxMemory());

    private final long deadline;
    private final long memory;
    private final AtomicLong held = new AtomicLong();
    private final AtomicLong peak = new AtomicLong();
    private volatile boolean cancelled;

    /** Unwinds a search that must not go on. */
    static final class Spent extends RuntimeException {
        private static final long serialVersionUID = 1;
        final boolean outOfMemory;

        Spent(boolean outOfMemory) {
            super(null, null, false, false);
            this.outOfMemory = outOfMemory;
        }
    }

    Budget(double seconds, long memory) {
        deadline = System.nanoTime() + (long) (Math.min(seconds, 1e9) * 1e9);
        this.memory = memory;
    }

    void cancel() {
        cancelled = true;
    }

    long nanosLeft() {
        return deadline - System.nanoTime();
    }

    /** Throws if the time is up or the job was cancelled. */
    void check() {
        if (cancelled || nanosLeft() < 0) {
            throw new Spent(false);
        }
    }

    boolean isQuarterFull() {
        return held.get() > Math.min(memory, HEAP) / 4;
    }

    /** Give back all that the job holds, once its threads have ended. */
    void close() {
        PROCESS.addAndGet(-held.getAndSet(0));
    }

    long peak() {
        return peak.get();
    }

    Account open() {
        return new Account();
    }

    /** The memory of one structure, which is given back as a whole. */
    final class Account implements AutoCloseable {
        private long bytes;

        /** Call before allocating; throws if that would pass the limit. Negative gives back. */
        void take(long amount) {
            bytes += amount;
            long total = held.addAndGet(amount);
            if ((PROCESS.addAndGet(amount) > HEAP || total > memory) && amount > 0) {
                take(-amount);
                throw new Spent(true);
            }
            peak.accumulateAndGet(total, Math::max);
        }

        long[] longs(long count) {
            take(count < Integer.MAX_VALUE - 8 ? count * Long.BYTES : Stat.HUGE);
            return new long[(int) count];
        }

        void check() {
            Budget.this.check();
        }

        @Override
        public void close() {
            take(-bytes);
        }
    }
}
