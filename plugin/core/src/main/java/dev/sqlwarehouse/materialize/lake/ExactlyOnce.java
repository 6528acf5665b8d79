package dev.sqlwarehouse.materialize.lake;

import static java.util.stream.Collectors.toMap;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.catalog.IcebergLog;
import dev.sqlwarehouse.engine.catalog.IcebergReader;
import dev.sqlwarehouse.engine.catalog.IcebergVersion;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.materialize.plan.Plan;
import dev.sqlwarehouse.materialize.plan.Planning;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.state.Positions;
import dev.sqlwarehouse.state.position.BatchInFlight;
import dev.sqlwarehouse.state.position.IncrementalState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Gives a stream's consumer each batch once, without transactions. The publish first records what it is about to do, and writes the
 * rows after the stream's side tables. After a crash the table's snapshots show whether they landed.
 */
public record ExactlyOnce(IcebergReader metadata, Dialect dialect, Planning planning, Relation table) {
    /** Holds the rows that a plan puts into the table, with the columns in which they keep their values there. */
    public record Incoming(String rows, List<Column> columns) {}

    /** Returns the plan that writes these {@code rows}, the stream's side tables and its {@code next} position. */
    public Plan publish(
            Plan rows,
            Optional<Incoming> incoming,
            List<Relation> sideTables,
            List<Step> sideSteps,
            IncrementalState next) {
        Map<Relation, IcebergLog> logs = metadata.logsOf(Stream.concat(Stream.of(table), sideTables.stream())
                .filter(each -> WantedTables.isTable(planning.catalog(), each))
                .toList());
        Function<Relation, Optional<IcebergVersion>> versionOf =
                each -> Optional.ofNullable(logs.get(each)).map(IcebergLog::version);
        boolean replaces = rows.steps().stream().anyMatch(Step.Replace.class::isInstance);
        var batch = new BatchInFlight(
                replaces ? Optional.empty() : versionOf.apply(table).map(IcebergVersion::snapshot),
                versionOf.apply(table).map(IcebergVersion::commit),
                incoming.filter(batchRows -> !replaces)
                        .map(batchRows -> new BatchInFlight.Added(
                                rows.rows().orElseThrow(),
                                Column.names(batchRows.columns()),
                                metadata.checksum(Column.names(batchRows.columns()), batchRows.rows()))),
                sideTables.stream()
                        .collect(toMap(
                                Relation::name,
                                each -> versionOf
                                        .apply(each)
                                        .map(IcebergVersion::snapshot)
                                        .orElse(""))),
                next);
        return rows.precededBy(sideSteps)
                .precededBy(List.of(inFlight().save(Optional.of(batch))))
                .followedBy(landed(next));
    }

    /** Returns the steps that finish or undo a publish that broke off, if there was one. Its table is {@code now} under that name. */
    public List<Step> recovery(Relation now) {
        return inFlight()
                .get()
                .map(batch -> hasLanded(batch, now) ? landed(batch.next()) : undone(batch))
                .orElse(List.of());
    }

    /** A merge that adds fewer rows than its batch has only passes over known keys, and so may come again. */
    private boolean hasLanded(BatchInFlight batch, Relation now) {
        if (!WantedTables.isTable(planning.catalog(), now)) {
            return false;
        }
        IcebergLog log = Optional.ofNullable(metadata.logsOf(List.of(now)).get(now))
                .orElseThrow(() -> new WarehouseException(
                        "the snapshots of " + table + " cannot be read, and its last batch is in doubt", "run again"));
        if (batch.snapshot().isEmpty()) {
            return batch.commit().isEmpty()
                    || log.commits().stream()
                            .dropWhile(
                                    each -> !each.commit().equals(batch.commit().get()))
                            .findFirst()
                            .flatMap(before -> log.since(before.snapshot()))
                            .isEmpty();
        }
        return log.since(batch.snapshot().get())
                .map(line -> line.stream()
                        .anyMatch(step -> batch.added()
                                .filter(added -> wrote(now, step, added))
                                .isPresent()))
                .orElseGet(() -> {
                    if (!log.snapshots().containsKey(batch.snapshot().get())) {
                        throw new WarehouseException(
                                "a batch of " + table
                                        + " broke off, and the snapshots that would tell whether it landed have expired",
                                "drop the table, so that its streams start afresh");
                    }
                    return false;
                });
    }

    private boolean wrote(Relation now, IcebergLog.Snapshot step, BatchInFlight.Added added) {
        if (step.operation() == IcebergLog.Operation.COMPACTION || step.addedRows() != added.rows()) {
            return false;
        }
        List<String> files = metadata.filesOf(now, List.of(step.id()), false).stream()
                .filter(file -> file.kind() == IcebergReader.FileChange.Kind.ADDED)
                .flatMap(file -> file.path().stream())
                .toList();
        return !files.isEmpty()
                && metadata.checksum(
                                added.columns(),
                                dialect.atSnapshot(now, step.id()) + " where " + metadata.isInFiles(files))
                        .equals(added.checksum());
    }

    private List<Step> landed(IncrementalState next) {
        return List.of(
                planning.positions().ofIncremental(table).save(next), inFlight().save(Optional.empty()));
    }

    private List<Step> undone(BatchInFlight batch) {
        Relation neighbour = planning.positions().sideTable(table, "");
        List<Step> steps = new ArrayList<>();
        batch.sideTables().forEach((name, snapshot) -> {
            Relation side = neighbour.sibling(name);
            steps.addAll(
                    snapshot.isEmpty()
                            ? List.of(new Step.Write("drop table if exists " + dialect.name(side)))
                            : Step.writes(
                                    dialect.overwrite(side, "select * from " + dialect.atSnapshot(side, snapshot))));
        });
        steps.add(inFlight().save(Optional.empty()));
        return steps;
    }

    private Positions.Entry<Optional<BatchInFlight>> inFlight() {
        return planning.positions().batchInFlight(table);
    }
}
