package motalab.solver;

import java.util.HashMap;
import java.util.Map;

/** A search that, once it has ended, lists the states that it expanded, for a certificate. */
final class Recording implements Prover {
    private final Search search;
    private final IntList tree;

    /** For each state, `tree` gets its parent's place, a count, and that many nodes and ways. */
    Recording(Search search, IntList tree) {
        this.search = search;
        this.tree = tree;
        search.trace = new IntList();
    }

    @Override
    public boolean advance(long work) {
        if (!search.advance(work)) {
            return false;
        }
        Map<Integer, Integer> places = new HashMap<>();
        for (int id : search.trace.toArray()) {
            tree.add(places.getOrDefault(search.parent(id), -1));
            places.put(id, places.size());
            Steps steps = search.stepsTo(id);
            tree.add(steps.size());
            for (int value : steps.toArray()) {
                tree.add(value);
            }
        }
        return true;
    }

    /** It gives no bound on the way, so that the job does not end before the list is made. */
    @Override
    public long ceiling() {
        return Stat.HUGE;
    }

    @Override
    public void close() {
        search.close();
    }
}
