package motalab.solver;

import java.util.SplittableRandom;

/** Makes small random changes to a copy of a decoder's plan. */
final class Mutator {
    /** The longest way that is added to reach something new. */
    private static final int MAX_PATH = 6;

    final Plan copy = new Plan();
    /** The copy differs from the plan only from `first` to `last`, if they are equally long. */
    int first;
    int last;
    private final Decoder decoder;
    private final Plan plan;
    private final Play start;
    private final long[] offers;
    private final SplittableRandom random;
    private final int[] path = new int[4 * MAX_PATH];
    /** The nodes that a plan can deal with, and those of them that offer a choice. */
    private final int[] targets;

    Mutator(Decoder decoder, Play start, long[] offers, SplittableRandom random) {
        this.decoder = decoder;
        this.start = start;
        this.offers = offers;
        this.random = random;
        plan = decoder.plan;
        IntList found = new IntList();
        Harm harm = new Harm(start);
        for (int node = 0; node < start.tower.size; node++) {
            boolean usable = start.tower.tileSlots[node] >= 0;
            for (Way way : start.ways(node)) {
                usable |= !way.isPurchase() && (way.affordable(harm.most) || !start.tower.isPlain());
            }
            if (usable && !start.isAutomatic(node)) {
                found.add(node);
            }
        }
        targets = found.toArray();
    }

    /** Returns false if the change that was drawn does not apply. */
    boolean mutate() {
        copy.copyFrom(plan);
        first = plan.size;
        last = 0;
        int roll = random.nextInt(offers.length == 0 ? 85 : 100);
        if (plan.size == 0 || roll < 12) {
            return insert(-1);
        }
        int at = random.nextInt(plan.size);
        if (roll < 20) {
            return remove(at);
        }
        if (roll < 30) {
            return remove(at) && insert(random.nextBoolean() ? first : -1);
        }
        if (roll < 50) {
            return shift(at, 1 + (random.nextBoolean() ? 0 : random.nextInt(4)));
        }
        if (roll < 68) {
            return pull(at);
        }
        if (roll < 76) {
            return swap(at, near(at));
        }
        if (roll < 85) {
            return changeWay(at) && (random.nextBoolean() || changeWay(unusualWay()));
        }
        return shop(at);
    }

    private void touch(int at) {
        first = Math.min(first, at);
        last = Math.max(last, at);
    }

    /** A distance of up to `most`, as likely to be short as to be long on a log scale. */
    private int distance(int most) {
        int bits = random.nextInt(33 - Integer.numberOfLeadingZeros(most));
        return 1 + random.nextInt(Math.min(most, 2 << bits));
    }

    private int near(int at) {
        int other = at + (random.nextBoolean() ? 1 : -1) * distance(plan.size);
        return Math.max(0, Math.min(plan.size - 1, other));
    }

    private int reachedBy(long entry) {
        return Entry.sort(entry) != Entry.STEP || Entry.node(entry) < 0 ? -1 : decoder.reachedBy[Entry.node(entry)];
    }

    private boolean shift(int at, int wanted) {
        int length = Math.min(wanted, plan.size - at);
        int to = Math.min(Math.max(near(at), reachedBy(plan.entries[at]) + 1), plan.size - length);
        for (int i = 0; i < length; i++) {
            if (to < at) {
                copy.move(at + i, to + i);
            } else {
                copy.move(at, to + length - 1);
            }
        }
        touch(Math.min(at, to));
        touch(Math.max(at, to) + length - 1);
        return to != at;
    }

    /** Bring an entry forward, with the entries that open the way to it. */
    private boolean pull(int at) {
        int to = Math.max(0, at - distance(plan.size));
        int moved = 0;
        for (int from = at; from >= to; from = Math.min(from - 1, reachedBy(plan.entries[from]))) {
            copy.move(from + moved++, to);
        }
        touch(to);
        touch(at);
        return moved <= at - to;
    }

    private boolean swap(int one, int other) {
        copy.entries[one] = plan.entries[other];
        copy.entries[other] = plan.entries[one];
        touch(one);
        touch(other);
        return one != other;
    }

    /** Drop an entry, and perhaps some of those that open the way to it. */
    private boolean remove(int at) {
        int from = at;
        do {
            copy.remove(from);
            touch(from);
            from = Math.min(from - 1, reachedBy(plan.entries[from]));
        } while (from >= 0 && random.nextInt(3) == 0);
        return true;
    }

    /** Add a node that the plan leaves alone, with a random way to it, at about `where`. */
    private boolean insert(int where) {
        int node = -1;
        for (int tries = 0; tries < 8 && targets.length > 0 && node < 0; tries++) {
            node = targets[random.nextInt(targets.length)];
            node = decoder.end.play.ways(node).length == 0 ? -1 : node;
        }
        int length = 0;
        for (int steps = 0; node >= 0 && steps < path.length; steps++) {
            if (decoder.end.play.ways(node).length > 0 && !start.isAutomatic(node)) {
                path[length++] = node;
            }
            if (decoder.reachedBy[node] != Decoder.NEVER) {
                return length <= MAX_PATH && insertPath(length, decoder.reachedBy[node] + 1, where);
            }
            node = towardsReach(node);
        }
        return false;
    }

    private int towardsReach(int node) {
        int[] around = start.tower.neighbours[node];
        int offset = around.length == 0 ? 0 : random.nextInt(around.length);
        for (int i = 0; i < around.length; i++) {
            int next = around[(offset + i) % around.length];
            if (decoder.reachedBy[next] != Decoder.NEVER || i == around.length - 1) {
                return next;
            }
        }
        return -1;
    }

    private boolean insertPath(int length, int earliest, int where) {
        int latest = start.tower.playOn ? copy.size : Math.max(0, copy.size - 1);
        int low = Math.min(earliest, latest);
        int at = where >= 0 ? Math.max(low, Math.min(where, latest)) : switch (random.nextInt(4)) {
            case 0 -> latest + 1 - distance(latest - low + 1);
            case 1 -> low - 1 + distance(latest - low + 1);
            default -> low + random.nextInt(latest - low + 1);
        };
        for (int i = 0; i < length; i++) {
            Way[] ways = decoder.end.play.ways(path[i]);
            boolean plain = ways[0].monster != null && random.nextInt(8) > 0;
            int place = plain ? 0 : random.nextInt(ways.length);
            if (ways[place].isPurchase()) {
                return false;
            }
            copy.insert(at, Entry.step(path[i], place));
        }
        touch(at);
        last = plan.size;
        return length > 0;
    }

    private boolean changeWay(int at) {
        long entry = at < 0 ? Entry.NONE : copy.entries[at];
        int ways = Entry.sort(entry) == Entry.STEP ? start.ways(Entry.node(entry)).length : 0;
        if (ways < 2) {
            return false;
        }
        copy.entries[at] = Entry.step(Entry.node(entry), (Entry.way(entry) + 1 + random.nextInt(ways - 1)) % ways);
        touch(at);
        return true;
    }

    /** A random step that takes another way than its tile's first, such as a bomb; or -1. */
    private int unusualWay() {
        int found = -1;
        for (int i = 0, seen = 0; i < plan.size; i++) {
            long entry = plan.entries[i];
            if (Entry.sort(entry) == Entry.STEP && Entry.way(entry) > 0 && random.nextInt(++seen) == 0) {
                found = i;
            }
        }
        return found;
    }

    /** Add, drop, move or alter an entry about purchases. */
    private boolean shop(int at) {
        int found = -1;
        for (int i = 0, seen = 0; i < plan.size; i++) {
            if (Entry.sort(plan.entries[i]) != Entry.STEP && random.nextInt(++seen) == 0) {
                found = i;
            }
        }
        long offer = offers[random.nextInt(offers.length)];
        int roll = random.nextInt(10);
        if (found < 0 || roll < 3) {
            int count = roll == 0 ? distance(8) : random.nextInt(5) == 0 ? 0 : 1;
            copy.insert(at, Entry.of(roll == 0 ? Entry.ORDER : Entry.HABIT, Entry.node(offer), Entry.way(offer), count));
            touch(at);
            return true;
        }
        long entry = plan.entries[found];
        if (roll < 6) {
            return roll == 3 ? shift(found, 1) : remove(found);
        }
        if (roll < 8) {
            return shift(found, 1);
        }
        int count = Entry.count(entry);
        if (roll == 8 && Entry.sort(entry) == Entry.ORDER) {
            count += (random.nextBoolean() ? 1 : -1) * distance(count);
            offer = entry;
        }
        copy.entries[found] = Entry.of(Entry.sort(entry), Entry.node(offer), Entry.way(offer),
            Math.max(1, Math.min(Entry.MAX_COUNT, count)));
        touch(found);
        return true;
    }
}
