package dev.sqlwarehouse.run;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.state.Status;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Supplier;

/** Holds a node's outcome, and when it ran. */
public record NodeResult(Node node, Outcome outcome, Instant started, Duration took, String thread) {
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
        return new NodeResult(
                node.get(),
                outcome,
                started,
                Duration.ofNanos(System.nanoTime() - start),
                Thread.currentThread().getName());
    }

    public Status status() {
        return outcome.status();
    }
}
