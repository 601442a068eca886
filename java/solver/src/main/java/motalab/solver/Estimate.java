package motalab.solver;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads the least bound of some relaxations off, for the states of one search. */
final class Estimate {
    private static final int[] NO_PIECES = {};

    /** By point: the sum of the entered pieces' values, if its stamp is that of this state. */
    private record View(Relaxation relaxation, long[] sums, long[] stamps) { }

    private final List<View> views = new ArrayList<>();
    private final Best best;
    private final Lattice lattice;
    private final Components components;
    private final Splitter splitter;
    private final Splitter spare;
    /** The state that was entered, and the piece of each of its parts, or -1. */
    private final long[] entered;
    private final int[] pieces;
    private int count;
    private long stamp;
    /** The pieces of what a move leaves of a part. */
    private final Map<Components.Key, int[]> remains = new HashMap<>();
    private final Components.Key probe;

    Estimate(Relaxation relaxation, Best best) {
        this.best = best;
        lattice = relaxation.lattice;
        components = relaxation.components;
        Maze maze = components.maze;
        splitter = new Splitter(maze);
        spare = new Splitter(maze);
        entered = new long[maze.words];
        pieces = new int[maze.size];
        probe = new Components.Key(new long[maze.words]);
        add(relaxation);
    }

    /** Use one more relaxation of the same case. */
    void add(Relaxation relaxation) {
        views.add(new View(relaxation, new long[lattice.size], new long[lattice.size]));
    }

    Relaxation.Sample sample(long[] untouched, long[] held, long[] potential) {
        int[] parts = piecesOf(untouched);
        int shop = components.shopPiece(untouched, held, potential);
        if (shop >= 0) {
            parts = Arrays.copyOf(parts, parts.length + 1);
            parts[parts.length - 1] = shop;
        }
        return new Relaxation.Sample(held.clone(), lattice.pointOf(held), parts);
    }

    /** The pieces of a set. */
    private int[] piecesOf(long[] set) {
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
        int point = lattice.pointOf(held);
        if (point < 0) {
            return Relaxation.NONE;
        }
        int shop = components.shopPiece(untouched, held, potential);
        int gone = -1;
        int[] left = NO_PIECES;
        for (int word = 0; word < entered.length; word++) {
            if (entered[word] != untouched[word]) {
                int part = splitter.partOf(word << 6 | Long.numberOfTrailingZeros(entered[word] ^ untouched[word]));
                gone = pieces[part];
                left = remains(splitter.part(part), untouched);
                break;
            }
        }
        long least = Stat.HUGE;
        for (int i = views.size() - 1; i >= 0 && least > best.score(); i--) {
            View view = views.get(i);
            Relaxation relaxation = view.relaxation;
            if (view.stamps[point] != stamp) {
                view.stamps[point] = stamp;
                view.sums[point] = 0;
                for (int k = 0; k < count; k++) {
                    view.sums[point] += relaxation.value(pieces[k], point);
                }
            }
            long sum = view.sums[point] + relaxation.value(shop, point) - relaxation.value(gone, point);
            least = Math.min(least, relaxation.bound(held, point, sum + relaxation.sum(left, point)));
        }
        return least;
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
