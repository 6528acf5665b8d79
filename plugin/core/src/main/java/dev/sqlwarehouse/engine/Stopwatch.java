package dev.sqlwarehouse.engine;

import dev.sqlwarehouse.api.Phase;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.function.Supplier;

/** Divides one node's time among its phases. One thread times them, and another may ask how far it is. */
public final class Stopwatch {
    private final String nodeId;
    private final long started = System.nanoTime();
    private final Map<Phase, Duration> times = new EnumMap<>(Phase.class);
    private long since = started;
    private volatile Phase phase;
    private volatile Supplier<OptionalDouble> gauge = OptionalDouble::empty;

    /** Time that no other phase claims counts for {@code usual}. */
    public Stopwatch(String nodeId, Phase usual) {
        this.nodeId = nodeId;
        this.phase = usual;
    }

    String nodeId() {
        return nodeId;
    }

    /** The time of a phase within another counts only for the inner one. */
    public <T> T during(Phase inner, Supplier<T> work) {
        Phase outer = phase;
        turnTo(inner);
        try {
            return work.get();
        } finally {
            turnTo(outer);
        }
    }

    private void turnTo(Phase next) {
        long now = System.nanoTime();
        times.merge(phase, Duration.ofNanos(now - since), Duration::plus);
        since = now;
        phase = next;
    }

    /** Names what can tell the share of the present work that is done, from 0 to 1. */
    public void measureBy(Supplier<OptionalDouble> share) {
        gauge = share;
    }

    public Phase phase() {
        return phase;
    }

    public Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - started);
    }

    public OptionalInt percentDone() {
        return gauge.get().stream()
                .mapToInt(share -> (int) Math.min(100, share * 100))
                .findFirst();
    }

    public Map<Phase, Duration> times() {
        turnTo(phase);
        return Collections.unmodifiableMap(new EnumMap<>(times));
    }
}
