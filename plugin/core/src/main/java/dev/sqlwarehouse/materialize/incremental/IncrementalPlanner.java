package dev.sqlwarehouse.materialize.incremental;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.engine.dialect.Merge;
import dev.sqlwarehouse.engine.dialect.RowKey;
import dev.sqlwarehouse.manifest.ChangeStream;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.config.Materialization;
import dev.sqlwarehouse.manifest.config.Materialization.Strategy;
import dev.sqlwarehouse.materialize.changes.WriteLog;
import dev.sqlwarehouse.materialize.lake.ExactlyOnce;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.Plan;
import dev.sqlwarehouse.materialize.plan.Planning;
import dev.sqlwarehouse.materialize.plan.RunOptions;
import dev.sqlwarehouse.materialize.plan.Staged;
import dev.sqlwarehouse.materialize.schema.KeyChecks;
import dev.sqlwarehouse.materialize.schema.SchemaEvolution;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.state.position.IncrementalState;
import dev.sqlwarehouse.state.position.StreamPosition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Adds a batch to a table by merging, appending, or replacing the rows of its keys. */
public final class IncrementalPlanner {
    private final BuildTarget target;
    private final Model model;
    private final Materialization.Incremental config;
    private final Planning planning;
    private final KeyChecks keys;
    private final Dialect dialect;
    private final WriteLog log;

    /** Holds the plan for a batch, and the rows that it adds unless it makes the table anew. */
    private record Writing(Plan plan, Optional<ExactlyOnce.Incoming> incoming) {}

    public IncrementalPlanner(BuildTarget target, Model model, Materialization.Incremental config, Planning planning) {
        this.planning = planning;
        this.target = target;
        this.model = model;
        this.config = config;
        this.keys = new KeyChecks(target, config.key());
        this.dialect = target.dialect();
        this.log = new WriteLog(planning, dialect, model);
    }

    public Plan plan(RunOptions options) {
        IncrementalStart start = IncrementalStart.of(target, model, config.upkeep(), options, planning);
        Map<String, StreamPosition> streams = new TreeMap<>(start.state().streams());
        Map<String, String> changes = new HashMap<>();
        List<Relation> sideTables = new ArrayList<>();
        List<Step> steps = new ArrayList<>();
        List<String> warnings = new ArrayList<>(start.warnings());
        for (ChangeStream stream : model.streams()) {
            var reader = new StreamReader(target, planning, stream);
            StreamReader.Batch batch = target.staging()
                    .atOneInstant(
                            List.of(Planning.relationOf(planning.manifest().node(stream.inputId()))),
                            () -> reader.read(Optional.ofNullable(streams.get(stream.name())), options));
            changes.put(stream.id(), batch.rows());
            streams.put(stream.name(), batch.position());
            sideTables.add(reader.sideTable());
            steps.addAll(batch.steps());
            warnings.addAll(batch.warnings());
        }
        // The copy of a stream that is no longer read would keep rows that its source has deleted.
        List<Step> drops = planning.dropSideTables(
                target.relation(),
                dialect,
                Stream.concat(sideTables.stream(), Stream.of(log.relation())).toList());
        IncrementalState next = start.state().withStreams(streams);
        Writing writing = start.afresh()
                ? new Writing(
                        DatabaseException.filling(model.query().sql(), changes, this::build)
                                .withDetail(start.rebuild().orElseThrow()),
                        Optional.empty())
                : DatabaseException.filling(model.incrementalQuery().sql(), changes, this::addBatch);
        Plan plan = writing.plan();
        return target.staging()
                .iceberg()
                .filter(metadata -> !model.streams().isEmpty() && !plan.steps().isEmpty())
                .map(metadata -> new ExactlyOnce(metadata, dialect, planning, target.relation())
                        .publish(plan, writing.incoming(), sideTables, steps, next)
                        .followedBy(drops))
                .orElseGet(() -> plan.followedBy(steps)
                        .followedBy(drops)
                        .followedBy(planning.positions()
                                .ofIncremental(target.relation())
                                .saveIfChanged(next)))
                .warning(warnings);
    }

    private Plan build(String query) {
        Staged rows = target.staging().stageReplacement(keys.deduplicated(query));
        if (!config.key().columns().isEmpty()) {
            List<Column> columns = target.staging().describe(rows.selectAll());
            updatedAmong(columns, keys.in(columns));
            refuseDuplicates(rows.sql(), keys.in(columns));
        }
        return target.replaceWith(rows);
    }

    private void refuseDuplicates(String rows, List<Column> key) {
        if (config.strategy() != Strategy.DELETE_INSERT) {
            keys.refuseDuplicates(rows, key);
        }
    }

    private Writing addBatch(String query) {
        Staged batch = target.staging().stage(keys.deduplicated(query));
        var evolution = new SchemaEvolution(target, batch, config.upkeep().onSchemaChange());
        // Without an index a nested loop can only lose.
        Plan plan = target.existing().orElseThrow().indexes().isEmpty()
                ? target.staging().hashingJoins(() -> write(evolution, batch)).hashingJoins()
                : write(evolution, batch);
        List<Column> key = keys.in(evolution.written());
        List<Column> kept = config.strategy() == Strategy.MERGE
                ? Stream.concat(key.stream(), updatedAmong(evolution.written(), key).stream())
                        .toList()
                : evolution.written();
        return new Writing(plan, Optional.of(new ExactlyOnce.Incoming(evolution.batchRows(), kept)));
    }

    private Plan write(SchemaEvolution evolution, Staged batch) {
        String rows = evolution.batchRows();
        if (config.key().columns().isEmpty()) {
            return append(evolution, batch);
        }
        RowKey key = KeyChecks.observe(target.staging(), rows, keys.in(evolution.written()));
        refuseDuplicates(rows, key.columns());
        var predicates = new Predicates(target, config.predicates());
        predicates.refuseKeysOutside(evolution, key);
        String sameKey = dialect.sameKey(key, "s", "t");
        String touched = "exists (select 1 from " + rows + " as s where " + sameKey + ")";
        String untouched = "select * from %s as t where not exists (select 1 from %s as s where %s)"
                .formatted(evolution.storedRows(), rows, sameKey);
        return switch (config.strategy()) {
            case APPEND -> {
                refuseKnownKeys(evolution, key);
                yield append(evolution, batch);
            }
            case DELETE_INSERT, MICROBATCH ->
                log.around(
                        evolution.publish(
                                dialect.replaceKeys(target.relation(), key, rows, evolution.written(), rows),
                                untouched + " union all select * from " + rows + " as s",
                                batch.rows(),
                                "delete+insert"),
                        target,
                        touched);
            case MERGE -> {
                List<Column> updated = updatedAmong(evolution.written(), key.columns());
                var merge = new Merge(
                        target.relation(),
                        rows,
                        sameKey + predicates.narrowing(),
                        updated,
                        evolution.written(),
                        "true");
                yield log.around(
                        evolution.publish(
                                List.of(dialect.merge(merge)),
                                untouched + " union all " + merged(evolution, sameKey, updated),
                                batch.rows(),
                                "merge"),
                        target,
                        touched);
            }
        };
    }

    private Plan append(SchemaEvolution evolution, Staged batch) {
        String rows = evolution.batchRows();
        Plan plan = evolution.publish(
                List.of(dialect.insert(target.relation(), evolution.written(), rows)),
                "select * from " + evolution.storedRows() + " as t union all select * from " + rows + " as s",
                batch.rows(),
                "append");
        return log.logging(plan, target, Optional.empty(), rows);
    }

    private String merged(SchemaEvolution evolution, String sameKey, List<Column> updated) {
        String values = evolution.columns().stream()
                .map(column -> updated.contains(column)
                        ? "s." + dialect.name(column)
                        : "case when t.__present then t.%1$s else s.%1$s end".formatted(dialect.name(column)))
                .collect(joining(", "));
        return "select %s from %s as s left join (select t.*, true as __present from %s as t) as t on %s"
                .formatted(values, evolution.batchRows(), evolution.storedRows(), sameKey);
    }

    private List<Column> updatedAmong(List<Column> columns, List<Column> key) {
        List<Column> listed = config.updateColumns()
                .map(names -> target.columnsNamed("merge_update_columns", names, columns))
                .orElse(columns);
        List<Column> excluded = target.columnsNamed("merge_exclude_columns", config.excludeColumns(), columns);
        return listed.stream()
                .filter(column -> !excluded.contains(column) && !key.contains(column))
                .toList();
    }

    private void refuseKnownKeys(SchemaEvolution evolution, RowKey key) {
        String known = "exists (select 1 from " + evolution.storedRows() + " as t where "
                + dialect.sameKey(key, "s", "t") + ")";
        KeyChecks.sample(target.staging(), evolution.batchRows(), key.columns(), known)
                .ifPresent(found -> {
                    throw target.refusal(
                            "unique_key",
                            "appending would duplicate the keys of " + found + "; nothing was written",
                            "use the merge strategy, or remove unique_key");
                });
    }
}
