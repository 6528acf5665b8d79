package dev.sqlwarehouse.materialize.snapshot;

import static dev.sqlwarehouse.sql.SqlText.literal;
import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.dialect.RowKey;
import dev.sqlwarehouse.manifest.Snapshot;
import dev.sqlwarehouse.manifest.config.Materialization.OnSchemaChange;
import dev.sqlwarehouse.manifest.config.SnapshotConfig;
import dev.sqlwarehouse.manifest.config.SnapshotConfig.HardDeletes;
import dev.sqlwarehouse.manifest.config.SnapshotConfig.MetaColumns;
import dev.sqlwarehouse.materialize.changes.WriteLog;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.Plan;
import dev.sqlwarehouse.materialize.plan.Planning;
import dev.sqlwarehouse.materialize.plan.RunOptions;
import dev.sqlwarehouse.materialize.plan.Staged;
import dev.sqlwarehouse.materialize.plan.StagingArea;
import dev.sqlwarehouse.materialize.schema.KeyChecks;
import dev.sqlwarehouse.materialize.schema.SchemaEvolution;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.sql.Widening;
import dev.sqlwarehouse.state.Positions;
import dev.sqlwarehouse.state.position.SnapshotState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Checks a snapshot's source and its table, and hands them to {@link SnapshotChanges}. */
public final class SnapshotPlanner {

    private final BuildTarget target;
    private final Snapshot snapshot;
    private final SnapshotConfig config;
    private final MetaColumns meta;
    private final RunOptions options;
    private final KeyChecks keys;
    private final StagingArea staging;
    private final VersionColumns versions;
    private final Positions positions;
    private final Journal journal;
    private final WriteLog log;

    public SnapshotPlanner(BuildTarget target, Snapshot snapshot, RunOptions options, Planning planning) {
        this.target = target;
        this.snapshot = snapshot;
        this.config = snapshot.config();
        this.meta = config.meta();
        this.options = options;
        this.keys = new KeyChecks(target, config.key());
        this.staging = target.staging();
        this.positions = planning.positions();
        this.log = new WriteLog(planning, target.dialect(), snapshot);
        this.journal = new Journal(target, config, positions, planning.catalog());
        if (target.holdsTable()) {
            refuseOtherTable(target.storedColumns());
        }
        this.versions = new VersionColumns(
                target.dialect(), config, options, SnapshotClock.of(target, config, positions, options));
    }

    public Plan plan() {
        List<Column> columns = staging.describe(snapshot.query().text());
        checkColumns(columns);
        String source = SqlText.nested(keys.deduplicated(snapshot.query().text()));
        boolean tombstones = config.hardDeletes() == HardDeletes.NEW_RECORD;
        String stamp = versions.stamp("s", columns);
        if (!target.holdsTable()) {
            Staged first = staging.stageReplacement("select s.*, %s from %s as s"
                    .formatted(versions.opening("s", keys.in(columns), stamp, stamp, tombstones, "'False'"), source));
            checkRows(first, columns);
            Plan plan = target.replaceWith(first).withDetail(SnapshotChanges.summary(first.rows(), 0, 0));
            return remembering(plan.precededBy(journal.drop()), Optional.of(options.asOf()), columns);
        }
        List<Column> stored = target.storedColumns();
        tombstones |= Column.find(stored, meta.isDeleted()).isPresent();
        // Values in the added columns let them be widened like any other, should dbt have made them narrower.
        Staged batch =
                staging.stage("select s.*, %s from %s as s".formatted(versions.placeholders(tombstones), source));
        checkRows(batch, columns);
        var evolution = new SchemaEvolution(target, batch, OnSchemaChange.APPEND_NEW_COLUMNS);
        SnapshotState previous = SnapshotClock.stateOf(target, positions);
        Set<String> lastColumns = previous.columns();
        evolution.refuseLikelyRename(column ->
                lastColumns.isEmpty() || lastColumns.contains(column.name().toLowerCase(Locale.ROOT)));
        // A table's statistics can say that no version is closed, or none open, long after that has changed.
        Plan plan = staging.hashingJoins(
                () -> new SnapshotChanges(target, versions, journal, evolution, checkTable(evolution)).plan(log));
        return remembering(plan.hashingJoins(), previous.started(), columns);
    }

    /** The record goes first, so that without transactions no version is ever written by a clock that is not recorded. */
    private Plan remembering(Plan plan, Optional<Instant> started, List<Column> columns) {
        Set<String> names = columns.stream()
                .map(column -> column.name().toLowerCase(Locale.ROOT))
                .collect(toSet());
        Optional<Instant> recorded = options.replayed() || plan.rows().orElseThrow() == 0
                ? SnapshotClock.stateOf(target, positions).recorded()
                : Optional.of(options.asOf());
        return plan.precededBy(positions
                .ofSnapshot(target.relation())
                .saveIfChanged(new SnapshotState(Optional.of(versions.clock()), started, recorded, names)));
    }

    private void checkColumns(List<Column> columns) {
        keys.in(columns);
        target.columnsNamed("check_cols", config.checkColumns(), columns);
        for (String reserved : meta.all()) {
            if (Column.find(columns, reserved).isPresent()) {
                throw new WarehouseException(
                        "the query has a column '" + reserved + "', a name that the snapshot needs for itself",
                        "leave the column out, rename it, or set snapshot_meta_column_names");
            }
        }
        for (Column updatedAt :
                target.columnsNamed("updated_at", config.updatedAt().stream().toList(), columns)) {
            // An empty export has no values to infer a type from.
            if (!Widening.isTemporal(updatedAt.type())
                    && staging.anyRow(SqlText.nested(snapshot.query().text()), "true")) {
                throw target.refusal(
                        "updated_at",
                        "updated_at must be a date or a timestamp, but '" + updatedAt.name() + "' is "
                                + updatedAt.type().standardName(),
                        "cast it in the query");
            }
        }
    }

    private void checkRows(Staged rows, List<Column> columns) {
        List<Column> key = keys.in(columns);
        keys.refuseDuplicates(rows.sql(), key);
        if (config.updatedAt().isPresent()) {
            String stamp = versions.stamp("s", columns);
            String limit = literal(versions.onTheTablesClock(options.asOf()).plus(Duration.ofDays(1)));
            KeyChecks.sample(staging, rows.sql(), key, stamp + " is null or " + stamp + " > " + limit)
                    .ifPresent(found -> {
                        throw target.refusal(
                                "updated_at",
                                "updated_at is NULL, or more than a day ahead of " + options.asOf() + ", in " + found
                                        + "; nothing was written",
                                "mend or filter these rows in the query");
                    });
        }
    }

    private void refuseOtherTable(List<Column> stored) {
        List<String> missing = Stream.of(meta.scdId(), meta.updatedAt(), meta.validFrom(), meta.validTo())
                .filter(name -> Column.find(stored, name).isEmpty())
                .toList();
        if (!missing.isEmpty()) {
            throw new WarehouseException(
                    target.relation() + " exists, but is not this snapshot's table: it lacks "
                            + String.join(", ", missing),
                    "name its columns in snapshot_meta_column_names, give the snapshot another name, or drop the table");
        }
    }

    /** Returns the key, as both sides hold it. */
    private RowKey checkTable(SchemaEvolution evolution) {
        List<Column> key = keys.in(evolution.written());
        if (key.stream().anyMatch(evolution.added()::contains)) {
            throw target.refusal(
                    "unique_key",
                    "unique_key names a column that the recorded history does not have",
                    "add and fill the column in " + target.relation() + " first, or start a snapshot under a new name");
        }
        Column.find(evolution.added(), meta.isDeleted())
                .ifPresent(column -> evolution.correct(column, target.dialect().cast("'False'", SqlType.TEXT)));
        Column validTo = Column.find(evolution.columns(), meta.validTo()).orElseThrow();
        String open = versions.isOpen("t");
        String openEnd = versions.asStored(versions.openEnd(), validTo);
        if (staging.anyRow(
                evolution.storedRows(),
                open + " and " + staging.dialect().name(validTo) + " is distinct from " + openEnd)) {
            // dbt_valid_to_current has changed, and queries for current rows would miss those with the old mark.
            String remarked = "case when " + open + " then " + openEnd + " else t."
                    + staging.dialect().name(validTo) + " end";
            evolution.correct(validTo, target.dialect().cast(remarked, validTo.type()));
        }
        String openRows = "(select * from " + evolution.storedRows() + " as t where " + open + ")";
        KeyChecks.duplicates(staging, openRows, key).ifPresent(found -> {
            throw target.refusal(
                    "unique_key",
                    "the open rows of " + target.relation() + " have " + found + "; nothing was written",
                    "if unique_key has changed, restore it; otherwise close or delete the extra rows");
        });
        return KeyChecks.observe(staging, evolution.batchRows(), key).or(KeyChecks.observe(staging, openRows, key));
    }
}
