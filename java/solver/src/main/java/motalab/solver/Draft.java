package motalab.solver;

import java.util.Arrays;
import java.util.SplittableRandom;

/** Makes a first plan that wins, on credit if need be: greedy, with random tastes. */
final class Draft {
    /** How often an event that stays may be visited. */
    private static final int VISITS = 3;

    private final Tower tower;
    private final SplittableRandom random;
    private final Trial trial;
    private final Trial probe;
    private final Plan plan = new Plan();
    private final double[] taste;
    private final int[] visits;

    private Draft(Play start, SplittableRandom random) {
        tower = start.tower;
        this.random = random;
        trial = new Trial(start);
        probe = new Trial(start);
        taste = random.doubles(tower.size).toArray();
        visits = new int[tower.size];
    }

    /** A plan, which may fail to win. `offers` are the purchases of the tower. */
    static Plan make(Play start, long[] offers, SplittableRandom random, Budget budget) {
        Draft draft = new Draft(start, random);
        draft.chooseHabits(offers);
        for (long entry = draft.next(); entry != Entry.NONE; entry = draft.next()) {
            budget.check();
            draft.add(entry);
            draft.visits[Entry.node(entry)]++;
        }
        return draft.plan;
    }

    private void add(long entry) {
        trial.perform(entry);
        plan.add(entry);
    }

    private void chooseHabits(long[] offers) {
        long[] habits = new long[Stat.COUNT];
        for (int i = 0; i < 2 * offers.length; i++) {
            long offer = offers[random.nextInt(offers.length)];
            Way way = tower.ways[Entry.way(offer)];
            if ((way.gainMask() & 1 << (random.nextInt(4) == 0 ? Stat.DEF : Stat.ATK)) != 0) {
                habits[way.costStats[0]] = Entry.of(Entry.HABIT, Entry.node(offer), way.id, 1);
            }
        }
        Arrays.stream(habits).filter(habit -> habit != 0).forEach(this::add);
    }

    private long next() {
        long choice = Entry.NONE;
        double least = Double.MAX_VALUE;
        for (int node = 0; node < tower.size && !trial.play.over(); node++) {
            Way[] ways = trial.play.inReach(node) && visits[node] < VISITS ? trial.play.ways(node) : new Way[0];
            for (int place = 0; place < ways.length; place++) {
                double rank = rank(node, ways[place]);
                long entry = Entry.step(node, place);
                if (rank < least && (ways[place].script.length == 0 || leadsOn(entry))) {
                    least = rank;
                    choice = entry;
                }
            }
        }
        return choice;
    }

    /** Cheap steps first, then events, then the goal, and credit only while there is no win. */
    private double rank(int node, Way way) {
        long[] vars = trial.play.vars;
        long damage = way.damage(vars);
        if (way.isPurchase() || way.ending > Way.GOAL || damage >= Stat.LIMIT
            || !trial.play.meetsCondition(way)) {
            return Double.MAX_VALUE;
        }
        double share = damage / (double) (damage + vars[Stat.HP]);
        boolean affordable = way.affordable(vars);
        if (way.ending == Way.GOAL && !tower.playOn) {
            return 4 + (affordable ? 0 : 1);
        }
        if (affordable && share < 0.5) {
            return way.script.length > 0 ? 1 + taste[node]
                : share * (0.5 + taste[node]) + (way.costs.length > 0 ? 0.2 * taste[node] : 0);
        }
        if (trial.play.won()) {
            return Double.MAX_VALUE;
        }
        return affordable ? 2 + share : 6 + taste[node];
    }

    /** Whether an event changes something, and does not end the game without a win. */
    private boolean leadsOn(long entry) {
        probe.copyFrom(trial);
        probe.perform(entry);
        return probe.play.over() ? probe.play.won()
            : !probe.matches(trial) || probe.play.vars[Stat.HP] != trial.play.vars[Stat.HP];
    }
}
