package motalab.solver.rules;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;

/** One way to deal with a tile: a condition and an effect. */
public final class Way {
    public static final int NO_ENDING = 0;
    public static final int GOAL = 1;

    public final int id;
    /** Null if there is no condition. */
    public final Expr needs;
    public final int[] costStats;
    public final long[] costs;
    /** If it is not 0, gold is among the costs. */
    public final long priceStep;
    /** Null if there is no fight. */
    public final Monster monster;
    public final int[] gainStats;
    public final long[] gains;
    public final boolean doubles;
    public final boolean stays;
    public final int ending;
    public final Effect[] script;
    /** The script's assignments, and the variables that they change. */
    public final List<Effect.Assign> assignments;
    public final int[] writes;
    /** If it belongs to no tile: the nodes on which it can be taken; none for all. */
    public final int[] where;
    /** For a step onto or off a hazard, the node that it enters; else -1. */
    public final int onto;

    public Way(int id, Input in, Monster[] monsters) {
        this.id = id;
        needs = in.nextFlag() ? Expr.read(in) : null;
        costStats = in.nextInts();
        costs = in.nextLongs();
        priceStep = in.next();
        int kind = in.nextInt();
        monster = kind < 0 ? null : monsters[kind];
        gainStats = in.nextInts();
        gains = in.nextLongs();
        doubles = in.nextFlag();
        stays = in.nextFlag();
        ending = in.nextInt();
        script = Effect.readScript(in);
        assignments = Effect.find(script, Effect.Assign.class);
        writes = script.length == 0 ? new int[0]
            : assignments.stream().mapToInt(Effect.Assign::variable).distinct().toArray();
        where = in.nextInts();
        onto = in.nextInt();
    }

    /** A pick-up that stands for all the items of a room. It is not among the game's ways. */
    public Way(Delta items) {
        id = -1;
        needs = null;
        costStats = new int[0];
        costs = new long[0];
        priceStep = 0;
        monster = null;
        gainStats = items.stats;
        gains = items.amounts;
        doubles = false;
        stays = false;
        ending = NO_ENDING;
        script = new Effect[0];
        assignments = List.of();
        writes = new int[0];
        where = new int[0];
        onto = -1;
    }

    public boolean conditionHolds(long[] vars) {
        return needs == null || needs.value(vars) != 0;
    }

    /** The values that its script can give to a variable that only ever gets constants: a tile, a place, an ending. */
    public long[] constants(int variable) {
        return assignments.isEmpty() ? new long[0] : assignments.stream().filter(each -> each.variable() == variable)
            .mapToLong(each -> ((Expr.Constant) each.value()).number()).toArray();
    }

    public boolean mayWin() {
        return ending == GOAL
            || !assignments.isEmpty() && Arrays.stream(constants(Stat.ENDING)).anyMatch(reached -> reached == GOAL);
    }

    /** What it adds to each variable, loot included and its script aside. */
    public long[] gainRow(long[] vars) {
        long[] row = new long[vars.length];
        for (int i = 0; i < gains.length; i++) {
            row[gainStats[i]] = gain(i, vars);
        }
        if (monster != null) {
            row[Stat.GOLD] += monster.gold.value(vars);
            row[Stat.EXP] += monster.exp.value(vars);
        }
        return row;
    }

    /** The variables that it can change, besides HP by a fight. */
    public BitSet changes() {
        BitSet changed = new BitSet();
        Stream.of(costStats, gainStats, writes).flatMapToInt(Arrays::stream).forEach(changed::set);
        if (monster != null) {
            changed.set(Stat.GOLD, Stat.EXP + 1);
        }
        if (priceStep != 0) {
            changed.set(Stat.PURCHASES);
        }
        return changed;
    }

    /** The stats that it costs, as bits, damage aside. */
    public int costMask() {
        return maskOf(costStats);
    }

    /** The i-th cost for a hero with these variables. */
    public long cost(int i, long[] vars) {
        return priceStep == 0 || costStats[i] != Stat.GOLD
            ? costs[i] : costs[i] + Stat.times(priceStep, vars[Stat.PURCHASES]);
    }

    /** The i-th gain for a hero with these variables. */
    public long gain(int i, long[] vars) {
        return doubles ? Stat.times(gains[i], 1L << Math.min(61, vars[Stat.TOKENS])) : gains[i];
    }

    /** What it adds to one stat, loot aside. */
    public long gainOf(int stat, long[] vars) {
        for (int i = 0; i < gains.length; i++) {
            if (gainStats[i] == stat) {
                return gain(i, vars);
            }
        }
        return 0;
    }

    public long damage(long[] vars) {
        return monster == null ? 0 : monster.damage(vars);
    }

    /** A rising price may begin at 0, which even a hero in debt can pay. */
    public boolean affordable(long[] vars) {
        for (int i = 0; i < costs.length; i++) {
            long cost = cost(i, vars);
            if (cost != 0 && vars[costStats[i]] < cost) {
                return false;
            }
        }
        return true;
    }

    /** Pay the costs and take the gains, but not the damage. */
    public void trade(long[] vars) {
        for (int i = 0; i < costs.length; i++) {
            vars[costStats[i]] -= cost(i, vars);
        }
        if (monster != null) {
            vars[Stat.GOLD] = Stat.checked(vars[Stat.GOLD] + monster.gold.value(vars));
            vars[Stat.EXP] = Stat.checked(vars[Stat.EXP] + monster.exp.value(vars));
        }
        for (int i = 0; i < gains.length; i++) {
            vars[gainStats[i]] = Stat.checked(vars[gainStats[i]] + gain(i, vars));
        }
        if (priceStep != 0) {
            vars[Stat.PURCHASES]++;
        }
    }

    /** How many of an affordable purchase, up to `most`, can be made as one, at one price. */
    public int repeats(long[] vars, int most) {
        boolean fixed = priceStep == 0 && !doubles && costs.length == 1 && costs[0] > 0 && isPurchase();
        return fixed && needs == null ? (int) Math.min(most, vars[costStats[0]] / costs[0]) : 1;
    }

    /** Make as many purchases as `repeats` allows. */
    public void trade(long[] vars, int times) {
        vars[costStats[0]] -= times * costs[0];
        for (int i = 0; i < gains.length; i++) {
            vars[gainStats[i]] = Stat.checked(vars[gainStats[i]] + Stat.times(times, gains[i]));
        }
    }

    /** The stats that it raises, as bits, loot aside. */
    public int gainMask() {
        return maskOf(gainStats);
    }

    private static int maskOf(int[] stats) {
        int mask = 0;
        for (int stat : stats) {
            mask |= Stat.bit(stat);
        }
        return mask;
    }

    /** Whether it is a trade that can be repeated, with no fight, ending or script. */
    public boolean isPurchase() {
        return stays && costs.length > 0 && monster == null && ending == NO_ENDING
            && script.length == 0;
    }

    /** Whether it costs nothing, and does nothing but add fixed gains and open its tile. */
    public boolean isPickup() {
        return !stays && costs.length == 0 && monster == null && ending == NO_ENDING
            && script.length == 0 && needs == null && !doubles && (gainMask() & 1 << Stat.PURCHASES) == 0;
    }
}
