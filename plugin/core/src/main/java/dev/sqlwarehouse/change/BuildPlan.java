package dev.sqlwarehouse.change;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Check;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.Pipe;
import dev.sqlwarehouse.run.NodeResult;
import dev.sqlwarehouse.run.Planned;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.state.Owners;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Holds what a build would do to a warehouse.
 *
 * @param unchanged how many of the selected nodes with a relation neither differ nor are reached
 * @param tests those that are new or changed
 * @param refusals why nodes would fail, as far as that can be told without rows
 */
public record BuildPlan(
        String schema,
        List<Entry> entries,
        List<Rebuild> rebuilds,
        List<Pipe> pipes,
        List<Owners.Owner> removed,
        long unchanged,
        List<Check> tests,
        List<Message> refusals,
        List<Message> warnings) {
    /**
     * Represents one node that differs.
     *
     * @param rowsOnOldLogic how many stored rows would stay as the old logic made them
     * @param reaches the nodes below it that its own change reaches
     */
    public record Entry(
            Change change,
            Optional<Relation> renamedFrom,
            List<ColumnChange> columns,
            OptionalLong rowsOnOldLogic,
            List<Node> reaches) {}

    /** Represents an incremental model whose stored rows would go. */
    public record Rebuild(Node node, long rows, String reason) {}

    /** Holds what a dry run said of a node. */
    public record Message(Node node, String text) {}

    /** {@code planned} and {@code results} are those of a dry run of the {@code selected} nodes. */
    public static BuildPlan of(
            Session session,
            Manifest manifest,
            Set<String> selected,
            Baseline base,
            ChangeSet changes,
            Map<String, Planned> planned,
            List<NodeResult> results) {
        Map<String, List<Node>> reached = new HashMap<>();
        changes.all()
                .forEach(change -> change.causes()
                        .forEach(cause -> reached.computeIfAbsent(cause, unused -> new ArrayList<>())
                                .add(change.node())));
        List<Entry> entries = changes.all().stream()
                .filter(change -> selected.contains(change.node().id()))
                .map(change -> entry(
                        session,
                        changes,
                        change,
                        Optional.ofNullable(planned.get(change.node().id())),
                        reached.getOrDefault(change.node().id(), List.of())))
                .toList();
        Predicate<Node> edited = node ->
                selected.contains(node.id()) && !base.warehouse().history().isCurrent(node);
        List<Pipe> pipes = manifest.all(Pipe.class).stream().filter(edited).toList();
        return new BuildPlan(
                base.schema(),
                entries,
                manifest.stored(planned.keySet()).stream()
                        .flatMap(node ->
                                rebuild(session, changes, node, requireNonNull(planned.get(node.id()))).stream())
                        .toList(),
                pipes,
                changes.removed(),
                manifest.stored(selected).size() - entries.size() - pipes.size(),
                manifest.all(Check.class).stream().filter(edited).toList(),
                messages(results, true),
                messages(results, false));
    }

    private static Entry entry(
            Session session, ChangeSet changes, Change change, Optional<Planned> planned, List<Node> reaches) {
        Buildable node = change.node();
        Optional<Relation> present = changes.continued(node).map(Owners.Owner::relation);
        Optional<String> all =
                present.map(relation -> "select * from " + session.dialect().name(relation));
        List<ColumnChange> columns = planned.isPresent()
                        && all.isPresent()
                        && session.bindFailure(all.get()).isEmpty()
                ? ColumnChange.pair(session.describe(all.get()), planned.get().columns(), node.describedColumns())
                : List.of();
        boolean keepsOld = present.isPresent()
                && change.altersValues()
                && change.kind() != Change.Kind.UNFINISHED
                && planned.filter(Planned::keepsRows).isPresent();
        return new Entry(
                change,
                present.filter(relation ->
                        !relation.name().equalsIgnoreCase(node.relation().name())),
                columns.stream()
                        .filter(column -> column.differs(session.dialect()))
                        .toList(),
                keepsOld ? OptionalLong.of(count(session, present.get())) : OptionalLong.empty(),
                reaches);
    }

    private static long count(Session session, Relation table) {
        return session.catalog()
                .recordedRows(table)
                .orElseGet(() -> session.query(
                                "select count(*) from " + session.dialect().name(table))
                        .get(0)
                        .count(0));
    }

    private static List<Message> messages(List<NodeResult> results, boolean failures) {
        return results.stream()
                .filter(result -> result.status().isFailure() == failures
                        && (failures || !result.outcome().message().isEmpty()))
                .map(result -> new Message(
                        result.node(),
                        result.outcome().message().isEmpty()
                                ? result.outcome().detail()
                                : result.outcome().message()))
                .sorted(Comparator.comparing(message -> message.node().id()))
                .toList();
    }

    private static Optional<Rebuild> rebuild(Session session, ChangeSet changes, Buildable node, Planned planned) {
        return planned.discardsRows()
                .flatMap(reason -> changes.continued(node)
                        .map(owner -> new Rebuild(node, count(session, owner.relation()), reason)));
    }
}
