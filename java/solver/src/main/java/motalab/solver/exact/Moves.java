package motalab.solver.exact;

import java.util.Arrays;
import java.util.Set;
import motalab.solver.presolve.Obstacle;
import motalab.solver.presolve.ReducedGame;
import motalab.solver.rules.Delta;
import motalab.solver.rules.Monster;
import motalab.solver.rules.Stat;
import motalab.solver.rules.Steps;
import motalab.solver.rules.Way;
import motalab.solver.util.Bits;
import motalab.solver.util.Budget;

/**
 * Generates the moves out of one state. Of the best plays from a state, at least one starts with a move
 * listed here; the note on each cut says why.
 */
final class Moves {
    /** Receives each move while `state` shows the state after it. */
    interface Sink {
        void child();

        /** The move ends the game with this score. */
        void win(long score);
    }

    /** Thrown to stop an expansion whose turn is over. The expansion is repeated in the next turn. */
    static final class Pause extends RuntimeException {
        private static final long serialVersionUID = 1;

        Pause() {
            super(null, null, false, false);
        }
    }

    final SearchState state;
    /** Counts obstacles tried. An expansion pauses when this passes `pauseAt`. */
    long work;
    long pauseAt = Long.MAX_VALUE;
    /** Null if that rule does not apply. */
    final Exchange exchange;
    private final ReducedGame game;
    private final long[] untouched;
    private final long[] potential;
    private final long[] held;
    private final Budget.Account budget;
    private final boolean chains;
    /** Null in a game without events. */
    private final EventMoves events;
    /** The damage of each monster at this state's ATK, DEF and MDEF; -1 if not worked out yet. */
    private final long[] damages;
    private final int[] pathNodes;
    private final Way[] pathWays;
    /** What each obstacle of the path has newly exposed. */
    private final long[][] exposed;
    private int depth;
    private Sink sink;
    private int harmful;

    Moves(ReducedGame game, Set<Technique> techniques, Budget.Account budget) {
        this.game = game;
        this.budget = budget;
        chains = techniques.contains(Technique.CHAINS);
        exchange = chains && techniques.contains(Technique.EXCHANGE) ? Exchange.of(game) : null;
        state = new SearchState(game);
        untouched = state.untouched;
        potential = state.potential;
        held = state.held;
        events = game.events.isEmpty ? null : new EventMoves(game, state);
        damages = new long[game.start.graph.monsters.length];
        pathNodes = new int[game.size + 1];
        pathWays = new Way[game.size + 1];
        exposed = new long[game.size + 1][];
    }

    /**
     * Work out what the hero holds, then take every free step. A step that costs nothing, gives up no other
     * choice and raises no harmful stat can only help.
     */
    void settle(Steps log) {
        System.arraycopy(potential, 0, held, 0, held.length);
        for (int word = 0; word < untouched.length; word++) {
            for (long rest = untouched[word] & ~game.obstacleBits[word]; rest != 0; rest &= rest - 1) {
                Delta reward = game.rewards[word << 6 | Long.numberOfTrailingZeros(rest)];
                if (reward != null) {
                    reward.takeFrom(held);
                }
            }
        }
        do {
            Arrays.fill(damages, -1);
            harmful = game.monotonicity.alwaysHarmful | game.harmfulByMonsters(untouched);
        } while (events != null && events.levelUp() || chains && takeFree(log)
            || events != null && events.walking.walkOn());
    }

    private boolean takeFree(Steps log) {
        boolean took = false;
        for (int word = 0; word < untouched.length; word++) {
            long done = 0;
            long rest = game.freeableBits[word] & ~untouched[word];
            while (rest != 0) {
                done |= rest ^ rest - 1;
                Obstacle obstacle = game.obstacles[word << 6 | Long.numberOfTrailingZeros(rest)];
                Obstacle.Option option = obstacle.lossless;
                if ((obstacle.stakes & harmful) == 0 && obstacle.isPending(untouched) && isFree(option.way(), took)) {
                    depth = 0;
                    collect(obstacle, expose(obstacle), 1);
                    option.gain().addTo(held);
                    took = true;
                    if (log != null) {
                        log.add(obstacle.node, option.way());
                    }
                }
                rest = game.freeableBits[word] & ~untouched[word] & ~done;
            }
        }
        return took;
    }

    private boolean isFree(Way way, boolean statsChanged) {
        return (statsChanged ? way.damage(held) : damage(way)) == 0 && way.conditionHolds(held);
    }

    private long damage(Way way) {
        Monster monster = way.monster;
        if (monster == null) {
            return 0;
        }
        if (!monster.readsOnlyCombatStats) {
            return monster.damage(held);
        }
        if (damages[monster.id] < 0) {
            damages[monster.id] = monster.damage(held);
        }
        return damages[monster.id];
    }

    /** Give the sink every move out of the settled state. */
    void expand(Sink to) {
        sink = to;
        depth = 0;
        if (events != null) {
            budget.check();
            work += events.expand(sink);
        }
        buy();
        startChains();
    }

    /** Add the steps of the move that the sink is looking at. */
    void logMove(Steps log) {
        for (int i = 0; i < depth; i++) {
            log.add(pathNodes[i], pathWays[i]);
        }
        if (events != null) {
            events.logMove(log);
        }
    }

    private void buy() {
        for (ReducedGame.Offer offer : game.offers) {
            Way way = offer.way();
            if (offer.bit() >= 0 && Bits.has(untouched, offer.bit())) {
                continue;
            }
            if (!way.affordable(held)) {
                continue;
            }
            long price = way.cost(0, held);
            pathNodes[0] = offer.node();
            pathWays[depth++] = way;
            purchase(way, price, 1);
            sink.child();
            purchase(way, price, -1);
            depth--;
        }
    }

    private void purchase(Way way, long price, int sign) {
        add(Stat.GOLD, -sign * price);
        for (int i = 0; i < way.gains.length; i++) {
            add(way.gainStats[i], sign * Stat.checked(way.gain(i, held)));
            Stat.checked(held[way.gainStats[i]]);
        }
        if (way.priceStep != 0) {
            add(Stat.PURCHASES, sign);
        }
    }

    private void add(int stat, long amount) {
        held[stat] += amount;
        potential[stat] += amount;
    }

    private void startChains() {
        for (int word = 0; word < untouched.length; word++) {
            for (long rest = game.obstacleBits[word] & ~untouched[word]; rest != 0; rest &= rest - 1) {
                Obstacle obstacle = game.obstacles[word << 6 | Long.numberOfTrailingZeros(rest)];
                if (obstacle.isPending(untouched)
                    && (exchange == null || !exchange.skips(obstacle, untouched, held))) {
                    tryOptions(obstacle);
                }
            }
        }
    }

    /** Count one obstacle that is tried. */
    void countWork() {
        if ((++work & 0xFFF) == 0) {
            budget.check();
            if (work > pauseAt) {
                throw new Pause();
            }
        }
    }

    private void tryOptions(Obstacle obstacle) {
        countWork();
        for (Obstacle.Option option : obstacle.options) {
            long damage = damage(option.way());
            if (damage < held[Stat.HP] && option.cost().fitsIn(held) && option.way().conditionHolds(held)) {
                pathNodes[depth] = obstacle.node;
                pathWays[depth++] = option.way();
                add(Stat.HP, -damage);
                option.cost().takeFrom(held);
                option.gain().addTo(held);
                if (option.ends()) {
                    sink.win(held[Stat.HP]);
                } else {
                    clear(obstacle, option);
                }
                option.gain().takeFrom(held);
                option.cost().addTo(held);
                add(Stat.HP, damage);
                depth--;
            }
        }
    }

    /**
     * Chains: an obstacle that pays nothing can wait until what lies behind it is needed, if it
     * never costs more later and what it spends is harmless. So a move goes on through such
     * obstacles, each newly exposed by the last, and ends at a reward, an event or a new choice. Any other
     * obstacle ends a move. So does each one where passages need a round trip, as it may then be
     * out of reach just when it is needed.
     */
    private void clear(Obstacle obstacle, Obstacle.Option option) {
        long[] fresh = expose(obstacle);
        int first = obstacle.firstWord;
        int length = obstacle.exposes.length;
        int pay = option.gain().mask | collect(obstacle, fresh, 1);
        option.drop().addTo(potential);
        boolean endsChain = !chains || game.directed || pay != 0
            || !obstacle.canWait || (obstacle.spends & harmful) != 0;
        for (int i = 0; i < length; i++) {
            endsChain |= (fresh[i] & game.choiceBits[first + i]) != 0;
        }
        if (endsChain || events != null && opensMore(fresh, first, length)) {
            sink.child();
        } else {
            for (int i = 0; i < length; i++) {
                for (long rest = fresh[i] & game.obstacleBits[first + i]; rest != 0; rest &= rest - 1) {
                    Obstacle next = game.obstacles[first + i << 6 | Long.numberOfTrailingZeros(rest)];
                    if (next.isPending(untouched)) {
                        tryOptions(next);
                    }
                }
                for (long rest = fresh[i] & game.siteBits[first + i]; rest != 0; rest &= rest - 1) {
                    work += events.expand(game.openings[first + i << 6 | Long.numberOfTrailingZeros(rest)].node, sink);
                }
            }
        }
        option.drop().takeFrom(potential);
        collect(obstacle, fresh, -1);
        for (int i = 0; i < length; i++) {
            untouched[first + i] |= fresh[i];
        }
    }

    /** Whether a chain has met an open site, or an obstacle that is gone, so that more lies open than it exposed. */
    private boolean opensMore(long[] fresh, int first, int length) {
        for (int i = 0; i < length; i++) {
            long gates = game.siteBits[first + i] | (game.events.areaCanShrink ? game.obstacleBits[first + i] : 0);
            for (long rest = fresh[i] & gates; rest != 0; rest &= rest - 1) {
                if (events.walking.isClear(game.openings[first + i << 6 | Long.numberOfTrailingZeros(rest)])) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Take what an obstacle exposes out of the untouched set, and return the part that was in. */
    private long[] expose(Obstacle obstacle) {
        long[] exposes = obstacle.exposes;
        if (exposed[depth] == null || exposed[depth].length < exposes.length) {
            exposed[depth] = budget.longs(exposes.length);
        }
        long[] fresh = exposed[depth];
        for (int i = 0; i < exposes.length; i++) {
            fresh[i] = untouched[obstacle.firstWord + i] & exposes[i];
            untouched[obstacle.firstWord + i] ^= fresh[i];
        }
        return fresh;
    }

    /** Give the hero the items of newly exposed rooms, or take them back. Returns their stats. */
    private int collect(Obstacle obstacle, long[] fresh, int sign) {
        int stats = 0;
        for (int i = 0; i < obstacle.exposes.length; i++) {
            int word = obstacle.firstWord + i;
            for (long rest = fresh[i] & game.roomBits[word]; rest != 0; rest &= rest - 1) {
                Delta reward = game.rewards[word << 6 | Long.numberOfTrailingZeros(rest)];
                stats |= reward.mask;
                if (sign > 0) {
                    reward.addTo(held);
                } else {
                    reward.takeFrom(held);
                }
            }
        }
        return stats;
    }
}
