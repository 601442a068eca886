package motalab.solver;

/** Reads the flat array of numbers in which a tower crosses over from Python. */
final class Input {
    private final long[] data;
    private int position;

    Input(long[] data) {
        this.data = data;
    }

    long next() {
        return data[position++];
    }

    int nextInt() {
        return Math.toIntExact(next());
    }

    boolean nextFlag() {
        return next() != 0;
    }

    /** A count, then that many numbers. */
    int[] nextInts() {
        int[] values = new int[nextInt()];
        for (int i = 0; i < values.length; i++) {
            values[i] = nextInt();
        }
        return values;
    }

    /** A count, then that many numbers. */
    long[] nextLongs() {
        long[] values = new long[nextInt()];
        for (int i = 0; i < values.length; i++) {
            values[i] = next();
        }
        return values;
    }
}
