package motalab.solver;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The independent pieces into which the untouched set of a maze can fall, and the steps that lead
 * from each piece to smaller ones. The shop is a chain of pieces, one for each purchase.
 */
final class Components {
    /** Maps with many cycles have too many pieces; they go without a bound. */
    private static final int MAX_PIECES = 20_000;
    private static final int MAX_PURCHASES = 2000;

    /** What a step does to the hero. Steps that do the same share one, and so one table. */
    record Deal(Monster monster, List<Long> cost, List<Long> gain, boolean wins) { }

    /** A deal, by its number, and the pieces that are left. */
    record Step(int deal, int[] parts) { }

    /** `own` is the most of each stat that lies in the piece. */
    record Piece(long[] bits, Step[] steps, long[] own, boolean holdsGoal) { }

    /** A set as a key. One instance may be refilled to probe a map. */
    record Key(long[] bits) {
        @Override
        public int hashCode() {
            return Bits.hash(bits, bits.length);
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Key key && Arrays.equals(bits, key.bits);
        }
    }

    private static final class TooMany extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    final Maze maze;
    /** A piece comes after all that its steps lead to. */
    final List<Piece> pieces = new ArrayList<>();
    final List<Deal> deals = new ArrayList<>();
    /** The piece of the shop after each number of purchases. */
    private final int[] shop;
    /** The bit that opens the shop, or -1 if it counts as open from the start. */
    private final int shopBit;
    private final long[] worthwhile;
    private final Map<Key, Integer> ids = new HashMap<>();
    private final Map<Deal, Integer> dealIds = new HashMap<>();
    private final Maze.Obstacle goal;
    private final Budget.Account memory;

    private Components(Maze maze, Maze.Obstacle goal, Budget.Account memory) {
        this.maze = maze;
        this.goal = goal;
        this.memory = memory;
        worthwhile = new long[maze.words];
        Arrays.setAll(worthwhile, word -> ~maze.obstacleBits[word]);
        int[] sites = Arrays.stream(maze.offers).mapToInt(Maze.Offer::bit).distinct().toArray();
        shopBit = sites.length == 1 ? sites[0] : -1;
        shop = new int[maze.offers.length == 0 ? 1 : (int) maze.harm.purchases + 1];
        for (int made = shop.length - 1; made >= 0; made--) {
            shop[made] = add(new Piece(null, purchases(made), new long[Maze.ROW], false));
        }
        partsOf(maze.untouched);
    }

    /** Null if the bound does not apply: it needs harmless stats, fixed offers and a single goal. */
    static Components of(Maze maze, Budget.Account memory) {
        List<Maze.Obstacle> goals = Arrays.stream(maze.obstacles).filter(o -> o != null
            && Arrays.stream(o.options).anyMatch(option -> option.way().ending == Way.GOAL)).toList();
        boolean fixedOffers = Arrays.stream(maze.offers).allMatch(offer ->
            (!offer.way().doubles || maze.harm.most[Stat.TOKENS] == maze.start.vars[Stat.TOKENS])
            && offer.way().priceStep > 0 == maze.offers[0].way().priceStep > 0);
        if (maze.minders.length > 0 || !fixedOffers || maze.harm.purchases > MAX_PURCHASES
            || goals.size() != 1 || maze.start.won()
            || !Arrays.stream(goals.get(0).options).allMatch(o -> o.way().ending == Way.GOAL)) {
            return null;
        }
        try {
            return new Components(maze, goals.get(0), memory);
        } catch (TooMany tooMany) {
            return null;
        }
    }

    private Step[] purchases(int made) {
        Step[] steps = new Step[made == shop.length - 1 ? 0 : maze.offers.length];
        long[] vars = maze.start.vars.clone();
        vars[Stat.PURCHASES] += made;
        for (int i = 0; i < steps.length; i++) {
            Way way = maze.offers[i].way();
            long[] cost = new long[Maze.ROW];
            cost[Stat.GOLD] = way.cost(0, vars);
            long[] gain = Arrays.copyOf(Harm.gains(way, vars), Maze.ROW);
            steps[i] = new Step(deal(null, cost, gain, false), new int[] {shop[made + 1]});
        }
        return steps;
    }

    /** The piece of the shop in a state, or -1 while the shop is still part of another piece. */
    int shopPiece(long[] untouched, long[] held, long[] potential) {
        if (shop.length == 1 || shopBit >= 0 && Bits.has(untouched, shopBit)) {
            return -1;
        }
        if (maze.offers[0].way().priceStep > 0) {
            return shop[(int) (held[Stat.PURCHASES] - maze.start.vars[Stat.PURCHASES])];
        }
        long left = 0;
        for (Maze.Offer offer : maze.offers) {
            left = Math.max(left, potential[Stat.GOLD] / offer.way().costs[0]);
        }
        return shop[(int) Math.max(0, shop.length - 1 - left)];
    }

    private int deal(Monster monster, long[] cost, long[] gain, boolean wins) {
        Deal deal = new Deal(monster, Arrays.stream(cost).boxed().toList(), Arrays.stream(gain).boxed().toList(), wins);
        return dealIds.computeIfAbsent(deal, fresh -> {
            deals.add(fresh);
            return deals.size() - 1;
        });
    }

    private int add(Piece piece) {
        memory.check();
        memory.take(512 + 128L * piece.steps.length + 8L * maze.words);
        pieces.add(piece);
        return pieces.size() - 1;
    }

    /** The id of a piece that is known to exist. */
    int idOf(Key key) {
        return ids.get(key);
    }

    boolean isWorthwhile(long[] set) {
        return Bits.meet(set, worthwhile);
    }

    private int[] partsOf(long[] set) {
        Splitter splitter = new Splitter(maze);
        IntList parts = new IntList();
        for (int i = splitter.split(set) - 1; i >= 0; i--) {
            long[] part = splitter.part(i);
            if (isWorthwhile(part)) {
                Key key = new Key(part);
                if (!ids.containsKey(key)) {
                    if (ids.put(key, -1) == null && ids.size() > MAX_PIECES) {
                        throw new TooMany();
                    }
                    ids.put(key, add(piece(part)));
                }
                parts.add(ids.get(key));
            }
        }
        return parts.toArray();
    }

    private Piece piece(long[] set) {
        long[] own = new long[Maze.ROW];
        for (int bit = Bits.next(set, 0); bit >= 0; bit = Bits.next(set, bit + 1)) {
            if (maze.rewards[bit] != null) {
                maze.rewards[bit].addTo(own);
            }
        }
        List<Step> steps = new ArrayList<>();
        for (Maze.Obstacle obstacle : maze.obstacles) {
            if (obstacle != null && !Bits.has(set, obstacle.bit) && obstacle.exposesAny(set)) {
                addSteps(obstacle, set, steps);
            }
        }
        return new Piece(set, steps.toArray(new Step[0]), own, Bits.has(set, goal.bit + 1));
    }

    private void addSteps(Maze.Obstacle obstacle, long[] set, List<Step> steps) {
        long[] rest = set.clone();
        long[] rooms = new long[Maze.ROW];
        for (int i = 0; i < obstacle.exposes.length; i++) {
            rest[obstacle.firstWord + i] &= ~obstacle.exposes[i];
        }
        for (int bit = Bits.next(set, 0); bit >= 0; bit = Bits.next(set, bit + 1)) {
            if (!Bits.has(rest, bit) && Bits.has(maze.roomBits, bit)) {
                maze.rewards[bit].addTo(rooms);
            }
        }
        int[] parts = obstacle.options[0].ends() ? new int[0] : partsOf(rest);
        if (shopBit >= 0 && Bits.has(set, shopBit) && !Bits.has(rest, shopBit)) {
            parts = Arrays.copyOf(parts, parts.length + 1);
            parts[parts.length - 1] = shop[0];
        }
        for (Maze.Option option : obstacle.options) {
            long[] cost = new long[Maze.ROW];
            long[] gain = rooms.clone();
            option.cost().addTo(cost);
            option.gain().addTo(gain);
            steps.add(new Step(deal(option.way().monster, cost, gain, option.ends()), parts));
        }
    }
}
