package dev.sqlwarehouse.run;

import dev.sqlwarehouse.api.Phase;
import dev.sqlwarehouse.api.Status;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Stopwatch;
import dev.sqlwarehouse.manifest.Check;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.Pipe;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.function.Supplier;

/** Holds a node's outcome, and when it ran. */
public record NodeResult(
        Node node, Outcome outcome, Instant started, Duration took, String thread, Map<Phase, Duration> phases) {
    /** Runs the work, and turns any failure into an error that names the node's file. */
    public static NodeResult timed(Node node, Clock clock, Supplier<Outcome> work) {
        return timed(() -> node, clock, work);
    }

    /** Times work that may render the node again. */
    public static NodeResult timed(Supplier<Node> node, Clock clock, Supplier<Outcome> work) {
        Instant started = clock.instant();
        long start = System.nanoTime();
        Outcome outcome;
        try {
            outcome = work.get();
        } catch (WarehouseException failure) {
            outcome = Outcome.error("", FailureMessages.describe(node.get(), failure));
        } catch (RuntimeException | LinkageError | VirtualMachineError bug) {
            outcome = Outcome.error("", FailureMessages.describe(node.get(), WarehouseException.unexpected(bug)));
        }
        Duration took = Duration.ofNanos(System.nanoTime() - start);
        return new NodeResult(
                node.get(),
                outcome,
                started,
                took,
                Thread.currentThread().getName(),
                outcome.status() == Status.SKIPPED ? Map.of() : Map.of(usualPhase(node.get()), took));
    }

    public Status status() {
        return outcome.status();
    }

    /** Returns the phase for which a node's time counts unless another claims it. */
    public static Phase usualPhase(Node node) {
        return node instanceof Check ? Phase.TESTS : node instanceof Pipe ? Phase.LOAD : Phase.QUERY;
    }

    /** A node starts once it has its lock, so that of two runs the one that built it last has the later start. */
    NodeResult dividedBy(Stopwatch stopwatch) {
        Map<Phase, Duration> times = stopwatch.times();
        return new NodeResult(
                node, outcome, started.plus(times.getOrDefault(Phase.WAIT, Duration.ZERO)), took, thread, times);
    }
}
