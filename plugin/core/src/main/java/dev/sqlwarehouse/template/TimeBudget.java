package dev.sqlwarehouse.template;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.OptionalLong;

/** Limits the time that one rendering may take. It counts a thread's own work, so that a busy machine fails no template. */
public final class TimeBudget {
    // Nearly every rendering ends sooner, and so never loads the classes that measure a thread.
    private static final Duration UNMEASURED = Duration.ofSeconds(1);

    private final long start = System.nanoTime();
    private OptionalLong firstReading = OptionalLong.empty();

    private Duration all = Duration.ofSeconds(TemplateLimits.MOST_SECONDS);

    /** Allows more time to a template whose work grows with the project. */
    public void extendBy(Duration more) {
        all = all.plus(more);
    }

    /** Returns whether the thread that renders has used it up. {@code waited} is the time that its queries took. */
    public boolean isSpentBy(Thread worker, Duration waited) {
        Duration own = Duration.ofNanos(System.nanoTime() - start).minus(waited);
        if (own.compareTo(UNMEASURED) < 0) {
            return false;
        }
        long reading = ManagementFactory.getThreadMXBean().getThreadCpuTime(worker.getId());
        firstReading = OptionalLong.of(firstReading.orElse(reading));
        return own.compareTo(all) > 0
                && (reading < 0
                        || reading - firstReading.getAsLong()
                                > all.minus(UNMEASURED).toNanos());
    }
}
