package motalab.solver;

interface Estimate {
    long enter(long[] untouched, long[] held, long[] potential);

    long after(long[] untouched, long[] held, long[] potential);
}
