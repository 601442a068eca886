package motalab.solver;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Holds the current plan, and plays changed copies of it. Snapshots of the current plan let a copy
 * start where it first differs, and stop where all but its HP has become the same again.
 */
final class Decoder {
    /** Snapshots are at least this many entries apart, and there are about SNAPSHOTS at most. */
    private static final int GAP = 4;
    private static final int SNAPSHOTS = 128;
    /** How many snapshots a copy is compared with. */
    private static final int COMPARISONS = 6;

    private static final class Snapshot {
        final Trial trial;
        /** The least balance up to the next snapshot, and up to the end. */
        long lowest;
        long lowestEver;

        Snapshot(Play start) {
            trial = new Trial(start);
        }
    }

    final Plan plan = new Plan();
    final Walker walker;
    final Timeline timeline;
    /** How the current plan ends. */
    final Trial end;
    /** How the last copy ended, though only its HP, its debts and its ending are sure. */
    final Trial trial;
    private final Sketch sketch;
    private final int gap;
    private final List<Snapshot> snapshots = new ArrayList<>();
    private final Plan tail = new Plan();
    /** The last copy was played from this entry, and met the current plan at that one. */
    private int from;
    private int rejoined;

    Decoder(Sketch sketch) {
        this.sketch = sketch;
        int size = sketch.start.tower.size;
        gap = Math.max(size > 500 ? 2 * GAP : GAP, size / SNAPSHOTS / 2);
        walker = new Walker(sketch);
        timeline = new Timeline(sketch.start);
        end = new Trial(sketch.start);
        trial = walker.trial;
        snapshots.add(new Snapshot(sketch.start));
    }

    /** About the most memory that a decoder holds. */
    static long bytes(Play start) {
        return 2L * SNAPSHOTS * (start.area.marks.length + 8L * start.vars.length + 512) + 256L * start.tower.size;
    }

    /** A plan, with all that says how it is played. */
    record Saved(Plan plan, int[] parent, int[] choice) { }

    Saved save() {
        Plan copy = new Plan();
        copy.copyFrom(plan);
        return new Saved(copy, walker.parent.clone(), walker.choice.clone());
    }

    void restore(Saved saved) {
        System.arraycopy(saved.parent, 0, walker.parent, 0, saved.parent.length);
        System.arraycopy(saved.choice, 0, walker.choice, 0, saved.choice.length);
        plan.copyFrom(saved.plan);
        record(0, plan.size);
    }

    /** Make any plan the current one. */
    void load(Plan fresh) {
        plan.copyFrom(fresh);
        record(0, plan.size);
        from = 0;
        rejoined = plan.size;
        adopt();
    }

    /** Play a changed copy. Returns false if it does not win, or surely ends with less than `least`. */
    boolean play(Change change, Annealer judge, double least) {
        Plan copy = change.copy;
        from = Math.min(change.first, Math.max(0, plan.size - 1)) / gap * gap;
        walker.begin(snapshots.get(from / gap).trial);
        walker.banned = change.banned;
        rejoined = plan.size;
        int offset = copy.size - plan.size;
        int compareAt = (change.last / gap + 1) * gap;
        int giveUp = Math.min(plan.size, compareAt + COMPARISONS * gap);
        for (int i = from; i < copy.size; i++) {
            if (i - offset == compareAt && compareAt < giveUp) {
                Snapshot known = snapshots.get(compareAt / gap);
                if (walker.isWaiting() || !trial.matches(known.trial)) {
                    compareAt += gap;
                } else if (sketch.additive || trial.play.vars[Stat.HP] == known.trial.play.vars[Stat.HP]) {
                    rejoin(known, compareAt);
                    return true;
                } else if (judge.worth(end) + trial.balance() - known.trial.balance() < least
                    && trial.debts[Stat.HP] >= known.trial.debts[Stat.HP]) {
                    return false;
                }
            }
            if (!walker.attempt(copy.entries[i])) {
                break;
            }
            if (i == change.bannedUntil) {
                walker.banned = -1;
                walker.retry();
            }
        }
        return trial.play.won();
    }

    private void rejoin(Snapshot known, int at) {
        rejoined = at;
        long gain = trial.balance() - known.trial.balance();
        long debt = sketch.additive ? Math.max(trial.debts[Stat.HP], 1 - known.lowestEver - gain)
            : end.debts[Stat.HP] - gain;
        System.arraycopy(end.debts, 0, trial.debts, 0, trial.debts.length);
        trial.setBalance(end.balance() + gain, debt);
        trial.play.ending = end.play.ending;
    }

    /** Make the last copy, as it was played, the current plan. */
    void adopt() {
        tail.size = 0;
        tail.append(plan, rejoined, plan.size);
        plan.size = from;
        plan.append(walker.played, 0, walker.played.size);
        walker.learn(timeline.reachedAt, from);
        boolean aligned = plan.size == rejoined;
        plan.append(tail, 0, tail.size);
        record(from, aligned ? rejoined : plan.size);
    }

    /** Play the current plan from an entry on, taking notes. It may be as before from `limit` on. */
    private void record(int first, int limit) {
        timeline.forget(first, limit < plan.size ? limit : Walker.NEVER);
        walker.begin(snapshots.get(first / gap).trial);
        walker.timeline = timeline;
        int i = first;
        for (; i < plan.size && !(i == limit && carryOver(limit)); i++) {
            if (i % gap == 0) {
                if (snapshots.size() == i / gap) {
                    snapshots.add(new Snapshot(sketch.start));
                }
                snapshots.get(i / gap).trial.copyFrom(trial);
                trial.lowest = trial.balance();
            }
            timeline.now = i;
            plan.size = walker.attempt(plan.entries[i]) ? plan.size : i + 1;
            snapshots.get(i / gap).lowest = trial.lowest;
        }
        if (i == plan.size) {
            end.copyFrom(trial);
        }
        walker.timeline = null;
        long lowest = Long.MAX_VALUE;
        for (int k = (plan.size - 1) / gap; k >= 0; k--) {
            lowest = Math.min(lowest, snapshots.get(k).lowest);
            snapshots.get(k).lowestEver = lowest;
        }
    }

    /** If the play is as it was at this entry but for its HP, correct the later snapshots by that. */
    private boolean carryOver(int at) {
        Trial known = snapshots.get(at / gap).trial;
        long gain = trial.balance() - known.balance();
        long debt = trial.debts[Stat.HP];
        if (!trial.matches(known) || !sketch.additive && (gain != 0 || debt != known.debts[Stat.HP])) {
            timeline.forget(at, Walker.NEVER);
            return false;
        }
        if (sketch.additive) {
            for (int k = at / gap; k * gap < plan.size; k++) {
                Snapshot later = snapshots.get(k);
                later.trial.setBalance(later.trial.balance() + gain, debt);
                later.lowest += gain;
                debt = Math.max(debt, 1 - later.lowest);
            }
            end.setBalance(end.balance() + gain, debt);
        }
        return true;
    }

    /** The variables at about this entry of the current plan. */
    long[] varsNear(int at) {
        return (at >= plan.size ? end : snapshots.get(at / gap).trial).play.vars;
    }

    /** An entry at about which the current plan borrows HP, or -1 if it never does. */
    int debtAt(SplittableRandom random) {
        if (end.debts[Stat.HP] == 0) {
            return -1;
        }
        long part = random.nextLong(end.debts[Stat.HP]);
        int at = gap;
        while (at < plan.size && snapshots.get(at / gap).trial.debts[Stat.HP] <= part) {
            at += gap;
        }
        return Math.min(plan.size - 1, at - 1 - random.nextInt(gap));
    }

    /** The steps of the current plan. */
    Steps steps() {
        Steps steps = new Steps();
        walker.begin(snapshots.get(0).trial);
        trial.play.log = steps;
        int i = 0;
        while (i < plan.size && walker.attempt(plan.entries[i])) {
            i++;
        }
        trial.play.log = null;
        return steps;
    }
}
