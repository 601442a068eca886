package motalab.solver;

import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * Looks for legal first moves that make the hero as strong as a plan does on credit, for few more
 * keys. A tight opening is a puzzle which the plans that borrow never come near, but it is small
 * enough for the exact search, if of the states with the same stats and keys only the best go on.
 */
final class Opening implements Search.Guide {
    private static final long TURN = 100_000;
    private static final int WIDTH = 1000;
    /** An opening stands in for a share of the plan between these two. */
    private static final double LEAST_SHARE = 0.15;
    private static final double MOST_SHARE = 0.45;

    /** The least ATK, DEF and MDEF to hold at the end, and the least potential of each key and tool. */
    private final long[] target;
    /** By a hash of the stats and keys. A collision only narrows the search. */
    private final Map<Long, Integer> expansions = new HashMap<>();
    private final Search search;
    private int[] found;

    private Opening(Search search, long[] target) {
        this.search = search;
        this.target = target;
        search.guide = this;
    }

    /** The route of an opening for a plan's steps, or null if none is found in this time. */
    static int[] find(Job job, Maze maze, Sketch sketch, Steps steps, SplittableRandom random, long nanos) {
        long end = System.nanoTime() + nanos;
        int[] found = null;
        while (found == null && System.nanoTime() < end) {
            job.budget.check();
            try (Search search = new Search(maze, job, null, 0)) {
                Opening opening = new Opening(search, target(maze, sketch, steps, random));
                boolean exhausted = false;
                while (opening.found == null && !exhausted && System.nanoTime() < end) {
                    exhausted = search.advance(TURN);
                }
                found = opening.found;
            }
        }
        return found;
    }

    private static long[] target(Maze maze, Sketch sketch, Steps steps, SplittableRandom random) {
        long[] target = maze.potential.clone();
        Trial trial = new Trial(sketch.start);
        int length = (int) (steps.size() * random.nextDouble(LEAST_SHARE, MOST_SHARE));
        for (int i = 0; i < length; i++) {
            if (steps.way(i) >= 0) {  // the items of a room have no way, and are picked up unasked
                Way way = trial.play.tower.ways[steps.way(i)];
                trial.take(steps.node(i), way, way.damage(trial.play.vars));
                for (int k = 0; k < way.costs.length; k++) {
                    target[way.costStats[k]] -= way.costs[k];
                }
            }
        }
        for (int stat = Stat.EXP + 1; stat < Stat.TOKENS; stat++) {
            target[stat] -= random.nextLong(2 + (maze.potential[stat] - target[stat]) / 3);
        }
        System.arraycopy(trial.play.vars, Stat.ATK, target, Stat.ATK, Lattice.AXES);
        return target;
    }

    @Override
    public boolean admits(long[] held, long[] potential) {
        boolean strong = true;
        long hash = 0;
        for (int stat = Stat.ATK; stat <= Stat.MDEF; stat++) {
            strong &= held[stat] >= target[stat];
            hash = hash * 8191 + held[stat];
        }
        for (int stat = Stat.EXP + 1; stat < Stat.TOKENS; stat++) {
            if (potential[stat] < target[stat]) {
                return false;
            }
            hash = hash * 31 + potential[stat];
        }
        if (strong && found == null) {
            found = search.routeToCurrent();
        }
        return found == null && expansions.merge(hash, 1, Integer::sum) <= WIDTH;
    }
}
