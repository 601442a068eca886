package motalab.solver.presolve;

import java.util.List;
import motalab.solver.rules.Stat;
import motalab.solver.rules.Way;
import motalab.solver.util.IntList;

/**
 * An upper bound on how many purchases can be made from some offers, in any mix.
 *
 * <p>An offer has a fixed price, or one that rises with every purchase at a rising price. The n-th
 * rising purchase costs at least the lowest first price plus n times the lowest step, and a fixed
 * one at least the lowest fixed price. The two counts are added, each with all of the funds.
 */
final class PurchaseLimit {
    /** By currency, the lowest fixed price; 0 if there is none. */
    private final long[] fixedPrice = new long[Integer.SIZE];
    private final int[] fixedCurrencies;
    private long firstPrice = Stat.HUGE;
    private long step = Stat.HUGE;

    PurchaseLimit(List<Way> offers) {
        IntList currencies = new IntList();
        for (Way way : offers) {
            int currency = way.costStats[0];
            if (way.priceStep > 0) {
                firstPrice = Math.min(firstPrice, currency == Stat.GOLD ? way.costs[0] : 0);
                step = Math.min(step, way.priceStep);
            } else if (fixedPrice[currency] == 0) {
                currencies.add(currency);
                fixedPrice[currency] = way.costs[0];
            } else {
                fixedPrice[currency] = Math.min(fixedPrice[currency], way.costs[0]);
            }
        }
        fixedCurrencies = currencies.toArray();
    }

    /** `funds` is the most of each stat that can be spent, and `made` counts the rising purchases so far. */
    long most(long[] funds, long made) {
        long count = step == Stat.HUGE ? 0 : atRisingPrices(Math.max(0, funds[Stat.GOLD]), made);
        for (int currency : fixedCurrencies) {
            count = Stat.plus(count, Math.max(0, funds[currency]) / fixedPrice[currency]);
        }
        return count;
    }

    private long atRisingPrices(long gold, long made) {
        long price = firstPrice + Stat.times(step, made);
        long low = 0;
        long high = (long) Math.sqrt(2.0 * gold / step) + 2;
        while (low < high) {
            long n = (low + high + 1) / 2;
            if (Stat.times(n, price) + Stat.times(step, n * (n - 1) / 2) <= gold) {
                low = n;
            } else {
                high = n - 1;
            }
        }
        return low;
    }
}
