package motalab.solver;

import java.util.Arrays;
import java.util.SplittableRandom;

/** Changes to what a plan buys. */
final class Shopper {
    private final Sketch sketch;
    private final Decoder decoder;
    private final Change change;
    private final SplittableRandom random;
    private final long[] healing;

    Shopper(Sketch sketch, Decoder decoder, Change change, SplittableRandom random) {
        this.sketch = sketch;
        this.decoder = decoder;
        this.change = change;
        this.random = random;
        healing = Arrays.stream(sketch.offers).filter(offer ->
            sketch.start.tower.ways[Entry.way(offer)].gainOf(Stat.HP, sketch.start.vars) > 0).toArray();
    }

    /** The place of a random entry about purchases, or -1. */
    int find() {
        int found = -1;
        for (int i = 0, seen = 0; i < decoder.plan.size; i++) {
            if (!Entry.isStep(decoder.plan.entries[i]) && random.nextInt(++seen) == 0) {
                found = i;
            }
        }
        return found;
    }

    long anyOffer() {
        return sketch.offers[random.nextInt(sketch.offers.length)];
    }

    boolean sellsHp() {
        return healing.length > 0;
    }

    /** An order for HP, of no more than about the plan's debt. */
    long hpOrder() {
        long offer = healing[random.nextInt(healing.length)];
        long each = sketch.start.tower.ways[Entry.way(offer)].gainOf(Stat.HP, sketch.start.vars);
        int most = (int) Math.min(Entry.MAX_COUNT, decoder.end.debts[Stat.HP] / each + 1);
        return with(offer, Entry.ORDER, Mutator.distance(random, most));
    }

    /** An entry for an offer, to stand at this place of the plan. */
    long entryFor(long offer, int at) {
        Way way = sketch.start.tower.ways[Entry.way(offer)];
        int stat = Orders.statOf(way);
        int roll = random.nextInt(8);
        if (!way.isPurchase()) {
            return offer;
        }
        if (stat >= 0) {
            long[] vars = decoder.varsNear(at + Mutator.distance(random, decoder.plan.size + 1) - 1);
            long level = vars[stat] + way.gainOf(stat, vars) * Mutator.distance(random, 64);
            if (level <= Entry.MAX_COUNT) {
                return with(offer, Entry.LEVEL, level);
            }
        }
        return roll % 2 == 0 ? with(offer, Entry.ORDER, Mutator.distance(random, 16))
            : with(offer, Entry.HABIT, random.nextInt(5) == 0 ? 0 : 1);
    }

    private static long with(long entry, int sort, long count) {
        return Entry.of(sort, Entry.node(entry), Entry.way(entry), (int) Math.max(0, Math.min(Entry.MAX_COUNT, count)));
    }

    /** Make the entry at this place one for another offer. */
    boolean replace(int at) {
        long entry = decoder.plan.entries[at];
        long offer = anyOffer();
        Way[] ways = sketch.start.tower.ways;
        boolean alike = ways[Entry.way(offer)].isPurchase()
            && Orders.statOf(ways[Entry.way(offer)]) == Orders.statOf(ways[Entry.way(entry)]);
        change.copy.entries[at] = alike ? with(offer, Entry.sort(entry), Entry.count(entry)) : entryFor(offer, at);
        return change.copy.entries[at] != entry;
    }

    /** Make the order at this place larger or smaller. */
    boolean resize(int at) {
        long entry = decoder.plan.entries[at];
        Way way = sketch.start.tower.ways[Entry.way(entry)];
        if (Entry.sort(entry) == Entry.HABIT || !way.isPurchase()) {
            return false;
        }
        long unit = Entry.sort(entry) == Entry.ORDER ? 1
            : Math.max(1, way.gainOf(Orders.statOf(way), decoder.varsNear(at)));
        long by = Mutator.distance(random, (int) (Entry.count(entry) / 2 / unit) + 1) * unit;
        by = random.nextInt(4) == 0 ? random.nextLong(unit) + 1 : by;
        long count = Entry.count(entry) + (random.nextBoolean() ? by : -by);
        change.copy.entries[at] = with(entry, Entry.sort(entry), count);
        return count > 0;
    }
}
