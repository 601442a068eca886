package motalab.solver;

/** An entry of a plan, packed into a long: a sort, a node, a way and a count. */
final class Entry {
    /** Deal with a node. The way is its place among the ways of whatever tile is there. */
    static final int STEP = 0;
    /** Make `count` purchases, as soon as each can be paid for. The way is an id. */
    static final int ORDER = 1;
    /** From here on, spend all of a currency on this way; or save it, if `count` is 0. */
    static final int HABIT = 2;
    static final long NONE = -1;
    private static final int BITS = 20;
    static final int MAX_COUNT = (1 << BITS) - 1;

    private Entry() { }

    static long of(int sort, int node, int way, int count) {
        return (((long) sort << BITS | node + 1) << BITS | way) << BITS | count;
    }

    static long step(int node, int way) {
        return of(STEP, node, way, 0);
    }

    static int sort(long entry) {
        return (int) (entry >> 3 * BITS);
    }

    static int node(long entry) {
        return ((int) (entry >> 2 * BITS) & MAX_COUNT) - 1;
    }

    static int way(long entry) {
        return (int) (entry >> BITS) & MAX_COUNT;
    }

    static int count(long entry) {
        return (int) entry & MAX_COUNT;
    }
}
