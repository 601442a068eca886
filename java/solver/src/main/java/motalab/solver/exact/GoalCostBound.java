package motalab.solver.exact;

import java.util.Arrays;
import java.util.PriorityQueue;
import motalab.solver.presolve.Events;
import motalab.solver.presolve.ReducedGame;
import motalab.solver.presolve.RoomGraph;
import motalab.solver.rules.Stat;
import motalab.solver.rules.Way;
import motalab.solver.util.Bits;

/**
 * A lower bound on the HP and currency that the way to the goal still costs. Every win clears a path of
 * obstacles from one that is exposed now to the goal, and pays at least the cheapest option of each, at the
 * highest stats. The shortest paths (Dijkstra) are worked out once. A state that cannot pay for the shortest
 * one has no win. A site counts as free.
 */
final class GoalCostBound {
    /** Distances are rounded down to at most this many values. */
    private static final int LEVELS = 8;

    /** `within[i]` are the obstacles from which the goal costs less than `amounts[i + 1]`. */
    private record Rings(int stat, long[] amounts, long[][] within) {
        long least(long[] untouched) {
            for (int i = 0; i < within.length; i++) {
                for (int word = 0; word < untouched.length; word++) {
                    if ((within[i][word] & ~untouched[word]) != 0) {
                        return amounts[i];
                    }
                }
            }
            return amounts[within.length];
        }
    }

    private record Visit(RoomGraph.Part part, long distance) implements Comparable<Visit> {
        @Override
        public int compareTo(Visit other) {
            return Long.compare(distance, other.distance);
        }
    }

    private final ReducedGame game;
    private final Rings hp;
    private final Rings[] currencies;

    /** Null if the game is won already, or if a win may need no path: by travel, or by a way on offer anywhere. */
    static GoalCostBound of(ReducedGame game) {
        boolean pathless = game.events.areaCanShrink || game.start.won()
            || game.events.events.stream().anyMatch(event -> event.node() < 0 && event.way().mayWin());
        return pathless ? null : new GoalCostBound(game);
    }

    private GoalCostBound(ReducedGame game) {
        this.game = game;
        hp = rings(Stat.HP);
        int fixed = game.rooms.currencies;
        for (ReducedGame.Offer offer : game.offers) {
            fixed &= ~offer.way().gainMask();
        }
        for (Events.Source event : game.events.events) {
            for (int variable : event.way().changes().stream().toArray()) {
                fixed &= ~Stat.bit(variable);
            }
        }
        currencies = new Rings[Integer.bitCount(fixed)];
        for (int i = 0; fixed != 0; fixed &= fixed - 1) {
            currencies[i++] = rings(Integer.numberOfTrailingZeros(fixed));
        }
    }

    /** The least HP that a win still costs; HUGE if the currency for one is lacking. */
    long least(long[] untouched, long[] potential) {
        for (Rings rings : currencies) {
            long owned = Math.max(0, potential[rings.stat]);  // a debt does not bar a way that costs nothing
            if (owned < rings.amounts[rings.within.length] && owned < rings.least(untouched)) {
                return Stat.HUGE;
            }
        }
        return hp.least(untouched);
    }

    private Rings rings(int stat) {
        long[] distances = distances(stat);
        long farthest = Stat.HUGE;
        for (int bit = 0; bit < game.size; bit++) {
            farthest = Bits.has(game.untouched, bit) ? farthest : Math.min(farthest, distances[bit]);
        }
        long[] sorted = distances.clone();
        Arrays.sort(sorted);
        int distinct = 0;
        for (int i = 0; i < sorted.length && sorted[i] < farthest; i++) {
            if (distinct == 0 || sorted[i] > sorted[distinct - 1]) {
                sorted[distinct++] = sorted[i];
            }
        }
        int count = Math.min(distinct, LEVELS);
        long[] amounts = new long[count + 1];
        long[][] within = new long[count][game.words];
        amounts[count] = farthest;
        for (int i = count - 1; i >= 0; i--) {
            amounts[i] = sorted[i * distinct / count];
            for (int bit = 0; bit < game.size; bit++) {
                if (distances[bit] < amounts[i + 1]) {
                    Bits.add(within[i], bit);
                }
            }
        }
        return new Rings(stat, amounts, within);
    }

    /** By bit: what the shortest path from that obstacle to the goal costs, itself included. */
    private long[] distances(int stat) {
        long[] distances = new long[game.size];
        Arrays.fill(distances, Stat.HUGE);
        boolean[] seen = new boolean[game.rooms.partCount()];
        // A cost lies on a part and not on the way into it, so the first way in is the cheapest.
        boolean[] entered = new boolean[seen.length];
        PriorityQueue<Visit> queue = new PriorityQueue<>();
        for (RoomGraph.Part part : game.rooms.parts) {
            for (Way way : part.ways) {
                if (way.ending == Way.GOAL) {
                    queue.add(new Visit(part, cost(way, stat)));
                    if (game.start.graph.playOn) {
                        distances[game.bitOf[part.id] + 1] = 0;  // the goal's own reward: it has been reached
                    }
                }
            }
        }
        for (Events.Source event : game.events.events) {
            if (event.way().mayWin() && game.bitOf[game.rooms.partOf[event.node()].id] >= 0) {
                queue.add(new Visit(game.rooms.partOf[event.node()], 0));
            }
        }
        while (!queue.isEmpty()) {
            Visit visit = queue.poll();
            if (seen[visit.part.id]) {
                continue;
            }
            seen[visit.part.id] = true;
            if (visit.part.ways.length > 0 || visit.part.type == RoomGraph.Type.SITE) {
                distances[game.bitOf[visit.part.id]] = visit.distance;
            }
            for (RoomGraph.Part next : visit.part.neighbours) {
                if (entered[next.id]) {
                    continue;
                }
                entered[next.id] = true;
                long least = next.isRoom() || next.type == RoomGraph.Type.SITE ? 0 : Stat.HUGE;
                for (Way way : next.ways) {
                    least = Math.min(least, cost(way, stat));
                }
                queue.add(new Visit(next, Stat.plus(visit.distance, least)));
            }
        }
        return distances;
    }

    private long cost(Way way, int stat) {
        if (stat == Stat.HP) {
            return game.monotonicity.leastDamage(way);
        }
        long cost = 0;
        for (int i = 0; i < way.costs.length; i++) {
            cost += way.costStats[i] == stat ? way.costs[i] : 0;
        }
        return cost;
    }
}
