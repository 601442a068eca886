package motalab.solver;

import java.util.Arrays;

/**
 * A play of a plan, on credit: HP and keys that are lacking are lent, and the debt is counted.
 * A trial without debt is a legal play.
 */
final class Trial {
    /** One entry buys at most this often in a row, which keeps a decoding short. */
    private static final int MAX_BATCH = 1 << 16;

    final Play play;
    final long[] debts = new long[Stat.COUNT];
    /** For each currency, the order that is not yet filled, then its habit. */
    private final long[] shopping = new long[2 * Stat.COUNT];
    /** The currencies that have an order or a habit, as bits. */
    private int spending;

    Trial(Play start) {
        play = new Play(start);
        Arrays.fill(shopping, Entry.NONE);
    }

    void copyFrom(Trial other) {
        play.copyFrom(other.play);
        System.arraycopy(other.debts, 0, debts, 0, debts.length);
        System.arraycopy(other.shopping, 0, shopping, 0, shopping.length);
        spending = other.spending;
    }

    /** Whether the two differ in nothing but HP and its debt. */
    boolean matches(Trial other) {
        return Arrays.equals(play.vars, 1, play.vars.length, other.play.vars, 1, play.vars.length)
            && Arrays.equals(debts, 1, debts.length, other.debts, 1, debts.length)
            && Arrays.equals(shopping, other.shopping) && play.ending == other.play.ending
            && Arrays.equals(play.area.marks, other.play.area.marks);
    }

    boolean inDebt() {
        for (long debt : debts) {
            if (debt > 0) {
                return true;
            }
        }
        return false;
    }

    /** Play an entry. Returns false, with nothing changed, if that is not possible yet. */
    boolean perform(long entry) {
        if (Entry.sort(entry) != Entry.STEP) {
            int currency = play.tower.ways[Entry.way(entry)].costStats[0];
            shopping[2 * currency + Entry.sort(entry) - Entry.ORDER] = Entry.count(entry) == 0 ? Entry.NONE : entry;
            spending |= 1 << currency;
        } else if (!step(Entry.node(entry), Entry.way(entry))) {
            return false;
        }
        for (int rest = play.over() ? 0 : spending; rest != 0; rest &= rest - 1) {
            spend(Integer.numberOfTrailingZeros(rest));
        }
        return true;
    }

    private boolean step(int node, int place) {
        if (!play.inReach(node)) {
            return false;
        }
        Way[] ways = play.ways(node);
        if (ways.length == 0) {
            return false;
        }
        Way way = ways[Math.min(place, ways.length - 1)];
        long[] vars = play.vars;
        long damage = way.damage(vars);
        if (damage >= Stat.LIMIT || !play.meetsCondition(way)) {
            return false;
        }
        for (int i = 0; i < way.costs.length; i++) {
            lend(way.costStats[i], way.cost(i, vars));
        }
        lend(Stat.HP, damage + 1);
        play.take(node, way, damage);
        return true;
    }

    private void lend(int stat, long needed) {
        if (play.vars[stat] < needed) {
            debts[stat] = Stat.plus(debts[stat], needed - play.vars[stat]);
            play.vars[stat] = needed;
        }
    }

    private void spend(int currency) {
        long order = shopping[2 * currency];
        if (order != Entry.NONE) {
            order -= buy(order, Entry.count(order));
            shopping[2 * currency] = Entry.count(order) == 0 ? Entry.NONE : order;
            if (Entry.count(order) > 0 && play.inReach(Entry.node(order))) {
                return;
            }
        }
        if (shopping[2 * currency + 1] != Entry.NONE) {
            buy(shopping[2 * currency + 1], MAX_BATCH);
        } else if (shopping[2 * currency] == Entry.NONE) {
            spending &= ~(1 << currency);
        }
    }

    private int buy(long entry, int most) {
        Way way = play.tower.ways[Entry.way(entry)];
        int node = Entry.node(entry);
        int bought = 0;
        while (bought < most && way.affordable(play.vars) && (bought > 0 || sells(node, way))
            && play.meetsCondition(way)) {
            play.take(node, way, 0);
            bought++;
        }
        return bought;
    }

    private boolean sells(int node, Way way) {
        if (play.inReach(node)) {
            for (Way offered : play.ways(node)) {
                if (offered == way) {
                    return true;
                }
            }
        }
        return false;
    }
}
