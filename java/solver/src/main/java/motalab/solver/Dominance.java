package motalab.solver;

import java.util.Arrays;

/**
 * Drops a state B if an expanded state A has touched all that B has, with no less potential of
 * any stat: A can copy any play of B, skipping what it has done, and never holds less. While a
 * monster minds a stat, A must also have left the same items of it, so that it never holds more.
 *
 * <p>Each state has a set of features, such that A has all of B's if it dominates. Expanded states
 * sit in the leaves of a tree that splits on features. A leaf has a bit column for each feature,
 * so a query ANDs a few columns, and checks the survivors in full.
 */
final class Dominance {
    private static final int LANES = 8;
    private static final int LEAF = LANES * Long.SIZE;
    /** The most features for the potential of one stat. Each says "at least this much". */
    private static final int LEVELS = 32;

    private static final class Node {
        /** Every feature that some state below has. */
        long[] union;
        int feature;
        Node with;
        Node without;
        long[] columns;
        int[] ids;
        int size;
    }

    private final Maze maze;
    private final States states;
    private final Budget.Account memory;
    private final int words;
    /** The index of each varying stat in a row. */
    private final int[] places;
    private final long[] lowest;
    private final long[] step;
    private final int[] levels;
    /** The rewards that raise a stat which some monster minds. */
    private final int[] risky;
    private final int featureCount;
    private final long[] features;
    private final int[] query;
    private final long[] other;
    private final Node root;
    private int queryLength;
    private long[] row;

    Dominance(Maze maze, States states, Budget.Account memory) {
        this.maze = maze;
        this.states = states;
        this.memory = memory;
        words = maze.words;
        int count = maze.varying.length;
        places = new int[count];
        lowest = new long[count];
        step = new long[count];
        levels = new int[count];
        IntList found = new IntList();
        for (int bit = 0; bit < maze.size; bit++) {
            if (maze.rewards[bit] != null && (maze.rewards[bit].mask & maze.harm.minded) != 0) {
                found.add(bit);
            }
        }
        risky = found.toArray();
        for (int i = 0; i < count; i++) {
            places[i] = Search.place(maze, i);
            if (i > 0) {
                scale(i, maze.varying[i]);
            }
        }
        featureCount = maze.size + 1 + risky.length + Arrays.stream(levels).sum();
        features = new long[Bits.words(featureCount)];
        query = new int[featureCount + 1];
        other = new long[words + count];
        root = leaf();
    }

    private void scale(int i, int stat) {
        long highest = maze.potential[stat];
        if (stat == Stat.PURCHASES) {
            lowest[i] = highest - maze.harm.purchases;
        } else if (stat <= Stat.MDEF) {
            lowest[i] = maze.start.vars[stat];
            highest = maze.harm.most[stat];
        }
        step[i] = Math.max(1, (highest - lowest[i] + LEVELS - 1) / LEVELS);
        levels[i] = (int) ((highest - lowest[i]) / step[i]);
    }

    private Node leaf() {
        Node leaf = new Node();
        memory.take(LEAF * Integer.BYTES);
        leaf.union = memory.longs(features.length);
        leaf.columns = memory.longs((long) featureCount * LANES);
        leaf.ids = new int[LEAF];
        return leaf;
    }

    /** Work out a row's features, and list the columns that a query for it must AND. */
    private void describe(long[] state) {
        Arrays.fill(features, 0);
        queryLength = 0;
        int next = maze.size;
        Bits.add(features, next++);  // every state has this one, so that no query is empty
        int minded = risky.length == 0 ? 0 : maze.minded(state);
        for (int bit : risky) {
            if (Bits.has(state, bit) || (maze.rewards[bit].mask & minded) == 0) {
                Bits.add(features, next);
                query[queryLength++] = next * LANES;
            }
            next++;
        }
        for (int i = 1; i < places.length; i++) {
            long above = state[places[i]] - lowest[i];
            int level = (int) Math.max(0, Math.min(levels[i], step[i] == 1 ? above : above / step[i]));
            if (level > 0) {
                long ones = (1L << level) - 1;
                features[next >> 6] |= ones << next;
                features[next + level - 1 >> 6] |= (next & 63) + level > 64 ? ones >>> -next : 0;
                query[queryLength++] = (next + level - 1) * LANES;
            }
            next += levels[i];
        }
        // The farthest bits come first, as few states have touched them.
        for (int word = words - 1; word >= 0; word--) {
            long touched = maze.untouched[word] & ~state[word];
            features[word] |= touched;
            for (; touched != 0; touched ^= Long.highestOneBit(touched)) {
                query[queryLength++] = (word << 6 | 63 - Long.numberOfLeadingZeros(touched)) * LANES;
            }
        }
        query[queryLength++] = maze.size * LANES;
    }

    boolean dominated(long[] state) {
        row = state;
        describe(state);
        return search(root);
    }

    private boolean search(Node from) {
        for (Node node = from; ; node = node.without) {
            for (int word = 0; word < features.length; word++) {
                if ((features[word] & ~node.union[word]) != 0) {
                    return false;
                }
            }
            if (node.columns != null) {
                return scan(node);
            }
            if (search(node.with)) {
                return true;
            }
        }
    }

    private boolean scan(Node leaf) {
        long[] columns = leaf.columns;
        long a = -1;
        long b = -1;
        long c = -1;
        long d = -1;
        long e = -1;
        long f = -1;
        long g = -1;
        long h = -1;
        for (int i = 0; i < queryLength; i++) {
            int at = query[i];
            h &= columns[at + 7];
            a &= columns[at];
            b &= columns[at + 1];
            c &= columns[at + 2];
            d &= columns[at + 3];
            e &= columns[at + 4];
            f &= columns[at + 5];
            g &= columns[at + 6];
            if ((i & 3) == 3 && (a | b | c | d | e | f | g | h) == 0) {
                return false;
            }
        }
        return confirm(leaf, 0, a) || confirm(leaf, 1, b) || confirm(leaf, 2, c)
            || confirm(leaf, 3, d) || confirm(leaf, 4, e) || confirm(leaf, 5, f)
            || confirm(leaf, 6, g) || confirm(leaf, 7, h);
    }

    private boolean confirm(Node leaf, int lane, long survivors) {
        for (long rest = survivors; rest != 0; rest &= rest - 1) {
            states.read(leaf.ids[lane << 6 | Long.numberOfTrailingZeros(rest)], other);
            // More HP never hurts by itself, even under a drain; only taking it early does.
            int exact = maze.minders.length == 0 ? 0 : maze.minded(other) & ~(1 << Stat.HP);
            boolean dominates = true;
            for (int i = 0; i < places.length; i++) {
                long lead = other[places[i]] - row[places[i]];
                dominates &= (exact >> maze.varying[i] & 1) == 0 ? lead >= 0 : lead == 0;
            }
            if (dominates) {
                return true;
            }
        }
        return false;
    }

    /** Remember an expanded state. */
    void add(int id) {
        states.read(id, other);
        describe(other);
        Node node = root;
        for (; node.columns == null; node = Bits.has(features, node.feature) ? node.with : node.without) {
            widen(node);
        }
        if (node.size < LEAF) {
            append(node, id);
        }
        if (node.size == LEAF) {
            split(node);
        }
    }

    private void widen(Node node) {
        for (int word = 0; word < features.length; word++) {
            node.union[word] |= features[word];
        }
    }

    private void append(Node leaf, int id) {
        widen(leaf);
        for (int word = 0; word < features.length; word++) {
            for (long rest = features[word]; rest != 0; rest &= rest - 1) {
                int feature = word << 6 | Long.numberOfTrailingZeros(rest);
                leaf.columns[feature * LANES + (leaf.size >> 6)] |= 1L << leaf.size;
            }
        }
        leaf.ids[leaf.size++] = id;
    }

    /** Split a full leaf on its most even feature. With none, it starts afresh: that only prunes less. */
    private void split(Node node) {
        int best = LEAF / 2;
        for (int feature = 0; feature < featureCount; feature++) {
            int count = 0;
            for (int lane = 0; lane < LANES; lane++) {
                count += Long.bitCount(node.columns[feature * LANES + lane]);
            }
            if (Math.abs(count - LEAF / 2) < best) {
                best = Math.abs(count - LEAF / 2);
                node.feature = feature;
            }
        }
        if (best == LEAF / 2) {
            Arrays.fill(node.columns, 0);
            node.size = 0;
            return;
        }
        node.with = leaf();
        node.without = leaf();
        for (int id : node.ids) {
            states.read(id, other);
            describe(other);
            append(Bits.has(features, node.feature) ? node.with : node.without, id);
        }
        memory.take(-(long) node.columns.length * Long.BYTES - LEAF * Integer.BYTES);
        node.columns = null;
        node.ids = null;
    }
}
