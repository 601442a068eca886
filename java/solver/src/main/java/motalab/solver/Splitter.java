package motalab.solver;

import java.util.Arrays;

/** Splits a set of a maze's bits into parts such that no obstacle has a hand in two of them. */
final class Splitter {
    private final Maze maze;
    private final int[] leader;
    private final int[] partOf;
    private long[][] parts = new long[8][];

    Splitter(Maze maze) {
        this.maze = maze;
        leader = new int[maze.size];
        partOf = new int[maze.size];
    }

    /** Returns the number of parts. They stay valid until the next call. */
    int split(long[] set) {
        for (int bit = Bits.next(set, 0); bit >= 0; bit = Bits.next(set, bit + 1)) {
            leader[bit] = bit;
        }
        for (Maze.Obstacle obstacle : maze.obstacles) {
            if (obstacle != null) {
                joinAround(obstacle, set);
            }
        }
        int count = 0;
        for (int bit = Bits.next(set, 0); bit >= 0; bit = Bits.next(set, bit + 1)) {
            if (leader[bit] == bit) {
                partOf[bit] = fresh(count++);
            } else {
                partOf[bit] = partOf[leader[bit]];
            }
            Bits.add(parts[partOf[bit]], bit);
        }
        return count;
    }

    long[] part(int number) {
        return parts[number];
    }

    /** The number of the part that a member of the set is in. */
    int partOf(int bit) {
        return partOf[bit];
    }

    private int fresh(int number) {
        if (number == parts.length) {
            parts = Arrays.copyOf(parts, 2 * number);
        }
        if (parts[number] == null) {
            parts[number] = new long[maze.words];
        }
        Arrays.fill(parts[number], 0);
        return number;
    }

    /** A leader is always a lower bit than its followers. */
    private void joinAround(Maze.Obstacle obstacle, long[] set) {
        int joined = Bits.has(set, obstacle.bit) ? root(obstacle.bit) : -1;
        for (int i = 0; i < obstacle.exposes.length; i++) {
            int word = obstacle.firstWord + i;
            for (long rest = obstacle.exposes[i] & set[word]; rest != 0; rest &= rest - 1) {
                int other = root(word << 6 | Long.numberOfTrailingZeros(rest));
                if (joined < 0) {
                    joined = other;
                }
                leader[Math.max(joined, other)] = Math.min(joined, other);
                joined = Math.min(joined, other);
            }
        }
    }

    private int root(int bit) {
        int at = bit;
        while (leader[at] != at) {
            leader[at] = leader[leader[at]];
            at = leader[at];
        }
        return at;
    }
}
