package dev.sqlwarehouse.report.site;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.api.Status;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.graph.Dag;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Check;
import dev.sqlwarehouse.manifest.DataTest;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.manifest.Snapshot;
import dev.sqlwarehouse.manifest.UnitTest;
import dev.sqlwarehouse.run.WarehouseState;
import dev.sqlwarehouse.run.queue.Schedule;
import dev.sqlwarehouse.state.RunHistory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells which results and rows are older than they seem, and which failures a skipped node is still waiting for. */
final class StaleMarks {
    private static final String OTHER_DEFINITION = "other SQL, config or vars";

    /** Says in which run a change of {@code cause} reached some node. A rewind is no run, so it lies halfway between two. */
    private record Change(double run, String cause) {
        static final Change NONE = new Change(0, "");

        Change orLater(Change other) {
            return other.run > run ? other : this;
        }
    }

    private final Manifest manifest;
    private final RunHistory history;
    private final Map<String, RunHistory.Publications> publications;
    private final Map<String, List<Long>> failures;
    private final Map<String, Change> rewinds = new HashMap<>();
    private final Dag needs;

    /** Holds the last change of a definition that has reached each node's inputs. */
    private final Map<String, Change> changedAbove = new HashMap<>();

    /** Holds the last write to the rows that each node shows. A view shows those beneath it. */
    private final Map<String, Change> written = new HashMap<>();

    StaleMarks(Manifest manifest, WarehouseState warehouse, Session session) {
        this.manifest = manifest;
        this.history = warehouse.history();
        this.publications = history.publications(session);
        this.needs = Schedule.of(manifest, manifest.nodes().keySet()).needs();
        Map<String, List<Long>> builds = history.runsOf(session, builtAfterAReader(), Status::isSuccess);
        this.failures = history.runsOf(
                session,
                manifest.nodes().values().stream()
                        .filter(node -> isLast(node, Status::isFailure))
                        .map(Node::id)
                        .toList(),
                Status::isFailure);
        for (Snapshot snapshot : manifest.all(Snapshot.class)) {
            warehouse
                    .positions()
                    .lastRewind(snapshot.id())
                    .get()
                    .ifPresent(instant -> rewinds.put(
                            snapshot.id(), new Change(history.lastRunBefore(instant) + 0.5, snapshot.name())));
        }
        Map<String, Change> reached = new HashMap<>();
        for (Node node : manifest.nodes().values()) {
            String id = node.id();
            RunHistory.Publications own = publications.getOrDefault(id, RunHistory.Publications.NONE);
            Change above = latestAbove(id, reached);
            changedAbove.put(id, above);
            // A table hands a change on only once it has been built from it.
            double taken = above.run() == 0
                    ? 0
                    : builds.getOrDefault(id, List.of()).stream()
                            .mapToDouble(Long::doubleValue)
                            .filter(run -> run >= above.run())
                            .min()
                            .orElse(above.run());
            Change rewind = rewinds.getOrDefault(id, Change.NONE);
            reached.put(
                    id,
                    new Change(own.changed(), node.name())
                            .orLater(new Change(taken, above.cause()))
                            .orLater(rewind));
            // Such a view has other SQL in each build, under one fingerprint.
            boolean varies = node.kind() == NodeKind.VIEW
                    && (node.info().definition().isTimed()
                            || manifest.secondRenderings().has(node));
            written.put(
                    id,
                    new Change(Math.max(own.wrote(), varies ? history.lastSuccessfulRun(id) : 0), node.name())
                            .orLater(holdsRows(node) ? rewind : latestAbove(id, written)));
        }
    }

    private Change latestAbove(String id, Map<String, Change> changes) {
        return manifest.dag().parentsOf(id).stream()
                .map(parent -> changes.getOrDefault(parent, Change.NONE))
                .reduce(Change.NONE, Change::orLater);
    }

    private static boolean holdsRows(Node node) {
        return node instanceof Buildable && node.kind() != NodeKind.VIEW && node.kind() != NodeKind.EPHEMERAL;
    }

    /** Returns the tables whose earlier builds matter, since a table below them was last built before they were. */
    private List<String> builtAfterAReader() {
        Map<String, Long> oldestBelow = new HashMap<>();
        List<Node> nodes = new ArrayList<>(manifest.nodes().values());
        Collections.reverse(nodes);
        for (Node node : nodes) {
            long built = holdsRows(node) ? history.lastSuccessfulRun(node.id()) : 0;
            long oldest =
                    Math.min(oldestBelow.getOrDefault(node.id(), Long.MAX_VALUE), built == 0 ? Long.MAX_VALUE : built);
            manifest.dag().parentsOf(node.id()).forEach(parent -> oldestBelow.merge(parent, oldest, Math::min));
        }
        return nodes.stream()
                .filter(StaleMarks::holdsRows)
                .map(Node::id)
                .filter(id -> history.lastSuccessfulRun(id) > oldestBelow.getOrDefault(id, Long.MAX_VALUE))
                .toList();
    }

    /** Returns why the node's last result may no longer hold. */
    Optional<String> ofResult(Node node) {
        Optional<RunHistory.Entry> last = history.latest(node.id());
        long run = history.latestRun(node.id());
        if (last.isEmpty()) {
            return Optional.empty();
        }
        if (!node.info().definition().matches(last.get().fingerprint())) {
            return Optional.of("ran with " + OTHER_DEFINITION);
        }
        if (node instanceof UnitTest test) {
            Node model = manifest.node(test.modelId());
            String tested = last.get().tested();
            return (tested.isEmpty()
                            ? history.isCurrent(model) || last.get().status() == Status.SKIPPED
                            : model.info().definition().matches(tested))
                    ? Optional.empty()
                    : Optional.of("its model has changed since");
        }
        if (rewinds.getOrDefault(node.id(), Change.NONE).run() > run) {
            return Optional.of("it was rewound since");
        }
        if (node instanceof DataTest test) {
            Change rows = written.getOrDefault(node.id(), Change.NONE);
            return rows.run() > run
                    ? Optional.of(rows.cause() + " was built since")
                    : last.get().status().isSuccess() && judgedUnpublishedRows(test)
                            ? Optional.of("the rows that it tested were not published")
                            : Optional.empty();
        }
        return last.get().status().isSuccess()
                ? missedChange(node).map(change -> change.cause() + " was changed since")
                : Optional.empty();
    }

    /** Returns whether the test last ran on rows that a failure then kept from being published. */
    private boolean judgedUnpublishedRows(Check test) {
        Optional<RunHistory.Attempt> own =
                history.lastAttempt(test.id()).filter(attempt -> !attempt.goal().equals(Goal.TEST.toString()));
        return own.flatMap(attempt -> test.owner()
                        .filter(owner -> publications
                                                .getOrDefault(owner, RunHistory.Publications.NONE)
                                                .wrote()
                                        < attempt.run()
                                && history.lastSuccessfulRun(owner) < attempt.run())
                        .flatMap(history::lastAttempt)
                        .filter(build -> build.run() >= attempt.run()))
                .isPresent();
    }

    private Optional<Change> missedChange(Node node) {
        long built = history.lastSuccessfulRun(node.id());
        return Optional.ofNullable(changedAbove.get(node.id()))
                .filter(change -> holdsRows(node) && built > 0 && change.run() > built);
    }

    /** Returns the failures for which the node was skipped, and that have not been mended since. */
    List<Node> holding(Node node) {
        long run = history.latestRun(node.id());
        return !isLast(node, status -> status == Status.SKIPPED)
                ? List.of()
                : manifest.inOrder(needs.withAncestors(List.of(node.id()), Integer.MAX_VALUE)).stream()
                        .filter(other -> isLast(other, Status::isFailure)
                                && failures.getOrDefault(other.id(), List.of()).contains(run)
                                && history.lastSuccessfulRun(other.id()) < run)
                        .toList();
    }

    private boolean isLast(Node node, Predicate<Status> status) {
        return history.latest(node.id())
                .map(RunHistory.Entry::status)
                .filter(status)
                .isPresent();
    }

    /** Returns the sentences that a chart of the node's rows must be read with. */
    List<String> ofChart(Node node) {
        List<Node> line =
                new ArrayList<>(manifest.inOrder(manifest.dag().withAncestors(List.of(node.id()), Integer.MAX_VALUE)));
        Collections.reverse(line);
        Stream<String> stale = Stream.concat(
                        line.stream().flatMap(one -> unfinished(one).stream()),
                        line.stream().flatMap(one -> outdated(one).stream()))
                .limit(1)
                .map(cause -> "Stale: " + cause + ".");
        Map<Boolean, List<Node>> failedByCurrency = line.stream()
                .flatMap(one -> manifest.dag().childrenOf(one.id()).stream())
                .distinct()
                .map(manifest::node)
                .filter(test -> test instanceof DataTest data
                        && data.owner().map(manifest::node).map(line::contains).orElse(true)
                        && failedAsItIs(test)
                        && !judgedUnpublishedRows(data))
                .collect(Collectors.groupingBy(
                        test -> written.getOrDefault(test.id(), Change.NONE).run()
                                <= history.lastAttempt(test.id()).orElseThrow().run()));
        return Stream.of(
                        stale,
                        named(failedByCurrency.getOrDefault(true, List.of()))
                                .map(tests -> "Warning: these rows, or those that they come from, fail " + tests + "."),
                        named(failedByCurrency.getOrDefault(false, List.of()))
                                .map(tests ->
                                        "Warning: earlier rows failed " + tests + ", and these have not been tested."))
                .flatMap(notes -> notes)
                .toList();
    }

    private static Stream<String> named(List<Node> tests) {
        return tests.stream()
                .limit(1)
                .map(first ->
                        "the test " + first.name() + (tests.size() > 1 ? " and " + (tests.size() - 1) + " more" : ""));
    }

    /** A later skip mends no failure. The failure of SQL that the project no longer has says nothing about the rows. */
    private boolean failedAsItIs(Node node) {
        return history.lastAttempt(node.id())
                .map(RunHistory.Attempt::entry)
                .filter(last ->
                        last.status().isFailure() && node.info().definition().matches(last.fingerprint()))
                .isPresent();
    }

    private Optional<String> unfinished(Node node) {
        boolean heldByAHook = isLast(node, status -> status == Status.SKIPPED)
                && history.latest(RunHistory.HOOK + "." + manifest.project() + ".on-run-start")
                        .filter(hook -> hook.status().isFailure()
                                && history.latestRun(hook.nodeId()) == history.latestRun(node.id()))
                        .isPresent();
        return failedAsItIs(node)
                ? Optional.of(node.name() + " failed when it last ran")
                : heldByAHook || holding(node).stream().anyMatch(this::stillFails)
                        ? Optional.of(node.name() + " was skipped when it last ran")
                        : Optional.empty();
    }

    private boolean stillFails(Node node) {
        return ofResult(node).isEmpty()
                && !(node instanceof Check test
                        && test.owner()
                                .map(manifest::node)
                                .flatMap(this::ofResult)
                                .isPresent());
    }

    private Optional<String> outdated(Node node) {
        if (history.lastSuccess(node.id()).isPresent() && !history.isCurrent(node)) {
            String vars = new TreeMap<>(history.flagsOf(history.lastSuccessfulRun(node.id())))
                    .entrySet().stream()
                            .filter(flag -> flag.getKey().matches("vars|var\\..*"))
                            .map(flag -> flag.getKey() + "=" + flag.getValue())
                            .collect(joining(", "));
            return Optional.of(node.name() + " was built from " + OTHER_DEFINITION + " than this site shows"
                    + (vars.isEmpty() ? "" : "; its run had " + vars));
        }
        return missedChange(node).map(change -> change.cause() + " was changed since " + node.name() + " was built");
    }
}
