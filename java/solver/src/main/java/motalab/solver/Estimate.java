package motalab.solver;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Reads a relaxation's bound off for the states of one search. */
final class Estimate {
    private final Relaxation relaxation;
    private final Components components;
    private final Splitter splitter;
    private final Splitter spare;
    /** The state that was entered, and the piece of each of its parts, or -1. */
    private final long[] entered;
    private final int[] pieces;
    private int count;
    /** By point: the sum of those pieces' values, if its stamp is that of this state. */
    private final long[] sums;
    private final long[] stamps;
    private long stamp;
    /** The pieces of what a move leaves of a part. */
    private final Map<Components.Key, int[]> remains = new HashMap<>();
    private final Components.Key probe;

    Estimate(Relaxation relaxation) {
        this.relaxation = relaxation;
        components = relaxation.components;
        Maze maze = components.maze;
        splitter = new Splitter(maze);
        spare = new Splitter(maze);
        entered = new long[maze.words];
        pieces = new int[maze.size];
        sums = new long[relaxation.lattice.size];
        stamps = new long[sums.length];
        probe = new Components.Key(new long[maze.words]);
    }

    /** The pieces of a set. */
    int[] piecesOf(long[] set) {
        int[] found = new int[spare.split(set)];
        Arrays.setAll(found, i -> pieceOf(spare.part(i)));
        return Arrays.stream(found).filter(piece -> piece >= 0).toArray();
    }

    private int pieceOf(long[] part) {
        System.arraycopy(part, 0, probe.bits(), 0, part.length);
        return components.isWorthwhile(part) ? components.idOf(probe) : -1;
    }

    /** The bound of a state that is about to be expanded. */
    long enter(long[] untouched, long[] held, long[] potential) {
        System.arraycopy(untouched, 0, entered, 0, entered.length);
        count = splitter.split(untouched);
        for (int i = 0; i < count; i++) {
            pieces[i] = pieceOf(splitter.part(i));
        }
        stamp++;
        return after(untouched, held, potential);
    }

    /** The bound after a move from the state that was entered. A move changes one part at most. */
    long after(long[] untouched, long[] held, long[] potential) {
        int point = relaxation.lattice.pointOf(held);
        if (point < 0) {
            return Relaxation.NONE;
        }
        if (stamps[point] != stamp) {
            stamps[point] = stamp;
            sums[point] = 0;
            for (int i = 0; i < count; i++) {
                sums[point] += value(pieces[i], point);
            }
        }
        long sum = sums[point] + value(components.shopPiece(untouched, held, potential), point);
        for (int word = 0; word < entered.length; word++) {
            if (entered[word] != untouched[word]) {
                int part = splitter.partOf(word << 6 | Long.numberOfTrailingZeros(entered[word] ^ untouched[word]));
                sum += relaxation.sum(remains(splitter.part(part), untouched), point) - value(pieces[part], point);
                break;
            }
        }
        return relaxation.bound(held, point, sum);
    }

    private long value(int piece, int point) {
        return piece < 0 ? 0 : relaxation.values[piece][point];
    }

    private int[] remains(long[] part, long[] untouched) {
        for (int word = 0; word < part.length; word++) {
            probe.bits()[word] = part[word] & untouched[word];
        }
        int[] known = remains.get(probe);
        if (known == null) {
            long[] rest = probe.bits().clone();
            known = piecesOf(rest);
            remains.put(new Components.Key(rest), known);
        }
        return known;
    }
}
