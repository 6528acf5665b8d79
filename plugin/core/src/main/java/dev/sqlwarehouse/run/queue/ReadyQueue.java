package dev.sqlwarehouse.run.queue;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.engine.Stopwatch;
import dev.sqlwarehouse.manifest.Check;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.run.NodeResult;
import dev.sqlwarehouse.run.Outcome;
import dev.sqlwarehouse.run.RunRequest;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Hands nodes to worker threads as their parents finish. Unselected nodes pass at once, so order holds across them. */
public final class ReadyQueue implements Execution {
    private static final Duration SIGN_OF_LIFE = Duration.ofSeconds(1);

    /** Does the work of a run. */
    public interface Work {
        /** Runs a node, and returns its result last, after those of any tests that ran with it. */
        List<NodeResult> run(Node node, List<Check> ownTests, Stopwatch stopwatch);
    }

    private final Manifest manifest;
    private final Set<String> selected;
    private final Schedule schedule;
    private final int threads;
    private final boolean failFast;
    private final Work work;
    private final Runnable cancel;
    private boolean threadInterrupted;
    private final Progress progress;
    private final Clock clock;
    private final Map<String, Integer> waitingFor = new HashMap<>();
    private final Deque<String> ready = new ArrayDeque<>();
    private final Map<String, NodeResult> results = new LinkedHashMap<>();
    private final Map<String, String> failedAncestor = new HashMap<>();
    private final Map<String, Stopwatch> running = new LinkedHashMap<>();
    private long lastSignOfLife = System.nanoTime();
    private volatile String stopped = "";

    public ReadyQueue(RunRequest request, Schedule schedule, Work work, Runnable cancel, Progress progress) {
        this.manifest = request.manifest();
        this.selected = request.selected();
        this.threads = request.threads();
        this.failFast = request.failFast();
        this.clock = request.clock();
        this.schedule = schedule;
        this.work = work;
        this.cancel = cancel;
        this.progress = progress;
    }

    @Override
    public void interrupt() {
        stop("interrupted");
    }

    private void stop(String why) {
        if (stopped.isEmpty()) {
            stopped = why;
        }
        cancel.run();
    }

    @Override
    public List<NodeResult> run() {
        manifest.nodes()
                .keySet()
                .forEach(id -> waitFor(id, schedule.order().parentsOf(id).size()));
        var workerCount = new AtomicInteger();
        ExecutorService workers = Executors.newFixedThreadPool(
                threads, task -> new Thread(task, "warehouse-" + workerCount.incrementAndGet()));
        CompletionService<List<NodeResult>> finished = new ExecutorCompletionService<>(workers);
        try {
            while (!ready.isEmpty() || !running.isEmpty()) {
                if (!ready.isEmpty() && running.size() < threads) {
                    start(ready.remove(), finished);
                    continue;
                }
                List<NodeResult> batch = await(finished);
                batch.forEach(this::record);
                NodeResult last = batch.get(batch.size() - 1);
                running.remove(last.node().id());
                release(last.node().id());
                if (failFast && last.status().isFailure()) {
                    stop("failFast");
                }
            }
        } finally {
            if (!running.isEmpty()) {
                stop("the run broke off");
            }
            awaitEnd(workers);
            if (threadInterrupted) {
                Thread.currentThread().interrupt();
            }
        }
        return List.copyOf(results.values());
    }

    // The caller gives up the lock next, so no worker may still be writing.
    private void awaitEnd(ExecutorService workers) {
        workers.shutdown();
        while (!workers.isTerminated()) {
            try {
                if (!workers.awaitTermination(200, TimeUnit.MILLISECONDS) && !stopped.isEmpty()) {
                    cancel.run();
                }
            } catch (InterruptedException interrupted) {
                threadInterrupted = true;
            }
        }
    }

    private void start(String id, CompletionService<List<NodeResult>> finished) {
        Node node = manifest.node(id);
        Optional<String> blocker = schedule.needs().parentsOf(id).stream()
                .flatMap(parent -> Optional.ofNullable(failedAncestor.get(parent)).stream())
                .findFirst();
        blocker.ifPresent(name -> failedAncestor.putIfAbsent(id, name));
        if (!selected.contains(id) || results.containsKey(id)) {
            release(id);
        } else if (blocker.isPresent() || !stopped.isEmpty()) {
            record(NodeResult.timed(
                    node,
                    clock,
                    () -> Outcome.skipped(blocker.map(name -> name + " failed").orElse(stopped))));
            release(id);
        } else {
            List<Check> tests = schedule.ownTests().getOrDefault(id, List.of()).stream()
                    .filter(test -> test.info().parents().stream().noneMatch(failedAncestor::containsKey))
                    .toList();
            var stopwatch = new Stopwatch(id, NodeResult.usualPhase(node));
            progress.started(node);
            running.put(id, stopwatch);
            Future<?> unused = finished.submit(() -> work.run(node, tests, stopwatch));
        }
    }

    private List<NodeResult> await(CompletionService<List<NodeResult>> finished) {
        while (true) {
            tellOfSlowNodes();
            try {
                Future<List<NodeResult>> done =
                        finished.poll(stopped.isEmpty() ? SIGN_OF_LIFE.toMillis() : 200, TimeUnit.MILLISECONDS);
                if (done != null) {
                    return done.get();
                }
            } catch (InterruptedException interrupted) {
                threadInterrupted = true;
                interrupt();
            } catch (ExecutionException bug) {
                throw new IllegalStateException(bug.getCause());
            }
            if (!stopped.isEmpty()) {
                // A statement that was only just starting may have missed the first cancel.
                cancel.run();
            }
        }
    }

    private void tellOfSlowNodes() {
        if (stopped.isEmpty() && System.nanoTime() - lastSignOfLife >= SIGN_OF_LIFE.toNanos()) {
            lastSignOfLife = System.nanoTime();
            running.forEach((id, node) ->
                    progress.stillRunning(manifest.node(id), node.elapsed(), node.phase(), node.percentDone()));
        }
    }

    private void record(NodeResult result) {
        results.put(result.node().id(), result);
        if (result.status().isFailure()) {
            failedAncestor.put(result.node().id(), result.node().name());
        }
        progress.finished(result, results.size(), selected.size());
    }

    private void release(String id) {
        schedule.order().childrenOf(id).forEach(child -> waitFor(child, requireNonNull(waitingFor.get(child)) - 1));
    }

    private void waitFor(String id, int parents) {
        waitingFor.put(id, parents);
        if (parents == 0) {
            ready.add(id);
        }
    }
}
