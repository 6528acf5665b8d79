package dev.sqlwarehouse.materialize.schema;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.manifest.config.Materialization.OnSchemaChange;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.Plan;
import dev.sqlwarehouse.materialize.plan.Staged;
import dev.sqlwarehouse.materialize.plan.StagingArea;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.sql.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Holds the columns that a table needs in order to take a batch, and both sides' rows cast to them. */
public final class SchemaEvolution {
    /** Represents a column of the result, and where each side has it. */
    private record Slot(Column column, Optional<Column> stored, Optional<Column> incoming) {}

    private final BuildTarget target;
    private final Staged batch;
    private final List<Slot> slots = new ArrayList<>();
    private final Map<String, String> corrections = new HashMap<>();
    private final List<String> changes = new ArrayList<>();
    private final List<String> warnings;
    private final List<Column> removed;
    private boolean rewrites;

    public SchemaEvolution(BuildTarget target, Staged batch, OnSchemaChange policy) {
        this.target = target;
        this.batch = batch;
        List<Column> stored = target.storedColumns();
        List<Column> added = new ArrayList<>(target.staging().describe(batch.selectAll()));
        List<Column> removed = new ArrayList<>();
        var fit = new TypeChoice(target, batch.sql(), policy);
        for (Column column : stored) {
            Optional<Column> incoming = Column.find(added, column.name())
                    .filter(match ->
                            Column.find(stored, match.name()).orElseThrow().equals(column));
            incoming.ifPresentOrElse(added::remove, () -> removed.add(column));
            if (incoming.isPresent() || policy != OnSchemaChange.SYNC_ALL_COLUMNS) {
                keep(
                        column,
                        incoming,
                        incoming.map(match -> fit.choose(column, match)).orElse(column.type()));
            } else {
                rewrites = true;
                changes.add("dropped " + column.name());
            }
        }
        this.removed = removed;
        var advice = new RenameAdvice(target, removed, added);
        advice.refuseHalfDone();
        this.warnings = advice.warnings();
        if (policy == OnSchemaChange.FAIL && added.size() + removed.size() > 0) {
            throw target.refusal(
                    "on_schema_change",
                    "the query's columns differ from the table's (new: %s; missing: %s); nothing was written"
                            .formatted(Column.names(added), Column.names(removed)),
                    advice.suggestion().map(first -> first + "; otherwise ").orElse("")
                            + "set on_schema_change to append_new_columns, sync_all_columns or ignore, or rebuild with -DfullRefresh");
        }
        for (Column column : policy == OnSchemaChange.IGNORE ? List.<Column>of() : added) {
            slots.add(new Slot(column, Optional.empty(), Optional.of(column)));
            changes.add("added " + column.name());
        }
    }

    private void keep(Column stored, Optional<Column> incoming, SqlType type) {
        // An engine may keep several types as one.
        boolean retyped = !type.equals(stored.type())
                && !target.dialect().parseType(target.dialect().type(type)).equals(stored.type());
        slots.add(new Slot(retyped ? new Column(stored.name(), type) : stored, Optional.of(stored), incoming));
        if (retyped) {
            rewrites = true;
            changes.add("widened " + stored.name() + " to " + type.standardName());
        }
    }

    public List<Column> columns() {
        return slots.stream().map(Slot::column).toList();
    }

    /** Returns the columns that the batch gives values for. */
    public List<Column> written() {
        return slots.stream()
                .filter(slot -> slot.incoming().isPresent())
                .map(Slot::column)
                .toList();
    }

    public List<Column> added() {
        return slots.stream()
                .filter(slot -> slot.stored().isEmpty())
                .map(Slot::column)
                .toList();
    }

    /** Refuses a batch that has gained a column like one that it has just lost. Only a column that {@code wasInUse} can be lost. */
    public void refuseLikelyRename(Predicate<Column> wasInUse) {
        new RenameAdvice(target, removed.stream().filter(wasInUse).toList(), added()).refuseLikely();
    }

    /** Gives a column of the stored rows another value, which makes the publish a rewrite. */
    public void correct(Column column, String expression) {
        corrections.put(column.name(), expression);
        rewrites = true;
    }

    /** Returns the batch as a nested query with all {@link #columns}. */
    public String batchRows() {
        return select(batch.sql(), slot -> value(slot, slot.incoming()));
    }

    /** Returns the table as a nested query with all {@link #columns}. */
    public String storedRows() {
        return select(
                target.sql(), slot -> corrections.getOrDefault(slot.column().name(), value(slot, slot.stored())));
    }

    private String select(String from, Function<Slot, String> value) {
        return slots.stream()
                .map(slot -> value.apply(slot) + " as " + target.dialect().name(slot.column()))
                .collect(joining(", ", "(select ", " from " + from + " as t)"));
    }

    private String value(Slot slot, Optional<Column> source) {
        SqlType type = slot.column().type();
        return source.map(column -> target.dialect().convert(target.dialect().name(column), column.type(), type))
                .orElse(target.dialect().cast("null", type));
    }

    /**
     * Publishes by the writes where the table's columns allow, and otherwise by replacing the table with {@code result},
     * the query for what it should then hold.
     */
    public Plan publish(List<String> writes, String result, long rows, String detail) {
        return publish(writes, result, rows > 0, rows, detail);
    }

    public Plan publish(List<String> writes, String result, boolean anyChange, long rows, String detail) {
        String said = Stream.concat(Stream.of(detail), changes.stream())
                .filter(part -> !part.isEmpty())
                .collect(joining("; "));
        if (rewrites) {
            Plan rewrite = target.replaceWith(rewritten(target, result, changes));
            return new Plan(rewrite.steps(), rewrite.preview(), OptionalLong.of(rows), said, warnings);
        }
        List<Step> steps = new ArrayList<>();
        if (!added().isEmpty()) {
            steps.add(new Step.AddColumns(
                    target.relation(), added(), target.existing().orElseThrow()));
        }
        if (anyChange || target.staging().isDryRun()) {
            writes.forEach(sql -> steps.add(new Step.Write(sql)));
        }
        return Plan.of(steps, SqlText.nested(result), rows).withDetail(said).warning(warnings);
    }

    /** Stages all of a table's rows anew with its constraints, or refuses where something that is tied to them would be lost. */
    public static Staged rewritten(BuildTarget target, String result, List<String> changes) {
        StagingArea staging = target.staging();
        List<Row> tied = target.dialect()
                .tiedToRows(target.relation())
                .map(staging::query)
                .orElse(List.of());
        String inTheWay = tied.stream()
                .filter(row -> row.text(1).isEmpty())
                .map(row -> row.text(0))
                .collect(joining(", "));
        if (!inTheWay.isEmpty()) {
            throw new WarehouseException(
                    "all rows of " + target.relation() + " would have to be written again"
                            + (changes.isEmpty() ? "" : " (" + String.join(", ", changes) + ")")
                            + ", which cannot be done safely with " + inTheWay + "; nothing was written",
                    "make that change to the table yourself, or take off what is in the way for one run");
        }
        // The table goes on computing these, and would lose their expressions if it were given their values.
        List<String> generated =
                target.dialect().generatedColumns(target.relation()).map(staging::query).orElse(List.of()).stream()
                        .map(row -> row.text(0))
                        .toList();
        List<Column> given = (generated.isEmpty() ? List.<Column>of() : staging.describe(result))
                .stream().filter(column -> !generated.contains(column.name())).toList();
        Staged rows = staging.stageReplacement(
                generated.isEmpty()
                        ? result
                        : "select " + target.dialect().names("", given) + " from " + SqlText.nested(result) + " as r");
        if (!staging.isDryRun()) {
            staging.apply(
                    Plan.withoutPreview(Step.writes(tied.stream()
                            .map(row -> "alter table " + rows.sql() + " " + row.text(1))
                            .toList())),
                    rows.table());
        }
        return rows;
    }
}
