package dev.sqlwarehouse.materialize;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.compile.ChangeStream;
import dev.sqlwarehouse.compile.Materialization;
import dev.sqlwarehouse.compile.Materialization.Strategy;
import dev.sqlwarehouse.compile.Model;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Dialect;
import dev.sqlwarehouse.engine.Key;
import dev.sqlwarehouse.engine.Merge;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.state.Position;
import dev.sqlwarehouse.state.Positions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Adds a batch to a table by merging, appending, or replacing the rows of its keys. */
final class IncrementalPlanner {
    private final Site site;
    private final Model model;
    private final Materialization.Incremental config;
    private final Upstream upstream;
    private final Keys keys;
    private final Dialect dialect;

    IncrementalPlanner(Site site, Model model, Materialization.Incremental config, Upstream upstream) {
        this.upstream = upstream;
        this.site = site;
        this.model = model;
        this.config = config;
        this.keys = new Keys(site, config.key());
        this.dialect = site.dialect();
    }

    Plan plan(RunOptions options) {
        Positions positions = upstream.positions();
        Continuity continuity = Continuity.of(site, model, config.upkeep(), options, positions);
        Position position = continuity.position();
        Map<Relation, String> changes = new HashMap<>();
        List<Step> upkeep = new ArrayList<>();
        List<String> warnings = new ArrayList<>(continuity.warnings());
        for (ChangeStream stream : model.streams()) {
            String name = "stream " + stream.name();
            Position from = position.nested(name);
            StreamReader.Batch batch =
                    site.bench().atOneInstant(() -> new StreamReader(site, upstream, stream).read(from));
            changes.put(stream.placeholder(), batch.rows());
            position = position.with(name, batch.position());
            upkeep.addAll(batch.upkeep());
            warnings.addAll(batch.warnings());
        }
        if (!position.equals(positions.of(site.relation()))) {
            upkeep.add(positions.move(site.relation(), position));
        }
        Plan plan = continuity.afresh()
                ? DatabaseException.redirecting(model.query().sql(), changes, this::build)
                        .saying(continuity.reason())
                : DatabaseException.redirecting(model.incrementalQuery().sql(), changes, this::addBatch);
        return plan.followedBy(upkeep).warning(warnings);
    }

    private Plan build(String query) {
        Staged rows = site.bench().stageReplacement(keys.deduplicated(query));
        if (!config.key().columns().isEmpty()) {
            List<Column> columns = site.bench().describe(rows.selectAll());
            updatedAmong(columns, keys.in(columns));
            refuseDuplicates(rows.sql(), keys.in(columns));
        }
        return site.replaceWith(rows);
    }

    private void refuseDuplicates(String rows, List<Column> key) {
        if (config.strategy() != Strategy.DELETE_INSERT) {
            keys.refuseDuplicates(rows, key);
        }
    }

    private Plan addBatch(String query) {
        Staged batch = site.bench().stage(keys.deduplicated(query));
        var layout = new Layout(site, batch, config.upkeep().onSchemaChange());
        String rows = layout.batchRows();
        String insert = dialect.insert(site.relation(), layout.written(), rows);
        String appended = "select * from " + layout.storedRows() + " as t union all select * from " + rows + " as s";
        if (config.key().columns().isEmpty()) {
            return layout.publish(List.of(insert), appended, batch.rows(), "append");
        }
        Key key = Keys.observe(site.bench(), rows, keys.in(layout.written()));
        refuseDuplicates(rows, key.columns());
        String sameKey = dialect.sameKey(key, "s", "t");
        String untouched = "select * from %s as t where not exists (select 1 from %s as s where %s)"
                .formatted(layout.storedRows(), rows, sameKey);
        return switch (config.strategy()) {
            case APPEND -> {
                refuseKnownKeys(layout, key);
                yield layout.publish(List.of(insert), appended, batch.rows(), "append");
            }
            case DELETE_INSERT, MICROBATCH ->
                layout.publish(
                        dialect.replaceKeys(site.relation(), key, rows, layout.written(), rows),
                        untouched + " union all select * from " + rows + " as s",
                        batch.rows(),
                        "delete+insert");
            case MERGE -> {
                List<Column> updated = updatedAmong(layout.written(), key.columns());
                var merge = new Merge(site.relation(), rows, sameKey, updated, layout.written(), "true");
                yield layout.publish(
                        List.of(dialect.merge(merge)),
                        untouched + " union all " + merged(layout, sameKey, updated),
                        batch.rows(),
                        "merge");
            }
        };
    }

    private static String merged(Layout layout, String sameKey, List<Column> updated) {
        String values = layout.columns().stream()
                .map(column -> updated.contains(column)
                        ? "s." + column.quoted()
                        : "case when t.__present then t.%1$s else s.%1$s end".formatted(column.quoted()))
                .collect(joining(", "));
        return "select %s from %s as s left join (select t.*, true as __present from %s as t) as t on %s"
                .formatted(values, layout.batchRows(), layout.storedRows(), sameKey);
    }

    private List<Column> updatedAmong(List<Column> columns, List<Column> key) {
        List<Column> listed = site.columnsNamed("merge_update_columns", config.updateColumns(), columns);
        List<Column> excluded = site.columnsNamed("merge_exclude_columns", config.excludeColumns(), columns);
        return (listed.isEmpty() ? columns : listed)
                .stream()
                        .filter(column -> !excluded.contains(column) && !key.contains(column))
                        .toList();
    }

    private void refuseKnownKeys(Layout layout, Key key) {
        String known =
                "exists (select 1 from " + layout.storedRows() + " as t where " + dialect.sameKey(key, "s", "t") + ")";
        Keys.sample(site.bench(), layout.batchRows(), key.columns(), known).ifPresent(found -> {
            throw site.refusal(
                    "unique_key",
                    "appending would duplicate the keys of " + found + "; nothing was written",
                    "use the merge strategy, or remove unique_key");
        });
    }
}
