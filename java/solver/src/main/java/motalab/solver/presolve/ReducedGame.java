package motalab.solver.presolve;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import motalab.solver.rules.Delta;
import motalab.solver.rules.GameGraph;
import motalab.solver.rules.Play;
import motalab.solver.rules.Stat;
import motalab.solver.rules.Steps;
import motalab.solver.rules.Way;
import motalab.solver.util.Bits;
import motalab.solver.util.Budget;

/**
 * A game as the exact search sees it. Each obstacle, site and reward has a bit. A state is the set U
 * of bits that are still untouched, with the hero's potential: for every variable, what is held
 * plus what lies in U.
 *
 * <p>Clearing an obstacle takes what it exposes out of U. An obstacle is on offer while it is
 * outside U and would still expose something. As long as the open area only grows, the future
 * depends on nothing else, so all plays that lead to the same U and potential merge.
 *
 * <p>If the area can shrink, it also matters which obstacles are gone. Each then has a reward bit,
 * even with no reward, each room has a bit for being in the area, and an event can put the bits of
 * exposure back into U.
 */
public final class ReducedGame {
    /** A way that can be repeated once `bit` is exposed; -1 if it needs no shop. */
    public record Offer(int bit, int node, Way way) { }

    /** The position that the search starts from, with its harmless items taken. */
    public final Play start;
    public final Monotonicity monotonicity;
    public final StatRanges ranges;
    public final Events events;
    public final RoomGraph rooms;
    public final int size;
    public final int words;
    /** The bit that says whether a part of the room graph is exposed, or -1. */
    public final int[] bitOf;
    /** By bit; null where the bit is something else. */
    public final Obstacle[] obstacles;
    public final Opening[] sites;
    /** What can be open with more still to be exposed behind it: the sites, and obstacles if the area can shrink. */
    public final Opening[] gates;
    /** By bit, what it adds to the potential; null if it is no reward. */
    public final Delta[] rewards;
    /** The reward bit of the next level-up. Those of the later ones follow, up to `size`. */
    public final int firstLevelBit;
    public final long[] obstacleBits;
    /** The obstacles that may some day cost nothing. */
    public final long[] freeableBits;
    /** The rewards that are the items of a room. */
    public final long[] roomBits;
    public final long[] siteBits;
    /** The bits whose exposure gives a new choice: shops, and new places from which to take an event. */
    public final long[] choiceBits;
    /** The obstacles against whose monsters some stat is harmful. */
    public final Obstacle[] nonMonotone;
    public final Offer[] offers;
    public final long[] untouched;
    /** What is held at the start, and the potential then. */
    public final long[] held;
    public final long[] potential;
    /** The variables whose potential differs between states, HP first. If HP is exact, it stands once more. */
    public final int[] varying;
    /** Whether a passage needs a round trip, so that an obstacle may be out of reach just when it is needed. */
    public final boolean directed;
    /** The bits that an event can put back into U. */
    public final long[] exposureBits;
    /** By bit: each obstacle and site, and each room if the area can shrink. */
    public final Opening[] openings;
    private final Play origin;

    public ReducedGame(Play from, Budget.Account memory) {
        origin = withoutOptionalPassages(from);
        directed = origin.graph.passages.length > 0;
        monotonicity = new Monotonicity(origin);
        ranges = monotonicity.ranges;
        events = ranges.events;
        start = begin(null);
        rooms = new RoomGraph(start, monotonicity);
        bitOf = new int[rooms.partCount()];
        Arrays.fill(bitOf, -1);
        int count = 0;
        for (RoomGraph.Part part : rooms.parts) {
            if (!part.isRoom() || part.pays || events.areaCanShrink) {
                bitOf[part.id] = count;
                count = Math.max(count, rewardBit(part)) + 1;
            }
        }
        firstLevelBit = count;
        size = count + start.levelsLeft().size();
        words = Bits.words(size);
        obstacles = new Obstacle[size];
        rewards = new Delta[size];
        obstacleBits = new long[words];
        freeableBits = new long[words];
        roomBits = new long[words];
        siteBits = new long[words];
        openings = new Opening[size];
        choiceBits = new long[words];
        exposureBits = new long[words];
        untouched = new long[words];
        offers = addParts();
        held = events.start.clone();
        System.arraycopy(start.vars, 0, held, 0, start.vars.length);
        held[Stat.ENDING] = start.won() ? 1 : 0;
        held[Stat.PLACE] = start.isOpen(start.area.at) ? 0 : start.area.at + 1;
        long[] everything = untouched.clone();
        for (RoomGraph.Part part : rooms.parts) {
            if (bitOf[part.id] >= 0 && (part.isRoom() ? start.area.contains(part.node) : start.inReach(part.node))) {
                Bits.remove(untouched, bitOf[part.id]);
            }
        }
        addExposures(events.areaCanShrink ? everything : untouched, memory);
        sites = openingsOf(EnumSet.of(RoomGraph.Type.SITE));
        gates = events.areaCanShrink ? openingsOf(EnumSet.of(RoomGraph.Type.SITE, RoomGraph.Type.OBSTACLE)) : sites;
        nonMonotone = Arrays.stream(obstacles).filter(o -> o != null && o.harmfulStats != 0).toArray(Obstacle[]::new);
        potential = held.clone();
        for (Delta reward : rewards) {
            if (reward != null) {
                reward.addTo(potential);
            }
        }
        varying = findVarying();
    }

    private static Play withoutOptionalPassages(Play play) {
        GameGraph graph = play.graph;
        if (graph.passages.length == 0 || !graph.passagesAreOptional) {
            return play;
        }
        GameGraph simpler = new GameGraph(graph, graph.tiles, graph.tileIds, graph.neighbours, false);
        return new Play(simpler, play.vars, play.area.clearedNodes(), play.area.at, play.ending);
    }

    /** With passages, an item can block the way back, so each is then an obstacle. */
    private Play begin(Steps log) {
        Play play = new Play(origin);
        play.log = log;
        if (!directed) {
            play.collectItems(monotonicity.harmful);
        }
        return play;
    }

    /** The bit of a part's reward, or -1. */
    private int rewardBit(RoomGraph.Part part) {
        if (part.isRoom()) {
            return !part.pays ? -1 : bitOf[part.id] + (events.areaCanShrink ? 1 : 0);
        }
        return part.type == RoomGraph.Type.OBSTACLE && (part.pays || events.areaCanShrink) ? bitOf[part.id] + 1 : -1;
    }

    private Offer[] addParts() {
        List<Offer> found = new ArrayList<>();
        addOffers(-1, GameGraph.ANYWHERE, found);
        for (RoomGraph.Part part : rooms.parts) {
            int bit = bitOf[part.id];
            if (bit < 0) {
                continue;
            }
            if (bit != rewardBit(part)) {
                Bits.add(exposureBits, bit);
            }
            if (part.type == RoomGraph.Type.OBSTACLE) {
                addObstacle(part, bit);
            } else if (part.type == RoomGraph.Type.SHOP) {
                Bits.add(choiceBits, bit);
                addOffers(bit, part.node, found);
            } else if (part.type == RoomGraph.Type.SITE) {
                Bits.add(siteBits, bit);
            } else if (part.pays) {
                rewards[rewardBit(part)] = new Delta(part.items, rooms.relevant);
                Bits.add(roomBits, rewardBit(part));
            }
        }
        for (int bit = 0; bit < size; bit++) {
            Bits.add(untouched, bit);
            if (bit >= firstLevelBit) {
                Way level = start.levelsLeft().get(bit - firstLevelBit);
                rewards[bit] = new Delta(level.gainRow(start.vars), rooms.relevant);
            }
        }
        if (events.areaCanShrink) {
            addStandingPlaces();
        }
        return found.toArray(new Offer[0]);
    }

    private void addOffers(int bit, int node, List<Offer> found) {
        for (Way way : rooms.usableWays(start.ways(node))) {
            if (Events.isShopOffer(way)) {
                found.add(new Offer(bit, node, way));
            }
        }
    }

    private void addObstacle(RoomGraph.Part part, int bit) {
        int kept = rooms.relevant | 1 << Stat.ENDING;
        Obstacle obstacle = new Obstacle(part, bit, rewardBit(part) >= 0, kept, start, monotonicity);
        obstacles[bit] = obstacle;
        Bits.add(obstacleBits, bit);
        if (obstacle.hasReward) {
            rewards[bit + 1] = obstacle.reward;
        }
        if (obstacle.lossless != null && monotonicity.leastDamage(obstacle.lossless.way()) == 0) {
            Bits.add(freeableBits, bit);
        }
    }

    /**
     * Entering a part gives a new side from which to take an event beside it, and may offer a way
     * whose `where` it is in. For a way on offer anywhere, only a part beside a site can be a new side.
     */
    private void addStandingPlaces() {
        Stream<RoomGraph.Part> beside = events.events.stream().filter(event -> events.mayClose(event.way()))
            .map(Events.Source::node).distinct()
            .flatMap(node -> node < 0 ? rooms.parts.stream() : Stream.of(rooms.partOf[node]))
            .filter(part -> part.type == RoomGraph.Type.SITE).flatMap(site -> site.neighbours.stream());
        Stream<RoomGraph.Part> offering = events.ways.stream().flatMapToInt(way -> Arrays.stream(way.where))
            .mapToObj(node -> rooms.partOf[node]).filter(Objects::nonNull);
        Stream.concat(beside, offering).filter(part -> part.type != RoomGraph.Type.SITE).forEach(part ->
            Bits.add(choiceBits, part.type == RoomGraph.Type.OBSTACLE ? rewardBit(part) : bitOf[part.id]));
    }

    private Opening[] openingsOf(Set<RoomGraph.Type> types) {
        return rooms.parts.stream().filter(part -> types.contains(part.type)).map(part -> openings[bitOf[part.id]])
            .toArray(Opening[]::new);
    }

    /** The room, obstacle or site that a node belongs to, or null. */
    public Opening openingAt(int node) {
        int bit = rooms.partOf[node] == null ? -1 : bitOf[rooms.partOf[node].id];
        return bit < 0 ? null : openings[bit];
    }

    private void addExposures(long[] possible, Budget.Account memory) {
        long[][] around = new long[bitOf.length][];
        long[] set = new long[words];
        for (RoomGraph.Part part : rooms.parts) {
            int bit = bitOf[part.id];
            Obstacle obstacle = bit < 0 ? null : obstacles[bit];
            if (part.type == RoomGraph.Type.SHOP || part.isRoom() && !events.areaCanShrink) {
                continue;
            }
            memory.check();
            Arrays.fill(set, 0);
            if (part.isRoom()) {
                System.arraycopy(around(part, memory), 0, set, 0, words);
            } else if (obstacle == null || !Arrays.stream(obstacle.options).allMatch(Obstacle.Option::ends)) {
                addNeighbours(part, set, around, memory);  // nothing lies behind what always ends the game
                Bits.remove(set, bit);
            }
            if (obstacle != null && obstacle.hasReward) {
                Bits.add(set, bit + 1);
            }
            openings[bit] = obstacle != null ? obstacle : new Opening(bit, part.node);
            openings[bit].setExposes(set, possible, memory);
        }
    }

    private void addNeighbours(RoomGraph.Part part, long[] set, long[][] around, Budget.Account memory) {
        for (RoomGraph.Part next : part.neighbours) {
            if (!next.isRoom()) {
                Bits.add(set, bitOf[next.id]);
                continue;
            }
            if (around[next.id] == null) {
                around[next.id] = around(next, memory);
            }
            for (int word = 0; word < words; word++) {
                set[word] |= around[next.id][word];
            }
        }
    }

    /** The bits of a room and of the parts that touch it. */
    private long[] around(RoomGraph.Part room, Budget.Account memory) {
        long[] set = memory.longs(words);
        for (int bit = bitOf[room.id]; bit >= 0 && bit <= Math.max(bitOf[room.id], rewardBit(room)); bit++) {
            Bits.add(set, bit);
        }
        for (RoomGraph.Part next : room.neighbours) {
            Bits.add(set, bitOf[next.id]);
        }
        return set;
    }

    private int[] findVarying() {
        BitSet found = new BitSet();
        for (Obstacle obstacle : obstacles) {
            for (int i = 0; obstacle != null && i < obstacle.options.length; i++) {
                Arrays.stream(obstacle.options[i].drop().stats).forEach(found::set);
            }
        }
        for (Offer offer : offers) {
            found.or(offer.way.changes());
        }
        if (!events.isEmpty) {
            events.events.forEach(event -> found.or(event.way().changes()));
            events.levels.forEach(level -> found.or(level.changes()));
            int kept = rooms.relevant | 1 << Stat.PURCHASES | 1 << Stat.ENDING;
            found.stream().filter(variable -> (kept & Stat.bit(variable)) == 0).boxed().toList().forEach(found::clear);
            Arrays.stream(events.slots).filter(slot -> slot >= 0).forEach(found::set);
            found.set(Stat.ENDING, start.graph.playOn || found.get(Stat.ENDING));
            found.set(Stat.PLACE, events.areaCanShrink);
        }
        found.set(Stat.HP, monotonicity.exact[Stat.HP]);
        return IntStream.concat(IntStream.of(Stat.HP), found.stream()).toArray();
    }

    /**
     * Whether the game has no event, and more of every stat is always at least as good. The hero must also be free
     * of debt: a bound would charge for it, though a win need not repay it.
     */
    public boolean isHarmless() {
        return events.isEmpty && monotonicity.alwaysHarmful == 0 && nonMonotone.length == 0
            && Arrays.stream(held, Stat.GOLD, start.graph.statCount).allMatch(amount -> amount >= 0);
    }

    /** Play the search's steps under the full rules, logging them and the items in between. */
    public Play replay(Steps steps) {
        Play play = begin(new Steps());
        for (int i = 0; i < steps.size(); i++) {
            Way way = play.graph.ways[steps.way(i)];
            play.take(steps.node(i), way, way.damage(play.vars), steps.side(i));
        }
        return play;
    }

    /** The stats that are harmful against some monster that is still worth fighting, as bits. */
    public int harmfulByMonsters(long[] set) {
        int mask = 0;
        for (Obstacle obstacle : nonMonotone) {
            if ((obstacle.harmfulStats & ~mask) != 0 && obstacle.isPending(set)) {
                mask |= obstacle.harmfulStats;
            }
        }
        return mask;
    }
}
