package dev.sqlwarehouse.engine.trino;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.sqlwarehouse.engine.ConnectionSettings;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Retries;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.TableWriter;
import dev.sqlwarehouse.engine.catalog.ExistingRelation;
import dev.sqlwarehouse.engine.catalog.RelationKind;
import dev.sqlwarehouse.engine.dialect.ViewSecurity;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.RowSource;
import dev.sqlwarehouse.sql.SqlType;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies steps on Trino, where each statement commits by itself. */
final class TrinoWriter extends TableWriter {
    /** This is under the 1,000,000 characters that a statement may have by default. */
    private static final int BATCH_CHARACTERS = 800_000;

    private final ConnectionSettings settings;

    TrinoWriter(Session session, ConnectionSettings settings) {
        super(session);
        this.settings = settings;
    }

    /** Once a step has taken effect the plan must not be made anew, so a later step that clashes is tried again by itself. */
    @Override
    public long publish(List<Step> steps) {
        long rows = applyAll(steps.subList(0, Math.min(1, steps.size())));
        for (int index = 1; index < steps.size(); index++) {
            List<Step> step = List.of(steps.get(index));
            try {
                rows = Math.max(rows, new Retries("a write", settings.log()).of(() -> applyAll(step)));
            } catch (DatabaseException failure) {
                throw failure.beyondRetry();
            }
        }
        return rows;
    }

    /** Seven days are the least that Trino lets snapshots be kept by default. */
    @Override
    public void compact(Relation table) {
        for (String procedure : List.of("optimize", "expire_snapshots(retention_threshold => '7d')")) {
            session.execute("alter table " + dialect.name(table) + " execute " + procedure);
        }
    }

    @Override
    protected long replace(Step.Replace step) {
        Optional<StaleViews> stale = step.existing()
                .flatMap(existing -> StaleViews.of(session, existing, () -> session.describe(step.query())));
        long rows = put(step);
        stale.ifPresent(StaleViews::redefine);
        return rows;
    }

    private long put(Step.Replace step) {
        String name = dialect.name(step.target());
        Optional<RelationKind> otherKind =
                step.existing().map(ExistingRelation::kind).filter(kind -> kind != step.kind());
        if (otherKind.isPresent()) {
            session.describe(step.query());
            session.execute("drop " + otherKind.get() + " " + name);
        }
        if (step.kind() == RelationKind.VIEW) {
            ViewSecurity security = step.options()
                    .viewSecurity()
                    .or(() -> step.existing()
                            .filter(existing -> existing.kind() == RelationKind.VIEW)
                            .map(existing ->
                                    StoredView.read(session, step.target()).security()))
                    .orElse(ViewSecurity.DEFINER);
            return session.execute(
                    "create or replace view " + name + " security " + security.name() + " as\n" + step.query() + "\n");
        }
        if (step.staged().isPresent() && (step.existing().isEmpty() || otherKind.isPresent())) {
            session.execute("alter table " + dialect.name(step.staged().get()) + " rename to " + name);
            return -1;
        }
        return session.execute(
                "create or replace " + ((TrinoDialect) dialect).tableAs(step.target(), step.query(), step.options()));
    }

    @Override
    protected void rename(Step.Rename step) {
        Relation from = step.existing().relation();
        if (step.moves()) {
            StaleViews.refuseReadersOf(session, step.existing(), step.to());
        }
        Optional<StaleViews> stale = step.moves()
                ? Optional.empty()
                : StaleViews.of(
                        session,
                        step.existing(),
                        () -> step.applyTo(session.describe("select * from " + dialect.name(from))));
        step.outline(dialect).forEach(session::execute);
        stale.ifPresent(StaleViews::redefine);
    }

    @Override
    protected void addColumns(Step.AddColumns step) {
        Optional<StaleViews> stale = StaleViews.of(
                session,
                step.existing(),
                () -> Stream.concat(
                                session.describe("select * from " + dialect.name(step.table())).stream(),
                                step.columns().stream())
                        .toList());
        super.addColumns(step);
        stale.ifPresent(StaleViews::redefine);
    }

    /** Rows travel as one JSON text a statement, which Trino reads many times faster than VALUES. */
    @Override
    public void load(Relation table, List<Column> columns, RowSource rows) {
        String values = IntStream.range(0, columns.size())
                .mapToObj(index -> fromText(
                        "cells[" + (index + 1) + "]", columns.get(index).type()))
                .collect(joining(", "));
        Consumer<String> insert = json -> session.execute(
                "insert into %s (%s) select %s from unnest(cast(json_parse('[%s]') as array(array(varchar)))) as t(cells)"
                        .formatted(dialect.name(table), dialect.names("", columns), values, json));
        var batch = new StringBuilder();
        rows.forEach(row -> {
            String json = row.stream().map(TrinoWriter::json).collect(joining(",", "[", "]"));
            if (!batch.isEmpty() && batch.length() + json.length() > BATCH_CHARACTERS) {
                insert.accept(batch.toString());
                batch.setLength(0);
            }
            batch.append(batch.isEmpty() ? "" : ",").append(json);
        });
        if (!batch.isEmpty()) {
            insert.accept(batch.toString());
        }
    }

    private String fromText(String cell, SqlType type) {
        return type.standardName().equalsIgnoreCase("varbinary")
                ? "if(starts_with(%1$s, '\\x'), from_hex(substr(%1$s, 3)), to_utf8(%1$s))".formatted(cell)
                : dialect.cast(cell, type);
    }

    private static String json(@Nullable String cell) {
        return cell == null
                ? "null"
                : '"' + new String(JsonStringEncoder.getInstance().quoteAsString(cell)).replace("'", "''") + '"';
    }
}
