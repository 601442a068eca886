package motalab.solver;

import java.util.Arrays;

/** A growing list of steps, each a node and the id of a way. */
final class Steps {
    private int[] pairs = new int[32];
    private int length;

    void add(int node, Way way) {
        if (length == pairs.length) {
            pairs = Arrays.copyOf(pairs, 2 * length);
        }
        pairs[length++] = node;
        pairs[length++] = way.id;
    }

    int size() {
        return length / 2;
    }

    int node(int step) {
        return pairs[2 * step];
    }

    int way(int step) {
        return pairs[2 * step + 1];
    }

    int[] toArray() {
        return Arrays.copyOf(pairs, length);
    }
}
