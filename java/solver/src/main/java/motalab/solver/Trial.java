package motalab.solver;

import java.util.Arrays;

/**
 * A play on credit: what is lacking is lent, and the debt is counted. A trial without debt is a
 * legal play.
 */
final class Trial {
    final Play play;
    final long[] debts = new long[Stat.COUNT];
    /** The least that `balance` has been since the caller last set this. */
    long lowest;
    final Orders orders;

    Trial(Play start) {
        play = new Play(start);
        orders = new Orders(play);
    }

    void copyFrom(Trial other) {
        play.copyFrom(other.play);
        System.arraycopy(other.debts, 0, debts, 0, debts.length);
        orders.copyFrom(other.orders);
    }

    /** Whether the two differ in nothing but HP and its debt. */
    boolean matches(Trial other) {
        return Arrays.equals(play.vars, 1, play.vars.length, other.play.vars, 1, play.vars.length)
            && Arrays.equals(debts, 1, debts.length, other.debts, 1, debts.length)
            && orders.matches(other.orders) && play.ending == other.play.ending
            && Arrays.equals(play.area.marks, other.play.area.marks);
    }

    /** The HP held, less what was lent. */
    long balance() {
        return play.vars[Stat.HP] - debts[Stat.HP];
    }

    void setBalance(long balance, long debt) {
        debts[Stat.HP] = debt;
        play.vars[Stat.HP] = balance + debt;
    }

    boolean inDebt() {
        for (long debt : debts) {
            if (debt > 0) {
                return true;
            }
        }
        return false;
    }

    /** Play a way that is in reach, on credit if need be. */
    void take(int node, Way way, long damage) {
        if (damage == Monster.IMPOSSIBLE) {
            lend(Stat.ATK, way.monster.leastAtk(play.vars));
            take(node, way, way.damage(play.vars));
            return;
        }
        for (int i = 0; i < way.costs.length; i++) {
            lend(way.costStats[i], way.cost(i, play.vars));
        }
        lowest = Math.min(lowest, balance() - damage);
        lend(Stat.HP, damage + 1);
        play.take(node, way, damage);
        orders.fill();
    }

    private void lend(int stat, long needed) {
        if (play.vars[stat] < needed) {
            debts[stat] = Stat.plus(debts[stat], needed - play.vars[stat]);
            play.vars[stat] = needed;
        }
    }
}
