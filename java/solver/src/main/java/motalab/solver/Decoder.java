package motalab.solver;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Holds the current plan, and plays changed copies of it. An entry that is not possible yet is
 * put aside until it is; one that never is drops out. Snapshots of the current plan let a copy
 * start where it first differs, and stop where it has become the same again.
 */
final class Decoder {
    static final int NEVER = Integer.MAX_VALUE;
    /** Snapshots are at least this many entries apart, and there are at most SNAPSHOTS of them. */
    private static final int GAP = 8;
    private static final int SNAPSHOTS = 128;

    /** The current plan: every entry is possible in its turn. */
    final Plan plan = new Plan();
    /** How the current plan ends. */
    final Trial end;
    /** How the last copy ended. */
    final Trial trial;
    /** The entry of the current plan that brings each node into reach: -1 at the start, or NEVER. */
    final int[] reachedBy;
    private final Play start;
    private final int gap;
    private final List<Trial> snapshots = new ArrayList<>();
    /** The entries of the last copy from `from` on, in the order in which they were played. */
    private final Plan played = new Plan();
    private final Plan aside = new Plan();
    private final IntList reached = new IntList();
    /** The nodes of entries that are aside, marked with the number of the decoding. */
    private final int[] awaited;
    private int decoding;
    private boolean blockedInReach;
    private int from;
    /** Where the last copy became the same as the current plan, or -1. */
    private int rejoined;

    Decoder(Play start) {
        this.start = start;
        gap = Math.max(start.tower.size > 500 ? 2 * GAP : GAP, start.tower.size / SNAPSHOTS);
        end = new Trial(start);
        trial = new Trial(start);
        trial.play.area.reached = reached;
        snapshots.add(new Trial(start));
        awaited = new int[start.tower.size + 1];
        reachedBy = new int[start.tower.size];
        Arrays.setAll(reachedBy, node -> start.inReach(node) ? -1 : NEVER);
    }

    /** About the most memory that a decoder holds. */
    static long bytes(Play start) {
        return (SNAPSHOTS + 8L) * (start.area.marks.length + 8L * start.vars.length + 512);
    }

    /**
     * Play a copy that differs from the current plan only from `first` to `last`. Returns false
     * if it does not win, or if it only loses more HP than `tolerance`.
     */
    boolean play(Plan copy, int first, int last, double tolerance) {
        from = Math.min(first, Math.max(0, plan.size - 1)) / gap * gap;
        trial.copyFrom(snapshots.get(from / gap));
        played.size = 0;
        aside.size = 0;
        decoding++;
        blockedInReach = false;
        rejoined = -1;
        int compareAt = copy.size == plan.size ? (last / gap + 1) * gap : NEVER;
        for (int i = from; i < copy.size && !trial.play.over(); i++) {
            if (i == compareAt) {
                Trial known = snapshots.get(i / gap);
                if (from + played.size == i && trial.matches(known)) {
                    long gain = trial.play.vars[Stat.HP] - known.play.vars[Stat.HP];
                    long lent = trial.debts[Stat.HP] - known.debts[Stat.HP];
                    if (gain == 0 && lent == 0) {
                        rejoined = i;
                        trial.copyFrom(end);
                        return true;
                    }
                    if (lent >= 0 && gain - lent < -tolerance) {
                        return false;
                    }
                } else if (i < last + 4 * gap) {
                    compareAt += gap;
                }
            }
            attempt(copy.entries[i]);
        }
        return trial.play.won();
    }

    private void attempt(long entry) {
        reached.clear();
        long atk = trial.play.vars[Stat.ATK];
        if (!trial.perform(entry)) {
            if (Entry.node(entry) < 0 || !trial.play.area.cleared(Entry.node(entry))) {
                aside.add(entry);
                awaited[Entry.node(entry) + 1] = decoding;
                blockedInReach |= trial.play.inReach(Entry.node(entry));
            }
            return;
        }
        played.add(entry);
        if (aside.size > 0 && (blockedInReach && trial.play.vars[Stat.ATK] != atk || reachedAwaited())) {
            retry();
        }
    }

    private boolean reachedAwaited() {
        for (int i = 0; i < reached.size(); i++) {
            if (awaited[reached.get(i) + 1] == decoding) {
                return true;
            }
        }
        return false;
    }

    private void retry() {
        int before;
        do {
            before = aside.size;
            aside.size = 0;
            blockedInReach = false;
            for (int i = 0; i < before; i++) {
                long entry = aside.entries[i];
                if (!trial.play.over() && trial.perform(entry)) {
                    played.add(entry);
                    awaited[Entry.node(entry) + 1] = 0;
                } else {
                    aside.entries[aside.size++] = entry;
                    blockedInReach |= trial.play.inReach(Entry.node(entry));
                }
            }
        } while (aside.size > 0 && aside.size < before);
    }

    /** Make the last copy, as it was played, the current plan. */
    void adopt() {
        int to = from + played.size;
        plan.reserve(to);
        System.arraycopy(played.entries, 0, plan.entries, from, played.size);
        if (rejoined < 0) {
            plan.size = to;
        }
        int limit = rejoined < 0 ? NEVER : rejoined;
        for (int node = 0; node < reachedBy.length; node++) {
            reachedBy[node] = reachedBy[node] >= from && reachedBy[node] < limit ? NEVER : reachedBy[node];
        }
        trial.copyFrom(snapshots.get(from / gap));
        for (int i = from; i < to; i++) {
            if (i % gap == 0 && i > from) {
                if (snapshots.size() == i / gap) {
                    snapshots.add(new Trial(start));
                }
                snapshots.get(i / gap).copyFrom(trial);
            }
            reached.clear();
            trial.perform(plan.entries[i]);
            for (int k = 0; k < reached.size(); k++) {
                reachedBy[reached.get(k)] = Math.min(reachedBy[reached.get(k)], i);
            }
        }
        if (rejoined < 0) {
            end.copyFrom(trial);
        }
    }

    /** The last copy as it was played, if it did not rejoin the current plan. */
    void copyPlayed(Plan into) {
        into.copyFrom(plan);
        into.size = from;
        for (int i = 0; i < played.size; i++) {
            into.add(played.entries[i]);
        }
    }
}
