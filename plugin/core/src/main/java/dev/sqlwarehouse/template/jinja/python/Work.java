package dev.sqlwarehouse.template.jinja.python;

import java.util.function.Supplier;

/**
 * Counts what the rendering on this thread does, so that its limit also ends a single operation, such as a comparison of two lists
 * that hold each other many times. It belongs to the thread because {@code equals} and {@code hashCode} take no arguments.
 */
public final class Work {
    private static final int UNITS_BETWEEN_LOOKS = 4096;
    private static final int CHARACTERS_A_UNIT = 64;
    private static final ThreadLocal<Work> CURRENT = new ThreadLocal<>();

    private final Runnable checkLimit;
    private long units;

    private Work(Runnable checkLimit) {
        this.checkLimit = checkLimit;
    }

    /** Runs a rendering, and calls {@code checkLimit} now and then. One within another counts for the outer one. */
    public static <T> T counting(Runnable checkLimit, Supplier<T> rendering) {
        if (CURRENT.get() != null) {
            return rendering.get();
        }
        CURRENT.set(new Work(checkLimit));
        try {
            return rendering.get();
        } finally {
            CURRENT.remove();
        }
    }

    public static void spend(long count) {
        Work work = CURRENT.get();
        if (work != null) {
            work.units += count + 1;
            if (work.units > UNITS_BETWEEN_LOOKS) {
                work.units = 0;
                work.checkLimit.run();
            }
        }
    }

    static void spendOnText(long characters) {
        if (characters >= CHARACTERS_A_UNIT) {
            spend(characters / CHARACTERS_A_UNIT);
        }
    }
}
