package dev.sqlwarehouse.materialize;

import static dev.sqlwarehouse.sql.SqlText.literal;

import dev.sqlwarehouse.compile.Materialization.OnSchemaChange;
import dev.sqlwarehouse.compile.Snapshot;
import dev.sqlwarehouse.compile.SnapshotConfig;
import dev.sqlwarehouse.compile.SnapshotConfig.HardDeletes;
import dev.sqlwarehouse.compile.SnapshotConfig.MetaColumns;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Key;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.sql.Widening;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Checks a snapshot's source and its table, and hands them to {@link SnapshotChanges}. */
final class SnapshotPlanner {
    private final Site site;
    private final Snapshot snapshot;
    private final SnapshotConfig config;
    private final MetaColumns meta;
    private final RunOptions options;
    private final Keys keys;
    private final Workbench bench;
    private final Versions versions;

    SnapshotPlanner(Site site, Snapshot snapshot, RunOptions options) {
        this.site = site;
        this.snapshot = snapshot;
        this.config = snapshot.config();
        this.meta = config.meta();
        this.options = options;
        this.keys = new Keys(site, config.key());
        this.bench = site.bench();
        this.versions = new Versions(site.dialect(), config, options);
    }

    Plan plan() {
        List<Column> columns = bench.describe(snapshot.query().sql());
        checkColumns(columns);
        String source = SqlText.nested(keys.deduplicated(snapshot.query().sql()));
        boolean tombstones = config.hardDeletes() == HardDeletes.NEW_RECORD;
        String stamp = versions.stamp("s", columns);
        if (!site.holdsTable()) {
            Staged first = bench.stageReplacement("select s.*, %s from %s as s"
                    .formatted(versions.opening("s", keys.in(columns), stamp, stamp, tombstones, "'False'"), source));
            checkRows(first, columns);
            return site.replaceWith(first).saying(SnapshotChanges.summary(first.rows(), 0, 0));
        }
        List<Column> stored = site.storedColumns();
        refuseOtherTable(stored);
        tombstones |= Column.find(stored, meta.isDeleted()).isPresent();
        // Values in the added columns let them be widened like any other, should dbt have made them narrower.
        Staged batch = bench.stage("select s.*, %s from %s as s".formatted(versions.placeholders(tombstones), source));
        checkRows(batch, columns);
        var layout = new Layout(site, batch, OnSchemaChange.APPEND_NEW_COLUMNS);
        return new SnapshotChanges(site, config, options, layout, checkTable(layout)).plan();
    }

    private void checkColumns(List<Column> columns) {
        keys.in(columns);
        site.columnsNamed("check_cols", config.checkColumns(), columns);
        for (String reserved : meta.all()) {
            if (Column.find(columns, reserved).isPresent()) {
                throw new WarehouseException(
                        "the query has a column '" + reserved + "', a name that the snapshot needs for itself",
                        "leave the column out, rename it, or set snapshot_meta_column_names");
            }
        }
        for (Column updatedAt :
                site.columnsNamed("updated_at", config.updatedAt().stream().toList(), columns)) {
            // An empty export has no values to infer a type from.
            if (!Widening.isTemporal(updatedAt.type())
                    && bench.anyRow(SqlText.nested(snapshot.query().sql()), "true")) {
                throw site.refusal(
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
            String limit = literal(options.asOf().plus(Duration.ofDays(1)));
            Keys.sample(bench, rows.sql(), key, stamp + " is null or " + stamp + " > " + limit)
                    .ifPresent(found -> {
                        throw site.refusal(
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
                    site.relation() + " exists, but is not this snapshot's table: it lacks "
                            + String.join(", ", missing),
                    "name its columns in snapshot_meta_column_names, give the snapshot another name, or drop the table");
        }
    }

    /** Returns the key, as both sides hold it. */
    private Key checkTable(Layout layout) {
        List<Column> key = keys.in(layout.written());
        if (key.stream().anyMatch(layout.added()::contains)) {
            throw site.refusal(
                    "unique_key",
                    "unique_key names a column that the recorded history does not have",
                    "add and fill the column in " + site.relation() + " first, or start a snapshot under a new name");
        }
        Column.find(layout.added(), meta.isDeleted())
                .ifPresent(column -> layout.correct(column, site.dialect().cast("'False'", SqlType.TEXT)));
        Column validTo = Column.find(layout.columns(), meta.validTo()).orElseThrow();
        String open = versions.isOpen("t");
        if (bench.anyRow(
                layout.storedRows(), open + " and " + validTo.quoted() + " is distinct from " + versions.openEnd())) {
            // dbt_valid_to_current has changed, and queries for current rows would miss those with the old mark.
            String remarked =
                    "case when " + open + " then " + versions.openEnd() + " else t." + validTo.quoted() + " end";
            layout.correct(validTo, site.dialect().cast(remarked, validTo.type()));
        }
        String openRows = "(select * from " + layout.storedRows() + " as t where " + open + ")";
        Keys.duplicates(bench, openRows, key).ifPresent(found -> {
            throw site.refusal(
                    "unique_key",
                    "the open rows of " + site.relation() + " have " + found + "; nothing was written",
                    "if unique_key has changed, restore it; otherwise close or delete the extra rows");
        });
        return Keys.observe(bench, layout.batchRows(), key).or(Keys.observe(bench, openRows, key));
    }
}
