package motalab.solver.counting;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import motalab.solver.presolve.Events;
import motalab.solver.presolve.Interval;
import motalab.solver.presolve.Line;
import motalab.solver.presolve.PlayCounts;
import motalab.solver.presolve.Slope;
import motalab.solver.presolve.StatRanges;
import motalab.solver.presolve.Ticket;
import motalab.solver.rules.Effect;
import motalab.solver.rules.GameGraph;
import motalab.solver.rules.Play;
import motalab.solver.rules.Stat;
import motalab.solver.rules.Way;
import motalab.solver.util.Fraction;

/**
 * All that a play can do, how often, and the most that it can gain by it. Whatever has no limit that can be shown
 * throws an ArithmeticException.
 */
final class Actions {
    /** The least that a repeatable action must lose at the prices of `limitRepeats`. */
    private static final long LOSS = 1 << 10;
    private static final int PRICING_ROUNDS = 200;

    /** A way of one node, an arm of a branch in its script, or a level-up. */
    static final class Action {
        final int node;
        final Way way;
        /** The action in whose script it stands, or null. */
        final Action parent;
        final List<Effect.Assign> assignments;
        final List<Ticket> needs;
        /** No play takes it more often. */
        long most;
        /** By stat: the fight aside, it takes max(x, 0) to at most (max(x, 0) + gain) factor. */
        long[] gains;
        Fraction[] factors;

        Action(int node, Way way, Action parent, List<Effect.Assign> assignments, List<Ticket> needs, long most) {
            this.node = node;
            this.way = way;
            this.parent = parent;
            this.assignments = assignments;
            this.needs = new ArrayList<>(needs);
            this.most = most;
            if (way.needs != null) {
                this.needs.addAll(Ticket.of(way.needs, true));
            }
        }

        Action root() {
            return parent == null ? this : parent.root();
        }

        boolean fights() {
            return parent == null && way.monster != null;
        }

        boolean trades(int variable) {
            return parent == null && IntStream.concat(Arrays.stream(way.gainStats), Arrays.stream(way.costStats))
                .anyMatch(each -> each == variable);
        }

        long cost(int stat) {
            long cost = 0;
            for (int i = 0; parent == null && i < way.costs.length; i++) {
                cost += way.costStats[i] == stat ? way.costs[i] : 0;
            }
            return cost;
        }

        /** The most that its fight gives of a stat: loot, or HP by a negative damage. */
        long loot(int stat, Interval[] ranges) {
            return !fights() ? 0 : Interval.whole(Math.max(0, switch (stat) {
                case Stat.HP -> -Slope.range(way.monster.formula, ranges).low();
                case Stat.GOLD -> Slope.range(way.monster.gold, ranges).high();
                case Stat.EXP -> Slope.range(way.monster.exp, ranges).high();
                default -> 0;
            }));
        }
    }

    final Play start;
    final StatRanges ranges;
    /** An action comes after its parent. */
    final List<Action> all = new ArrayList<>();
    /** HP, ATK, DEF, MDEF, and whatever some way costs. */
    final int[] stats;
    final BitSet spent = new BitSet();

    Actions(Play start) {
        this.start = start;
        ranges = new StatRanges(start);
        Events events = ranges.events;
        PlayCounts counts = new PlayCounts(events);
        double[] plays = counts.from(ranges.start);
        for (int id = 0; id < plays.length; id++) {
            PlayCounts.Block block = counts.blocks.get(id);
            all.add(new Action(block.node(), block.way(), block.parent() < 0 ? null : all.get(block.parent()),
                block.assignments(), block.needed(), plays[id] < Integer.MAX_VALUE ? (long) plays[id] : Stat.HUGE));
        }
        for (Events.Source source : events.sources) {
            if (!source.way().stays && !events.isSite[source.node()]) {
                all.add(new Action(source.node(), source.way(), null, List.of(), List.of(), 1));
            }
        }
        events.levels.forEach(way -> all.add(new Action(GameGraph.ANYWHERE, way, null, way.assignments, List.of(), 1)));
        all.removeIf(action -> action.most == 0 || IntStream.range(0, action.way.costs.length)
            .anyMatch(i -> action.way.costs[i] > Math.max(0, ranges.most[action.way.costStats[i]])));
        all.forEach(action -> Arrays.stream(action.way.costStats).forEach(spent::set));
        stats = IntStream.concat(IntStream.rangeClosed(Stat.HP, Stat.MDEF), spent.stream()).distinct().toArray();
        all.forEach(this::addGains);
        limitRepeats();
    }

    private void addGains(Action action) {
        action.gains = new long[ranges.ranges.length];
        action.factors = new Fraction[action.gains.length];
        Arrays.fill(action.factors, Fraction.ONE);
        // What repeats for ever is booked with its whole way, which pays the cost.
        long[] gains = (action.most == Stat.HUGE ? action.root() : action).gains;
        for (int stat : stats) {
            if (action.parent == null) {
                gains[stat] = Math.max(0, action.way.gainOf(stat, ranges.most))
                    + (stat == Stat.PURCHASES && action.way.priceStep != 0 ? 1 : 0);
            }
            for (Effect.Assign assign : action.assignments) {
                if (assign.variable() == stat) {
                    Line line = Line.above(assign.value(), stat, ranges.ranges);
                    require(line != null);
                    action.factors[stat] = action.factors[stat].by(line.factor().max(Fraction.ONE));
                    gains[stat] = Math.addExact(gains[stat], Math.max(0, line.addend()));
                }
            }
            require(gains[stat] < Stat.LIMIT);
        }
    }

    /** The most that one play of an action gives of a stat. */
    long gain(Action action, int stat) {
        return action.gains[stat] + action.loot(stat, ranges.ranges);
    }

    /** Whether it clears a tile that no event touches. */
    boolean isSimple(Action action) {
        return action.node != GameGraph.ANYWHERE && !action.way.stays && !ranges.events.isSite[action.node];
    }

    /** Whether its first time costs something, or rules out another way. A repeated purchase is only counted. */
    boolean isChoice(Action action) {
        Way way = action.way;
        return action.parent == null && (way.monster != null || way.costs.length > 0 && !way.isPurchase()
            || action.most == 1 && way.costs.length > 0 || isSimple(action) && start.ways(action.node).length > 1);
    }

    boolean pays(Action action) {
        return Arrays.stream(stats).anyMatch(stat -> gain(action, stat) > 0);
    }

    /** The product of all factors that can be applied to a stat, but for those of some actions. */
    Fraction factor(int stat, List<Action> except) {
        Fraction product = Fraction.ONE;
        for (Action action : all) {
            for (long n = 0; !action.factors[stat].equals(Fraction.ONE) && n < action.most; n++) {
                require(action.most <= Long.SIZE);
                product = except.contains(action) ? product : product.by(action.factors[stat]);
            }
        }
        return product;
    }

    /**
     * Limit the actions that pay and that nothing else limits. Put prices on the stats such that each of them makes
     * a loss. All that the hero can get otherwise must then cover their losses.
     */
    private void limitRepeats() {
        List<Action> repeats = all.stream().filter(action -> action.most == Stat.HUGE && pays(action)).toList();
        long[] prices = new long[ranges.ranges.length];
        Fraction[] factors = new Fraction[prices.length];
        Arrays.stream(stats).forEach(stat -> factors[stat] = factor(stat, List.of()));
        for (int round = 0; repeats.stream().anyMatch(action -> loss(action, prices, factors) < LOSS); round++) {
            require(round < PRICING_ROUNDS);
            for (Action action : repeats) {
                int paid = spent.stream().filter(stat -> action.cost(stat) > 0).findFirst().orElse(-1);
                require(paid >= 0);
                long loss = loss(action, prices, factors);
                prices[paid] = Math.addExact(prices[paid], loss < LOSS ? 1 + (2 * LOSS - loss) / action.cost(paid) : 0);
            }
        }
        long worth = 0;
        for (int stat : spent.stream().filter(stat -> prices[stat] > 0).toArray()) {
            long income = Math.max(0, ranges.start[stat]);
            for (Action action : all) {
                income = Math.addExact(income,
                    action.most == Stat.HUGE ? 0 : Math.multiplyExact(action.most, gain(action, stat)));
            }
            worth = Math.addExact(worth, Math.multiplyExact(prices[stat], factors[stat].ceil(income)));
        }
        for (Action action : repeats) {
            action.most = worth / loss(action, prices, factors);
        }
    }

    private long loss(Action action, long[] prices, Fraction[] factors) {
        long loss = 0;
        for (int stat : stats) {
            loss = Math.addExact(loss,
                Math.multiplyExact(prices[stat], action.cost(stat) - factors[stat].ceil(gain(action, stat))));
        }
        return loss;
    }

    static void require(boolean limited) {
        if (!limited) {
            throw new ArithmeticException("no limit");
        }
    }
}
