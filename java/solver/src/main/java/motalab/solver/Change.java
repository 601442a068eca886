package motalab.solver;

/** A change to the current plan, which can be taken back. */
final class Change {
    final Plan copy = new Plan();
    /** Only these entries of the current plan, and those between them, are played otherwise. */
    int first;
    int last;
    /** A node that is not to be dealt with until after an entry of the copy; or -1. */
    int banned;
    int bannedUntil;
    private final Walker walker;
    /** Triples of a node, its old parent and its old choice. */
    private final IntList old = new IntList();

    Change(Walker walker) {
        this.walker = walker;
    }

    void begin(Plan plan) {
        copy.copyFrom(plan);
        first = plan.size;
        last = 0;
        banned = -1;
        bannedUntil = -1;
        old.clear();
    }

    /** Note that the entry at this place, if there is one, is affected. */
    void touch(int at) {
        if (at != Walker.NEVER) {
            first = Math.min(first, Math.max(0, at));
            last = Math.max(last, at);
        }
    }

    void set(int node, int parent, int choice) {
        old.add(walker.choice[node]);
        old.add(walker.parent[node]);
        old.add(node);
        walker.parent[node] = parent;
        walker.choice[node] = choice;
    }

    void undo() {
        while (!old.isEmpty()) {
            int node = old.pop();
            walker.parent[node] = old.pop();
            walker.choice[node] = old.pop();
        }
    }
}
