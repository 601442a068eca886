package motalab.solver;

import java.util.Arrays;
import java.util.List;

/** Tunes the prices of a relaxation, so that its bound is low for some states. */
final class Tuner {
    /** The step size falls this many times over. */
    private static final double RATE_DECAY = 30;
    /** A state counts until its bound is this many first steps under the score. */
    private static final double MARGIN = 4;

    private final Relaxation relaxation;
    private final double rate;
    private final int length;
    private int steps;

    Tuner(Relaxation relaxation, double rate, int length) {
        this.relaxation = relaxation;
        this.rate = rate;
        this.length = length;
    }

    boolean done() {
        return steps == length;
    }

    /** Take one step against the bound of one state. */
    void step(Relaxation.Sample state) {
        relaxation.trace(state);
        descend();
    }

    /**
     * Take one step to bring the bounds of many states under a score. After the first steps it
     * aims only at the quarter that is closest, as a bound that stays above the score cuts nothing.
     */
    void step(List<Relaxation.Sample> states, long score) {
        long[] bounds = states.stream().mapToLong(relaxation::bound).toArray();
        long[] sorted = bounds.clone();
        Arrays.sort(sorted);
        long highest = sorted[(sorted.length - 1) / (steps < length / 4 ? 1 : 4)];
        for (int i = 0; i < bounds.length; i++) {
            if (bounds[i] > score - MARGIN * rate && bounds[i] <= highest) {
                relaxation.trace(states.get(i));
            }
        }
        descend();
    }

    private void descend() {
        relaxation.prices.descend(rate * Math.pow(RATE_DECAY, -steps++ / (double) length));
        relaxation.solve();
    }
}
