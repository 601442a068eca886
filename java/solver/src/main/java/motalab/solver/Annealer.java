package motalab.solver;

import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Finds good routes by simulated annealing over plans. It proves nothing. A plan may borrow HP, at
 * a price that rises while it is in debt and falls while it is not; only plans without debt are
 * offered. Each cooling is longer than the last, and the final one ends with the time.
 */
final class Annealer {
    static double P(String name, double d) { return Double.parseDouble(System.getProperty(name, "" + d)); }
    private static final long FIRST_COOLING = (long) (1e9 * P("len", 0.04));
    private static final double GROWTH = P("g", 3);
    private static final double HOT = P("hot", 1);
    private static final double COLD = P("cold", 0.05);
    private static final double PRICE_STEP = P("ps", 0.01);
    private static final double ALPHA = P("alpha", 0.01);
    private static final int NEUTRAL = (int) P("neutral", 4);
    private static final int ADJUSTMENTS = 1000;
    private static final int DRAFTS = 8;
    static final double EPS = P("eps", 0.01);
    static final boolean DEBUG = P("debug", 0) > 0;

    private final Sketch sketch;
    private final Best best;
    private final Budget budget;
    private final SplittableRandom random;
    private final Decoder decoder;
    private final Mutator mutator;
    private final double scale;
    /** What a unit of debt costs: HP, and anything else. */
    private double hpPrice = 2;
    private double keyPrice;
    private Decoder.Saved fallback;
    private double fallbackWorth;
    private boolean lenient = P("lenient", 0) > 0;
    private int drafts;
    private double temperature;
    private long length = FIRST_COOLING;
    private long spent;
    private long leftAtStart;
    private int adjustments;
    long iterations, own, taken, broken, lost;
    long[][] stats = new long[20][3];

    Annealer(Sketch sketch, Best best, Budget budget, long seed) {
        this.sketch = sketch;
        this.best = best;
        this.budget = budget;
        random = new SplittableRandom(seed);
        budget.open().take(Decoder.bytes(sketch.start));
        decoder = new Decoder(sketch);
        mutator = new Mutator(sketch, decoder, random);
        int targets = 1;
        for (boolean pays : sketch.pays) {
            targets += pays ? 1 : 0;
        }
        scale = P("scale", Math.min(1e12, sketch.harm.most[Stat.HP]) / targets);
        if (P("runs", 0) > 0) System.err.printf("[%.0f] ", scale);
        temperature = HOT * scale;
        keyPrice = 10 * scale;
        leftAtStart = budget.nanosLeft();
        if (best.score() > 0) {
            consider(Plan.of(sketch.start, best.win().steps()));
        }
    }

    /** Work for about this long. */
    void advance(long nanos) {
        long end = System.nanoTime() + nanos;
        for (long now = System.nanoTime(); now < end; ) {
            budget.check();
            boolean drafting = drafts < DRAFTS;
            if (drafting) {
                consider(Draft.make(sketch, random, budget));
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

    /** Make a whole plan the one to start from, if it wins and is the best so far. */
    private void consider(Plan plan) {
        decoder.load(plan);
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
        if (!mutator.mutate()) {
            change.undo();
            return;
        }
        iterations++;
        double now = worth(decoder.end);
        double least = now + (temperature - ALPHA * Math.min(0, decoder.end.balance())) * Math.log(1 - random.nextDouble());
        boolean wins = decoder.play(change, this, least);
        double worth = worth(decoder.trial);
        if (DEBUG) { stats[mutator.kind.ordinal()][0]++; if (wins && worth > now) stats[mutator.kind.ordinal()][1]++; if (wins && worth == now) stats[mutator.kind.ordinal()][2]++; }
        // Of two equal plans the shorter is better, or idle entries would pile up.
        boolean idle = worth == now && random.nextInt(8) >= (change.copy.size > decoder.plan.size ? 1 : NEUTRAL);
        if (!wins || idle || worth < least && !isRecord(decoder.trial)) {
            change.undo();
            return;
        }
        taken++;
        decoder.adopt();
        if (DEBUG && worth(decoder.end) < worth) broken++;
        if (!decoder.end.play.won() || worth(decoder.end) < least - 10 * temperature) {
            lost++;
            decoder.restore(fallback);
        } else if (taken % 32 == 0) {
            fallback = decoder.save();
        }
        if (!decoder.end.inDebt()) own = Math.max(own, decoder.end.balance());
        offer();
    }

    double worth(Trial trial) {
        long keys = 0;
        for (int stat = Stat.ATK; stat < Stat.COUNT; stat++) {
            keys += Math.min(trial.debts[stat], 1) * 4 + trial.debts[stat] * (stat <= Stat.EXP ? 1 : 16);
        }
        return trial.play.vars[Stat.HP] - hpPrice * trial.debts[Stat.HP] - keyPrice * keys / 16;
    }

    private boolean isRecord(Trial trial) {
        return trial.play.vars[Stat.HP] > best.score() && !trial.inDebt();
    }

    private void offer() {
        if (isRecord(decoder.end)) {
            best.offer(sketch.replay(decoder.steps()));
        }
    }

    private void dump() {
        Steps st = decoder.steps(); Play p = new Play(sketch.start); Trial t = new Trial(sketch.start); int last = -1, rep = 0; StringBuilder b = new StringBuilder();
        for (int i = 0; i < st.size(); i++) { if (st.way(i) < 0) continue; Way w = p.tower.ways[st.way(i)]; if (w.isPickup() && t.play.area.cleared(st.node(i))) continue; long d = w.damage(t.play.vars); t.take(st.node(i), w, d);
            if (w.id == last && w.isPurchase()) { rep++; continue; } if (rep > 0) b.append("x" + (rep + 1)); rep = 0; last = w.id;
            if (w.isPurchase()) b.append(" $" + w.id); else if (w.script.length > 0 && !(w.script[0] instanceof Effect.Travel) || d > 3000) b.append(" [" + w.id + " d" + d + " " + t.balance() + "/" + t.play.vars[1] + "/" + t.play.vars[2] + "]"); else b.append(w.script.length > 0 ? "^" : "."); }
        b.append("\n"); for (int i = 0; i < decoder.plan.size; i++) { long e = decoder.plan.entries[i]; if (!Entry.isStep(e)) b.append(" " + i + ":" + "..OLH".charAt(Entry.sort(e)) + Entry.way(e) + "=" + Entry.count(e)); }
        System.err.println(b + " " + Arrays.toString(Arrays.copyOf(t.play.vars, 11)));
    }

    private void cool() {
        double progress = Math.max(spent / (double) length, 1 - budget.nanosLeft() / (double) leftAtStart);
        if (progress * ADJUSTMENTS < adjustments) {
            return;
        }
        adjustments++;
        temperature = scale * HOT * Math.pow(COLD / HOT, progress);
        Trial end = decoder.end;
        boolean borrows = end.debts[Stat.HP] > 0 && end.balance() > 0;
        hpPrice = Math.max(P("floor", 1.2), Math.min(lenient ? 2 * Math.pow(500, Math.pow(progress, 3)) : 1e3, hpPrice * (borrows ? 1 + PRICE_STEP : end.balance() > 0 ? 1 - PRICE_STEP * P("pf", 1) : 1 + PRICE_STEP * Math.signum(P("base", 2) - hpPrice))));
        keyPrice = Math.min(1e15, keyPrice * 1.02);
        if (DEBUG && adjustments % 200 == 0 && length > 1e9) {
            System.err.printf("len %.1f p %.2f it %d taken %d broken %d/%d T %.1f hp %d n %d own %d debts %s price %.1f%n", length / 1e9, progress, iterations, taken, broken, lost, temperature, end.play.vars[0], decoder.plan.size, own, Arrays.toString(end.debts).replace(" ",""), hpPrice);
            if (adjustments == 800) for (Mutator.Kind k : Mutator.Kind.values()) System.err.print(k + Arrays.toString(stats[k.ordinal()]).replace(" ", "") + (k == Mutator.Kind.SHOP ? "\n" : " "));
        }
        if (progress >= 1) {
            if (P("runs", 0) > 0) System.err.print(own + (own == 0 ? "(" + end.balance() + "/" + end.debts[0] + (Arrays.stream(end.debts).sum() > end.debts[0] ? "k" : "") + ")" : "") + " ");
            own = 0;
            if (P("dump", 0) > 0) dump();
            leftAtStart = budget.nanosLeft();
            length = leftAtStart < 2 * GROWTH * length ? leftAtStart : (long) (GROWTH * length);
            spent = 0;
            adjustments = 0;
        }
    }
}
