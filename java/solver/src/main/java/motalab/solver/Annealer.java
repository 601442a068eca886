package motalab.solver;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/**
 * Finds good routes by simulated annealing over plans. It proves nothing. A plan may borrow HP
 * and keys, at prices that rise while it is in debt and fall while it is not; only plans without
 * debt are offered. Each cooling is longer than the last, and the final one ends with the time.
 */
final class Annealer {
    static double P(String name, double d) { return Double.parseDouble(System.getProperty(name, "" + d)); }
    private static final long FIRST_COOLING = 40_000_000;
    private static final double GROWTH = P("g", 3);
    /** The share of worsening changes that is accepted, at the start and the end of a cooling. */
    private static final double HOT = P("hot", 0.15);
    private static final double COLD = P("cold", 0.002);
    private static final double PRICE_STEP = P("ps", 0.02);
    private static final double PRICE_FALL = P("pf", 0.02);
    private static final int ADJUSTMENTS = 1000;
    private static final int DRAFTS = 8;
    static final double EPS = P("eps", 0.01);
    static final boolean DEBUG = P("debug", 0) > 0;

    private final Play origin;
    private final Play start;
    private final int wary;
    private final Best best;
    private final Budget budget;
    private final SplittableRandom random;
    private final long[] offers;
    private final Decoder decoder;
    private final Mutator mutator;
    private final double[] prices = new double[Stat.COUNT];
    private final Plan ownBest = new Plan();
    private long ownScore;
    private int drafts;
    private double temperature;
    private long length = FIRST_COOLING;
    private long spent;
    private long leftAtStart;
    private int adjustments;
    private int worse;
    private int worseTaken;
    long iterations;

    Annealer(Play origin, Best best, Budget budget, long seed) {
        this.origin = origin;
        this.best = best;
        this.budget = budget;
        random = new SplittableRandom(seed);
        Harm harm = new Harm(origin);
        wary = harm.minded;
        start = new Play(origin);
        start.collectItems(wary);
        LongStream.Builder found = LongStream.builder();
        for (int node = Tower.ANYWHERE; node < start.tower.size; node++) {
            for (Way way : start.ways(node)) {
                if (way.isPurchase()) {
                    found.add(Entry.of(Entry.ORDER, node, way.id, 1));
                }
            }
        }
        offers = found.build().toArray();
        decoder = new Decoder(start);
        mutator = new Mutator(decoder, start, offers, random);
        temperature = Math.min(1e12, harm.most[Stat.HP]) / (double) start.tower.size;
        Arrays.fill(prices, 10 * temperature);
        prices[Stat.HP] = 3;
        leftAtStart = budget.nanosLeft();
        if (best.score() > 0) {
            consider(Plan.of(start, best.win().steps()));
            drafts = decoder.end.play.won() ? DRAFTS : 0;
        }
    }

    /** Work for about this long. */
    void advance(long nanos) {
        long end = System.nanoTime() + nanos;
        for (long now = System.nanoTime(); now < end; ) {
            budget.check();
            boolean drafting = drafts < DRAFTS;
            if (drafting) {
                drafts += consider(Draft.make(start, offers, random, budget)) || drafts > 0 ? 1 : 0;
            }
            for (int i = 0; i < 32 && !drafting; i++) {
                step();
            }
            long before = now;
            now = System.nanoTime();
            if (!drafting) {
                spent += now - before;
                cool();
            }
        }
    }

    /** Make a whole plan the current one, if it wins and is better. */
    private boolean consider(Plan plan) {
        boolean wins = decoder.play(plan, 0, plan.size, 0);
        if (wins && (!decoder.end.play.won() || worth(decoder.trial) > worth(decoder.end))) {
            keepIfBest();
            decoder.adopt();
        }
        return wins;
    }

    private void step() {
        if (!mutator.mutate()) {
            return;
        }
        iterations++;
        double tolerance = -temperature * Math.log(1 - random.nextDouble());
        if (!decoder.play(mutator.copy, mutator.first, mutator.last, tolerance)) {
            worse++;
            return;
        }
        keepIfBest();
        double loss = worth(decoder.end) - worth(decoder.trial);
        // Of two equal plans the shorter is better, or idle entries would pile up.
        if (loss <= tolerance && (loss != 0 || mutator.copy.size <= decoder.plan.size || random.nextInt(8) == 0)) {
            decoder.adopt();
            worseTaken += loss > 0 ? 1 : 0;
        }
        worse += loss > 0 ? 1 : 0;
    }

    private double worth(Trial trial) {
        double worth = trial.play.vars[Stat.HP];
        for (int stat = 0; stat < Stat.COUNT; stat++) {
            worth -= prices[stat] * trial.debts[stat];
        }
        return worth;
    }

    private void keepIfBest() {
        long score = decoder.trial.play.vars[Stat.HP];
        if (score <= ownScore || decoder.trial.inDebt()) {
            return;
        }
        ownScore = score;
        decoder.copyPlayed(ownBest);
        if (score > best.score()) {
            Trial logged = new Trial(origin);
            logged.play.log = new Steps();
            logged.play.collectItems(wary);
            for (int i = 0; i < ownBest.size; i++) {
                logged.perform(ownBest.entries[i]);
            }
            if (!logged.inDebt()) {
                best.offer(logged.play);
            }
        }
    }

    private void cool() {
        double progress = Math.max(spent / (double) length, 1 - budget.nanosLeft() / (double) leftAtStart);
        if (progress * ADJUSTMENTS < adjustments) {
            return;
        }
        adjustments++;
        double target = HOT * Math.pow(COLD / HOT, progress);
        if (worse * target > 2) {
            temperature = Math.max(0.01, temperature * (worseTaken > worse * target ? 0.93 : 1.05));
            worse = 0;
            worseTaken = 0;
        }
        for (int stat = 0; stat < Stat.COUNT; stat++) {
            double floor = stat == Stat.HP ? 1.05 : temperature;
            double price = prices[stat] * (decoder.end.debts[stat] > 0 ? 1 + PRICE_STEP : 1 - PRICE_FALL);
            prices[stat] = Math.max(floor, Math.min(1e15, price));
        }
        if (DEBUG && adjustments % 100 == 0 && length > 1e9) {
            System.err.printf("len %.1f p %.2f it %d T %.1f hp %d n %d own %d debts %s prices %.1f y%.0f b%.0f p%.0f b%.0f%n", length / 1e9, progress, iterations, temperature, decoder.end.play.vars[0], decoder.plan.size, ownScore, Arrays.toString(decoder.end.debts).replace(" ",""), prices[0], prices[7], prices[8], prices[11], prices[12]);
        }
        if (progress >= 1) {
            leftAtStart = budget.nanosLeft();
            length = leftAtStart < 2 * GROWTH * length ? leftAtStart : (long) (GROWTH * length);
            spent = 0;
            adjustments = 0;
        }
    }
}
