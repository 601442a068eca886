package motalab.solver;

import java.util.SplittableRandom;

/** Makes a first plan that wins, on credit if need be: greedy, with random tastes. */
final class Draft {
    /** How often an event that stays may be visited. */
    private static final int VISITS = 3;

    private final Tower tower;
    private final Harm harm;
    private final boolean plain;
    private final SplittableRandom random;
    private final Trial trial;
    private final Trial probe;
    private final Plan plan = new Plan();
    private final double[] taste;
    private final int[] visits;
    /** How likely an order is to be for DEF. */
    private final double caution;
    /** How likely an event is to be put off for as long as anything else can be done. */
    private final double reluctance;

    private Draft(Sketch sketch, SplittableRandom random) {
        Play start = sketch.start;
        harm = sketch.harm;
        plain = start.tower.isPlain();
        tower = start.tower;
        this.random = random;
        trial = new Trial(start);
        probe = new Trial(start);
        taste = random.doubles(tower.size).toArray();
        visits = new int[tower.size];
        caution = 0.7 * random.nextDouble();
        reluctance = random.nextDouble();
    }

    /** A plan, which may fail to win. */
    static Plan make(Sketch sketch, SplittableRandom random, Budget budget) {
        Draft draft = new Draft(sketch, random);
        draft.shop(sketch.offers);
        for (long entry = draft.next(); entry != Entry.NONE; entry = draft.next()) {
            budget.check();
            perform(entry, draft.trial);
            draft.plan.add(entry);
            draft.visits[Entry.node(entry)]++;
            draft.shop(sketch.offers);
        }
        return draft.plan;
    }

    private static void perform(long entry, Trial on) {
        Way way = on.play.ways(Entry.node(entry))[Entry.way(entry) - 1];
        on.take(Entry.node(entry), way, way.damage(on.play.vars));
    }

    /** Keep each currency at work on ATK or DEF, at the best rate in reach, a few levels at a time. */
    private void shop(long[] offers) {
        if (offers.length == 0 || trial.play.over()) {
            return;
        }
        int currency = tower.ways[Entry.way(offers[random.nextInt(offers.length)])].costStats[0];
        int stat = random.nextDouble() < caution ? Stat.DEF : Stat.ATK;
        long[] vars = trial.play.vars;
        long choice = Entry.NONE;
        double bestRate = 0;
        for (long offer : offers) {
            Way way = tower.ways[Entry.way(offer)];
            double rate = way.gainOf(stat, vars) / (double) way.cost(0, vars);
            if (way.costStats[0] == currency && Orders.statOf(way) == stat && rate > bestRate
                && trial.play.inReach(Entry.node(offer))) {
                bestRate = rate;
                choice = offer;
            }
        }
        long level = vars[stat] + 1 + random.nextLong(1 + Math.abs(vars[stat]));
        if (choice != Entry.NONE && trial.orders.levelsPending(currency) < 2 && level > 0) {
            boolean fits = level <= Entry.MAX_COUNT;
            long entry = Entry.of(fits ? Entry.LEVEL : Entry.HABIT, Entry.node(choice), Entry.way(choice),
                fits ? (int) level : 1);
            trial.orders.place(entry);
            plan.add(entry);
        }
    }

    private long next() {
        long choice = Entry.NONE;
        double least = Double.MAX_VALUE;
        for (int node = 0; node < tower.size && !trial.play.over(); node++) {
            Way[] ways = trial.play.inReach(node) && visits[node] < VISITS ? trial.play.ways(node) : new Way[0];
            for (int place = 0; place < ways.length; place++) {
                double rank = rank(node, ways[place]);
                long entry = Entry.of(Entry.CREDIT, node, place + 1, 0);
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
        if (way.isPurchase() || way.ending > Way.GOAL
            || damage >= Stat.LIMIT && damage != Monster.IMPOSSIBLE || !trial.play.meetsCondition(way)) {
            return Double.MAX_VALUE;
        }
        double share = damage / ((double) damage + vars[Stat.HP]);
        boolean affordable = way.affordable(vars) && damage < Stat.LIMIT;
        if (way.ending == Way.GOAL && !tower.playOn) {
            return affordable ? 4 : 8;
        }
        if (!affordable && !way.affordable(harm.most) && way.script.length == 0 && plain) {
            return Double.MAX_VALUE;
        }
        if (way.script.length > 0 && taste[node] < reluctance && !trial.play.won()) {
            return 7 + taste[node];  // an event may shut off something that has to come first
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
        perform(entry, probe);
        return probe.play.over() ? probe.play.won()
            : !probe.matches(trial) || probe.play.vars[Stat.HP] != trial.play.vars[Stat.HP];
    }
}
