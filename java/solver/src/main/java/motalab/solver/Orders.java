package motalab.solver;

import java.util.Arrays;

/**
 * The purchases that a play has yet to make. Each currency goes to its most urgent order as soon
 * as there is enough: counted orders come first, then levels, then the habit, each in the order placed.
 */
final class Orders {
    private static final int MAX_PENDING = 16;
    /** One order buys at most this often in a row, which keeps a route's length in bounds. */
    private static final int MAX_BATCH = 1 << 16;

    private final Play play;
    private final long[] pending = new long[MAX_PENDING];
    private int size;
    /** The currencies of the pending orders, as bits. */
    private int currencies;

    Orders(Play play) {
        this.play = play;
    }

    void copyFrom(Orders other) {
        System.arraycopy(other.pending, 0, pending, 0, other.size);
        size = other.size;
        currencies = other.currencies;
    }

    boolean matches(Orders other) {
        return Arrays.equals(pending, 0, size, other.pending, 0, other.size);
    }

    /** The stat that a level order for this way is about, or -1 if it cannot have one. */
    static int statOf(Way way) {
        int stats = way.gainMask() & (1 << Stat.ATK | 1 << Stat.DEF | 1 << Stat.MDEF);
        return stats == 0 || !way.isPurchase() ? -1 : Integer.numberOfTrailingZeros(stats);
    }

    private Way wayOf(long entry) {
        return play.tower.ways[Entry.way(entry)];
    }

    int levelsPending(int currency) {
        int count = 0;
        for (int i = 0; i < size; i++) {
            count += Entry.sort(pending[i]) == Entry.LEVEL && wayOf(pending[i]).costStats[0] == currency ? 1 : 0;
        }
        return count;
    }

    /** A habit replaces the last one of its currency. With too many pending, an order is ignored. */
    void place(long entry) {
        int currency = wayOf(entry).costStats[0];
        for (int i = size - 1; i >= 0 && Entry.sort(entry) == Entry.HABIT; i--) {
            if (Entry.sort(pending[i]) == Entry.HABIT && wayOf(pending[i]).costStats[0] == currency) {
                remove(i);
            }
        }
        if (size < MAX_PENDING && Entry.count(entry) > 0) {
            int at = size++;
            for (; at > 0 && Entry.sort(pending[at - 1]) > Entry.sort(entry); at--) {
                pending[at] = pending[at - 1];
            }
            pending[at] = entry;
            currencies |= 1 << currency;
        }
        fill();
    }

    private void remove(int at) {
        System.arraycopy(pending, at + 1, pending, at, --size - at);
    }

    /** Buy all that can be paid for. */
    void fill() {
        int free = currencies;
        for (int i = 0; i < size && free != 0 && !play.over(); i++) {
            Way way = wayOf(pending[i]);
            int bit = 1 << way.costStats[0];
            if ((free & bit) == 0) {
                continue;
            }
            if (!way.affordable(play.vars) || !fill(i, way)) {
                free &= ~bit;
            } else {
                remove(i--);
            }
        }
    }

    /** Returns whether the order is now complete. */
    private boolean fill(int at, Way way) {
        long entry = pending[at];
        if (Entry.sort(entry) == Entry.ORDER) {
            pending[at] -= buy(entry, way, Entry.count(entry));
            return Entry.count(pending[at]) == 0;
        }
        if (Entry.sort(entry) == Entry.HABIT) {
            buy(entry, way, MAX_BATCH);
            return false;
        }
        int stat = statOf(way);
        long lacking = Entry.count(entry) - play.vars[stat];
        if (lacking > 0) {
            buy(entry, way, (int) Math.min(MAX_BATCH, (lacking - 1) / Math.max(1, way.gainOf(stat, play.vars)) + 1));
        }
        return play.vars[stat] >= Entry.count(entry);
    }

    private int buy(long entry, Way way, int most) {
        int node = Entry.node(entry);
        int bought = 0;
        while (bought < most && way.affordable(play.vars) && sells(node, way) && play.meetsCondition(way)) {
            int batch = play.log == null ? way.repeats(play.vars, most - bought) : 1;
            if (batch > 1) {
                way.trade(play.vars, batch);
            } else {
                play.take(node, way, 0);
            }
            bought += batch;
        }
        return bought;
    }

    private boolean sells(int node, Way way) {
        if (play.inReach(node) && !play.over()) {
            for (Way offered : play.ways(node)) {
                if (offered == way) {
                    return true;
                }
            }
        }
        return false;
    }
}
