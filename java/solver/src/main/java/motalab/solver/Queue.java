package motalab.solver;

/** A four-way heap of state ids, highest priority first. */
final class Queue {
    private final Budget.Account memory;
    /** Pairs of a priority and an id. */
    private long[] heap;
    private int size;

    Queue(Budget.Account memory) {
        this.memory = memory;
        heap = memory.longs(256);
    }

    boolean isEmpty() {
        return size == 0;
    }

    long topPriority() {
        return heap[0];
    }

    void add(long priority, int id) {
        if (2 * size == heap.length) {
            long[] old = heap;
            heap = memory.longs(3L * old.length / 4 * 2);
            System.arraycopy(old, 0, heap, 0, old.length);
            memory.take(-(long) old.length * Long.BYTES);
        }
        rise(size++, priority, id);
    }

    private void rise(int from, long priority, long id) {
        int at = from;
        while (at > 0 && heap[(at - 1 >> 2) * 2] < priority) {
            int parent = at - 1 >> 2;
            heap[2 * at] = heap[2 * parent];
            heap[2 * at + 1] = heap[2 * parent + 1];
            at = parent;
        }
        heap[2 * at] = priority;
        heap[2 * at + 1] = id;
    }

    int pop() {
        int top = (int) heap[1];
        size--;
        int at = 0;
        for (int child = 1; child + 3 < size; child = 4 * at + 1) {
            int left = heap[2 * child + 2] > heap[2 * child] ? child + 1 : child;
            int right = heap[2 * child + 6] > heap[2 * child + 4] ? child + 3 : child + 2;
            at = lift(at, heap[2 * right] > heap[2 * left] ? right : left);
        }
        int last = 4 * at + 1;
        if (last < size) {
            for (int child = last + 1; child < size; child++) {
                last = heap[2 * child] > heap[2 * last] ? child : last;
            }
            at = lift(at, last);
        }
        rise(at, heap[2 * size], heap[2 * size + 1]);
        return top;
    }

    private int lift(int hole, int child) {
        heap[2 * hole] = heap[2 * child];
        heap[2 * hole + 1] = heap[2 * child + 1];
        return child;
    }
}
