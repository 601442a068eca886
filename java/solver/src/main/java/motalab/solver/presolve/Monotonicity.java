package motalab.solver.presolve;

import java.util.Arrays;
import java.util.BitSet;
import motalab.solver.rules.Effect;
import motalab.solver.rules.Expr;
import motalab.solver.rules.GameGraph;
import motalab.solver.rules.Monster;
import motalab.solver.rules.Play;
import motalab.solver.rules.Stat;
import motalab.solver.rules.Way;

/**
 * Works out from the game's expressions where more of a variable can be worse. Nothing is assumed
 * of any formula. A variable is in one of three classes:
 *
 * <ul>
 * <li>Harmless: a lead of d in it is a lead of at least d after any step, and forbids none. So it
 *     is best gained early and spent late.
 * <li>Harmful but monotone: a lead can shrink, as under a drain or a cap, but never turns round.
 *     More is no worse, but when to gain or spend it is a choice.
 * <li>Harmful and exact: anything else. Only states that agree on it can be compared.
 * </ul>
 */
public final class Monotonicity {
    /** Where slopes cannot show that a stat is harmless, up to this many points are tried. */
    private static final long MAX_POINTS = 1 << 18;

    public final StatRanges ranges;
    /** By variable: whether it is exact for the whole game. */
    public final boolean[] exact;
    /** The stats that are harmful for the whole game, as bits. */
    public final int alwaysHarmful;
    /** By monster id: the stats that are harmful while it may be fought, as bits. All but HP are then exact. */
    public final int[] harmfulStats;
    /** The stats that are harmful, and those that are exact, at any time. */
    public final int harmful;
    private final int everExact;
    /** The variables that some expression reads, as bits. */
    final int read;
    private final Events events;
    private final boolean[] monotone;
    private final BitSet reads = new BitSet();
    /** The variables that ways gain or spend, which alone have rewards; and those that can fall. */
    private final BitSet traded = new BitSet();
    private final BitSet falls = new BitSet();
    /** The variables that a script can take below 0, which no cost can. */
    private final BitSet overdrawn = new BitSet();
    /** By monster id: whether more of some variable can make the fight cost more. */
    private final boolean[] canWorsen;

    public Monotonicity(Play play) {
        ranges = new StatRanges(play);
        events = ranges.events;
        GameGraph graph = play.graph;
        exact = new boolean[events.start.length];
        monotone = new boolean[exact.length];
        harmfulStats = new int[graph.monsters.length];
        canWorsen = new boolean[graph.monsters.length];
        traded.set(0, graph.statCount);
        falls.set(Stat.HP);
        exact[Stat.PLACE] = true;
        for (int slot : events.slots) {
            if (slot >= 0) {
                exact[slot] = true;
                falls.set(slot);
            }
        }
        events.ways.forEach(this::addChanges);
        events.levels.forEach(this::addLevelUp);
        int byMonsters = 0;
        BitSet judged = new BitSet();
        for (Way way : events.ways) {
            addConditions(way);
            if (way.monster != null && !judged.get(way.monster.id)) {
                judged.set(way.monster.id);
                byMonsters |= addFight(way.monster);
            }
        }
        for (Events.Source event : events.events) {
            // A site's monster counts as alive for the whole game.
            int stats = event.way().monster == null ? 0 : harmfulStats[event.way().monster.id];
            traded.stream().filter(variable -> (stats & Stat.bit(variable)) != 0)
                .forEach(variable -> (variable == Stat.HP ? monotone : exact)[variable] = true);
        }
        for (GameGraph.Passage passage : graph.passages) {
            addCondition(passage.needs());
        }
        exact[Stat.PURCHASES] |= reads.get(Stat.PURCHASES);
        for (int before = -1; before != count(exact); ) {
            before = count(exact);
            int exactStats = mask(exact);
            int monotoneStats = mask(monotone);
            for (Way way : events.ways) {
                propagate(way, exactStats, monotoneStats, byMonsters);
            }
        }
        addDoubling();
        alwaysHarmful = (mask(exact) | mask(monotone)) & ~(1 << Stat.PLACE);
        for (int stats : harmfulStats) {
            byMonsters |= stats;
        }
        harmful = alwaysHarmful | byMonsters;
        everExact = mask(exact) | byMonsters & ~(1 << Stat.HP);
        int bits = 0;
        for (int variable = reads.nextSetBit(0); variable >= 0; variable = reads.nextSetBit(variable + 1)) {
            bits |= Stat.bit(variable);
        }
        read = bits;
    }

    private Slope slope(Expr expr, int variable) {
        return Slope.of(expr, variable, ranges.ranges);
    }

    private void addChanges(Way way) {
        for (int stat : way.costStats) {
            falls.set(stat);
        }
        for (int variable : way.gainStats) {
            traded.set(variable);
        }
        // Fewer purchases are better only as long as nothing but a rising price counts them.
        exact[Stat.PURCHASES] |= ((way.gainMask() | way.costMask()) & 1 << Stat.PURCHASES) != 0;
        for (Effect.Assign assign : way.assignments) {
            int target = assign.variable();
            if (target == Stat.ENDING || target == Stat.PLACE) {
                continue;
            }
            double least = slope(assign.value(), target).change().low();
            monotone[target] |= least < 1;
            exact[target] |= least < 0 || target == Stat.PURCHASES;
            // With a slope of at least 1, the step that it makes is smallest at the lowest value.
            Interval[] lowest = ranges.ranges.clone();
            double low = lowest[target].low();
            lowest[target] = new Interval(low, low);
            boolean rises = least >= 1 && Double.isFinite(low) && Slope.range(assign.value(), lowest).low() >= low;
            falls.set(target, falls.get(target) || !rises);
            if (Slope.range(assign.value(), ranges.ranges).low() < 0) {
                overdrawn.set(target);
            }
            reads.or(assign.value().reads());
        }
    }

    /**
     * A level-up comes before any item that the same step brings into reach, but the search adds a room's
     * harmless items first. So what its script reads, such as the cap on HP, is not harmless.
     */
    private void addLevelUp(Way level) {
        for (Effect.Assign assign : level.assignments) {
            assign.value().reads().stream().forEach(variable -> monotone[variable] = true);
        }
    }

    private void addConditions(Way way) {
        if (way.needs != null) {
            addCondition(way.needs);
        }
        for (Effect.Branch branch : Effect.find(way.script, Effect.Branch.class)) {
            addExactReads(branch.condition());
        }
        if (way.monster != null) {
            addExactReads(way.monster.gold);
            addExactReads(way.monster.exp);
        }
    }

    private void addExactReads(Expr expr) {
        BitSet variables = expr.reads();
        reads.or(variables);
        for (int variable = variables.nextSetBit(0); variable >= 0; variable = variables.nextSetBit(variable + 1)) {
            exact[variable] = true;
        }
    }

    private void addCondition(Expr needs) {
        reads.or(needs.reads());
        needs.reads().stream().forEach(variable -> exact[variable] |= canForbid(needs, variable));
    }

    private boolean canForbid(Expr needs, int variable) {
        return slope(needs, variable).truth().change().low() < 0;
    }

    /** Returns the stats that are harmful against a monster. */
    private int addFight(Monster monster) {
        reads.or(monster.reads);
        canWorsen[monster.id] = monster.reads.get(Stat.PURCHASES);
        int suspects = 0;
        BitSet variables = monster.reads;
        for (int variable = variables.nextSetBit(0); variable >= 0; variable = variables.nextSetBit(variable + 1)) {
            double rise = slope(monster.formula, variable).change().high();
            boolean hardens = slope(monster.armour, variable).change().high() > (variable == Stat.ATK ? 1 : 0);
            if (rise > 0 || hardens) {
                suspects |= traded.get(variable) ? Stat.bit(variable) : 0;
                canWorsen[monster.id] |= !traded.get(variable);
                exact[variable] |= !traded.get(variable) || variable == Stat.HP && (rise > 1 || hardens);
            }
        }
        harmfulStats[monster.id] = suspects != 0 && monster.readsOnlyCombatStats
            ? confirmed(monster, suspects) : suspects;
        canWorsen[monster.id] |= harmfulStats[monster.id] != 0;
        return harmfulStats[monster.id];
    }

    /** The suspects of which one more unit does raise the damage, at some ATK, DEF and MDEF in range. */
    private int confirmed(Monster monster, int suspects) {
        long points = Stat.times(Stat.times(levels(Stat.ATK), levels(Stat.DEF)), levels(Stat.MDEF));
        if (points > MAX_POINTS) {
            return suspects;
        }
        int mask = 0;
        long[] hero = events.start.clone();
        for (long point = 0; point < points && mask != suspects; point++) {
            long rest = point;
            for (int stat = Stat.ATK; stat <= Stat.MDEF; stat++) {
                hero[stat] = ranges.most[stat] - rest % levels(stat) * ranges.unit[stat];
                rest /= levels(stat);
            }
            long damage = monster.damage(hero);
            for (int stat = Stat.ATK; stat <= Stat.MDEF; stat++) {
                hero[stat] += ranges.unit[stat];
                if ((suspects >> stat & 1) != 0 && hero[stat] <= ranges.most[stat] && monster.damage(hero) > damage) {
                    mask |= 1 << stat;
                }
                hero[stat] -= ranges.unit[stat];
            }
        }
        return mask;
    }

    private long levels(int stat) {
        double span = ranges.most[stat] - ranges.ranges[stat].low();
        return ranges.unit[stat] == 0 ? 1 : (long) Math.min(Stat.HUGE, span / ranges.unit[stat] + 1);
    }

    /** A variable is exact if it flows into an exact one, or if more of it can lower another. */
    private void propagate(Way way, int exactStats, int monotoneStats, int byMonsters) {
        int rigid = exactStats | byMonsters & ~(1 << Stat.HP);
        for (Effect.Assign assign : way.assignments) {
            int target = assign.variable();
            boolean intoExact = exact[target] || traded.get(target) && (rigid & Stat.bit(target)) != 0;
            assign.value().reads().stream().filter(variable -> variable != target).forEach(variable ->
                exact[variable] |= intoExact || slope(assign.value(), variable).change().low() < 0);
        }
        if (way.monster != null && exact[Stat.HP]) {
            way.monster.reads.stream().forEach(variable -> exact[variable] = true);
        }
        // A price that rises flows into the gold.
        exact[Stat.PURCHASES] |= way.priceStep != 0 && (rigid >> Stat.GOLD & 1) != 0;
        exact[Stat.TOKENS] |= way.doubles && (way.gainMask() & (events.isEmpty ? exactStats : rigid)) != 0;
        // A level-up cannot be put off, so when it comes matters if any of its gains is harmful.
        boolean risky = (way.gainMask() & (rigid | monotoneStats | byMonsters)) != 0 || way.script.length > 0;
        exact[Stat.EXP] |= risky && events.levels.contains(way);
    }

    /** Tokens are harmful against a monster if they double a stat that is. */
    private void addDoubling() {
        int doubled = 0;
        for (Way way : events.ways) {
            doubled |= way.doubles && ranges.purchases > 0 ? way.gainMask() : 0;
        }
        for (int id = 0; id < harmfulStats.length; id++) {
            harmfulStats[id] |= (harmfulStats[id] & doubled) == 0 ? 0 : 1 << Stat.TOKENS;
        }
    }

    /** The traded variables among some, as bits. */
    private int mask(boolean[] variables) {
        int mask = 0;
        for (int variable = traded.nextSetBit(0); variable >= 0; variable = traded.nextSetBit(variable + 1)) {
            mask |= variables[variable] ? Stat.bit(variable) : 0;
        }
        return mask;
    }

    private static int count(boolean[] variables) {
        int count = 0;
        for (boolean member : variables) {
            count += member ? 1 : 0;
        }
        return count;
    }

    /**
     * Whether a way that is allowed now is allowed at any later time, for no more damage. A key that is kept
     * for later stays in hand, unless a script takes more keys than the hero would have had left.
     */
    boolean canWait(Way way) {
        if (Arrays.stream(way.costStats).anyMatch(overdrawn::get)) {
            return false;
        }
        boolean condition = way.needs == null
            || way.needs.reads().stream().noneMatch(variable -> falls.get(variable) || canForbid(way.needs, variable));
        return condition && (way.monster == null || !canWorsen[way.monster.id] && !way.monster.reads.intersects(falls));
    }

    /** The exact stats that a way can spend, as bits. */
    int exactSpending(Way way) {
        return (way.costMask() | (way.monster == null ? 0 : 1 << Stat.HP)) & everExact;
    }

    /** No play takes this way for less HP. */
    public long leastDamage(Way way) {
        return way.monster == null || canWorsen[way.monster.id] ? 0
            : Math.max(0, Math.min(Stat.HUGE, way.damage(ranges.most)));
    }

    /** Whether no play has the ATK for a way's fight. */
    boolean isUnbeatable(Way way) {
        return way.monster != null && ranges.most[Stat.ATK] <= Slope.range(way.monster.armour, ranges.ranges).low();
    }
}
