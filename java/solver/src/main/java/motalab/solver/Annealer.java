package motalab.solver;

import java.util.SplittableRandom;

/**
 * Finds good routes by simulated annealing over plans. It proves nothing. A plan may borrow HP, at
 * a price that rises while it is in debt and falls while it is not; only plans without debt are
 * offered.
 */
final class Annealer {
    /** The temperature falls from `hot`, in units of the sketch's scale; the price of debt starts at `price`. */
    record Cooling(double hot, double price, long nanos) { }

    private static final double COLD = 0.05;
    /** A plan that ends in debt is heated by this share of the debt, as its steps matter that much more. */
    private static final double DEBT_HEAT = 0.005;
    private static final double MAX_PRICE = 1000;
    private static final double PRICE_STEP = 0.01;
    private static final double HASTY_STEP = 0.05;
    private static final int ADJUSTMENTS = 1000;
    private static final int DRAFTS = 8;
    /** The current plan is saved after this many changes. */
    private static final int SAVE_EVERY = 32;

    private final Sketch sketch;
    private final Best best;
    private final Budget budget;
    private final SplittableRandom random;
    private final Decoder decoder;
    private final Mutator mutator;
    /** What a unit of debt costs: HP, and anything else. */
    private double hpPrice = 2;
    private double keyPrice;
    /** A recent plan that wins, at least on credit. */
    private Decoder.Saved fallback;
    private double fallbackWorth;
    private int drafts;
    /** This many entries at the start of the plan are not changed. */
    private int frozen;
    private int changes;
    private Cooling cooling;
    private double temperature;
    private long spent;
    private long leftAtStart;
    private int adjustments;

    Annealer(Sketch sketch, Best best, Budget budget, SplittableRandom random) {
        this.sketch = sketch;
        this.best = best;
        this.budget = budget;
        this.random = random;
        decoder = new Decoder(sketch);
        mutator = new Mutator(sketch, decoder, random);
        keyPrice = 10 * sketch.scale;
    }

    /** Start from a route in place of the drafts, and leave a first share of it as it is. */
    void adopt(int[] route, double kept) {
        decoder.load(Plan.of(sketch.start, route));
        if (decoder.end.play.won()) {
            fallback = decoder.save();
            drafts = DRAFTS;
            frozen = (int) (kept * decoder.plan.size);
        }
    }

    /** Start from another's plan, after an opening that is then left as it is. Returns whether that wins. */
    boolean adopt(int[] opening, Annealer other) {
        decoder.restore(other.fallback);
        Plan plan = Plan.of(sketch.start, opening);
        decoder.load(plan);
        frozen = decoder.plan.size;
        Plan rest = other.fallback.plan();
        for (int i = 0; i < rest.size; i++) {
            long entry = rest.entries[i];  // the opening may have spent its keys
            plan.add(Entry.isStep(entry) ? Entry.of(Entry.CREDIT, Entry.node(entry), Entry.way(entry), 0) : entry);
        }
        decoder.load(plan);
        fallback = decoder.save();
        drafts = DRAFTS;
        return decoder.end.play.won();
    }

    /** The HP with which the current plan ends, less what it borrows. */
    long balance() {
        return decoder.end.balance();
    }

    long debt() {
        return decoder.end.debts[Stat.HP];
    }

    /** The steps of the current plan. */
    Steps steps() {
        return decoder.steps();
    }

    void begin(Cooling next) {
        cooling = next;
        temperature = next.hot * sketch.scale;
        hpPrice = next.price;
        leftAtStart = Math.max(1, budget.nanosLeft());
        spent = 0;
        adjustments = 0;
    }

    /** Work for about this long. Returns whether the cooling has ended; it does with the job's time. */
    boolean advance(long nanos) {
        long end = System.nanoTime() + nanos;
        for (long now = System.nanoTime(); now < end; ) {
            budget.check();
            if (drafts < DRAFTS) {
                consider(Draft.make(sketch, random, budget));
                spent += fallback == null ? System.nanoTime() - now : 0;
                now = System.nanoTime();
                continue;
            }
            for (int i = 0; i < 32; i++) {
                step();
            }
            long before = now;
            now = System.nanoTime();
            spent += now - before;
            cool(Math.max(spent / (double) cooling.nanos, 1 - budget.nanosLeft() / (double) leftAtStart));
        }
        return spent >= cooling.nanos;
    }

    /** Make a draft the plan to start from, if it wins and is the best so far. */
    private void consider(Plan draft) {
        decoder.load(draft);
        if (decoder.end.play.won() && (fallback == null || worth(decoder.end) > fallbackWorth)) {
            fallback = decoder.save();
            fallbackWorth = worth(decoder.end);
            offer();
        }
        if (fallback != null && ++drafts == DRAFTS) {
            decoder.restore(fallback);
        }
    }

    private void step() {
        Change change = mutator.change;
        double now = worth(decoder.end);
        double heat = temperature - DEBT_HEAT * Math.min(0, balance());
        double least = now + heat * Math.log(1 - random.nextDouble());
        if (!mutator.mutate() || change.first < frozen
            || !decoder.play(change, this, least) || !accepts(now, least)) {
            change.undo();
            return;
        }
        decoder.adopt();
        // A plan is stored without the steps that led nowhere, which now and then spoils it.
        if (!decoder.end.play.won() || worth(decoder.end) < least - 10 * heat) {
            decoder.restore(fallback);
        } else if (++changes % SAVE_EVERY == 0) {
            fallback = decoder.save();
        }
        offer();
    }

    /** Of two equal plans the shorter is better, or idle entries would pile up. */
    private boolean accepts(double now, double least) {
        double worth = worth(decoder.trial);
        if (worth == now) {
            return random.nextInt(mutator.change.copy.size > decoder.plan.size ? 8 : 2) == 0;
        }
        return worth >= least || isRecord(decoder.trial);
    }

    /** Whether the current plan borrows HP, and would beat the best route even after paying it back. */
    boolean leadsOnCredit() {
        return drafts == DRAFTS && debt() > 0 && balance() > best.score();
    }

    double worth(Trial trial) {
        double keys = 0;
        for (int stat = Stat.ATK; stat < Stat.COUNT; stat++) {
            long debt = trial.debts[stat];
            keys += Math.min(debt, 1) / 4.0 + (stat <= Stat.EXP ? debt / 16.0 : debt);
        }
        return trial.play.vars[Stat.HP] - hpPrice * trial.debts[Stat.HP] - keyPrice * keys;
    }

    private boolean isRecord(Trial trial) {
        return trial.play.vars[Stat.HP] > best.score() && !trial.inDebt();
    }

    private void offer() {
        if (isRecord(decoder.end)) {
            best.offer(sketch.replay(decoder.steps()));
        }
    }

    private void cool(double progress) {
        while (adjustments <= Math.min(1, progress) * ADJUSTMENTS) {
            adjust(adjustments++ / (double) ADJUSTMENTS);
        }
    }

    private void adjust(double progress) {
        temperature = sketch.scale * cooling.hot * Math.pow(COLD / cooling.hot, progress);
        keyPrice = Math.min(1e15, keyPrice * 1.02);
        // A high price makes the plan stiff, so it is allowed only late.
        double most = cooling.price * Math.pow(MAX_PRICE / cooling.price, Math.pow(progress, 3));
        boolean solvent = balance() > 0;
        if (solvent && best.score() == 0 && !sketch.additive) {
            // Where HP can multiply, a plan soon rests on its loans. So one win is secured first.
            hpPrice = Math.min(MAX_PRICE, hpPrice * (1 + HASTY_STEP));
            return;
        }
        boolean rises = solvent ? debt() > 0 : hpPrice < cooling.price;
        hpPrice = Math.max(0.6 * cooling.price, Math.min(most, hpPrice * (rises ? 1 + PRICE_STEP : 1 - PRICE_STEP)));
    }
}
