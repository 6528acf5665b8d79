package dev.sqlwarehouse.run.queue;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sqlwarehouse.api.Status;
import dev.sqlwarehouse.diagnostic.Secrets;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.report.Console;
import dev.sqlwarehouse.run.NodeResult;
import dev.sqlwarehouse.run.Outcome;
import dev.sqlwarehouse.run.RunRequest;
import dev.sqlwarehouse.run.templates.Confinement;
import dev.sqlwarehouse.testing.MemoryProject;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReadyQueueTest {
    private final Manifest manifest = new MemoryProject()
            .with("models/a.sql", "select 1")
            .with("models/b.sql", "select * from ${ref('a')}")
            .with("models/c.sql", "select * from ${ref('b')}")
            .with("models/z.sql", "select 1")
            .compile()
            .manifest();
    private final List<String> started = new CopyOnWriteArrayList<>();
    private final CountDownLatch cancelled = new CountDownLatch(1);

    private ReadyQueue queue(String names, int threads, boolean failFast, Function<String, Status> work) {
        Set<String> selected =
                Stream.of(names.split(" ")).map("model.shop."::concat).collect(toSet());
        var request = new RunRequest(
                manifest,
                selected,
                "",
                Confinement.NONE,
                true,
                null,
                null,
                threads,
                failFast,
                Clock.systemUTC(),
                new Secrets(),
                (level, message) -> {});
        return new ReadyQueue(
                request,
                Schedule.of(manifest, selected),
                (node, tests, stopwatch) -> {
                    started.add(node.name());
                    return List.of(
                            NodeResult.timed(node, request.clock(), () -> Outcome.of(work.apply(node.name()), "", "")));
                },
                cancelled::countDown,
                new Console(request.log(), List.of(), false));
    }

    private static List<String> outcomes(ReadyQueue queue) {
        return queue.run().stream()
                .map(result -> (result.node().name() + " " + result.status() + " "
                                + result.outcome().detail())
                        .strip())
                .toList();
    }

    private static Status once(CountDownLatch latch, Status status) {
        try {
            assertThat(latch.await(10, TimeUnit.MINUTES)).isTrue();
            return status;
        } catch (InterruptedException interrupted) {
            throw new IllegalStateException(interrupted);
        }
    }

    @Test
    void orderAndFailureHoldAcrossANodeThatIsNotSelected() {
        assertThat(outcomes(queue("a c z", 4, false, name -> name.equals("a") ? Status.ERROR : Status.SUCCESS)))
                .containsExactlyInAnyOrder("a error", "c skipped a failed", "z success");
    }

    @Test
    void independentNodesRunSideBySideAndChildrenWait() {
        var both = new CountDownLatch(2);

        assertThat(outcomes(queue("a b z", 2, false, name -> {
                    both.countDown();
                    return once(both, Status.SUCCESS);
                })))
                .hasSize(3);
        assertThat(started).endsWith("b");
    }

    @Test
    void failFastCancelsWhatRunsAndStartsNoMore() {
        assertThat(outcomes(queue(
                        "a b z", 2, true, name -> name.equals("z") ? Status.ERROR : once(cancelled, Status.SUCCESS))))
                .containsExactly("z error", "a success", "b skipped failFast");
    }

    @Test
    void anInterruptBeforeTheStartSkipsEverything() {
        ReadyQueue queue = queue("a z", 1, false, name -> Status.SUCCESS);
        queue.interrupt();

        assertThat(outcomes(queue)).containsExactlyInAnyOrder("a skipped interrupted", "z skipped interrupted");
        assertThat(started).isEmpty();
    }

    @Test
    void aBugInOneWorkerEndsTheRunOnlyAfterTheOthers() {
        var running = new CountDownLatch(1);
        var ended = new AtomicBoolean();
        ReadyQueue queue = queue("a z", 2, false, name -> {
            if (name.equals("z")) {
                throw new AssertionError("a bug after " + once(running, Status.SUCCESS));
            }
            running.countDown();
            Status status = once(cancelled, Status.SUCCESS);
            // It goes on for a while after it was cancelled, as a commit does.
            LockSupport.parkNanos(Duration.ofMillis(300).toNanos());
            ended.set(true);
            return status;
        });
        assertThatThrownBy(queue::run).hasMessageContaining("a bug");
        assertThat(ended).isTrue();
    }
}
