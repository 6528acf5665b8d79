package dev.sqlwarehouse.engine.trino;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.ConnectionSettings;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Retries;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.TableWriter;
import dev.sqlwarehouse.engine.catalog.Catalog;
import dev.sqlwarehouse.engine.catalog.ExistingRelation;
import dev.sqlwarehouse.engine.catalog.RelationKind;
import dev.sqlwarehouse.engine.dialect.ViewSecurity;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.RowSource;
import dev.sqlwarehouse.sql.SqlText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies steps on Trino, where each statement commits by itself. */
final class TrinoWriter extends TableWriter {
    private final TrinoLoader loader;

    private final ConnectionSettings settings;

    TrinoWriter(Session session, ConnectionSettings settings) {
        super(session);
        this.settings = settings;
        this.loader = new TrinoLoader(session, settings);
    }

    /** Once a step has taken effect the plan must not be made anew, so a later step that clashes is tried again by itself. */
    @Override
    public long publish(List<Step> planned) {
        List<Step> steps = withPositionsTogether(planned);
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

    /** Positions that follow each other take one statement. */
    private static List<Step> withPositionsTogether(List<Step> steps) {
        List<Step> together = new ArrayList<>();
        List<List<@Nullable String>> rows = new ArrayList<>();
        for (Step step : steps) {
            if (!(step instanceof Step.SavePosition position)) {
                together.add(step);
                rows = new ArrayList<>();
            } else if (!position.deferred()) {
                if (rows.isEmpty()) {
                    together.add(new Step.Append(position.table(), Step.SavePosition.COLUMNS, rows));
                }
                rows.add(Arrays.asList(String.valueOf(position.number()), position.reader(), position.content()));
            }
        }
        return together;
    }

    @Override
    public void compact(Relation table) {
        session.execute("alter table " + dialect.name(table) + " execute optimize");
    }

    /** Seven days are the least that Trino lets snapshots be kept by default. */
    @Override
    public void expireSnapshots(Relation table) {
        session.execute(
                "alter table " + dialect.name(table) + " execute expire_snapshots(retention_threshold => '7d')");
    }

    @Override
    public void requireViews(Relation scratch) {
        try {
            session.execute("create view " + dialect.name(scratch) + " as select 1 as n");
        } catch (DatabaseException failure) {
            failure.rethrowUnlessRejected();
            throw new WarehouseException(
                    "the catalog " + dialect.database() + " takes no view, so nothing was built: "
                            + failure.getMessage(),
                    "make the project's views ephemeral models or tables, or use a catalog that has views");
        }
        discard(scratch, RelationKind.VIEW);
    }

    @Override
    protected long replace(Step.Replace step) {
        Optional<StaleViews> stale =
                step.existing().flatMap(existing -> StaleViews.of(session, existing, step.query()));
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
        // Staged rows are copied and not renamed, since some catalogs cannot rename a table in one step.
        String fenced = "select * from " + SqlText.nested(step.query()) + " as q where " + Lease.FENCE;
        return session.execute(
                "create or replace " + ((TrinoDialect) dialect).tableAs(step.target(), fenced, step.options()));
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

    @Override
    public void load(Relation table, List<Column> columns, RowSource rows) {
        if (settings.staging().isEmpty() || !table.name().startsWith(Catalog.SCRATCH_PREFIX)) {
            loader.insert(table, columns, rows);
            return;
        }
        Relation texts = table.sibling(table.name() + "_text");
        try {
            loader.throughFile(
                            settings.staging().get(), texts, columns, rows, few -> loader.insert(table, columns, few))
                    .ifPresent(query -> session.execute(dialect.insert(table, columns, query)));
        } finally {
            discard(texts, RelationKind.TABLE);
        }
    }

    @Override
    public String stage(Relation scratch, List<Column> columns, RowSource rows) {
        Consumer<RowSource> inStatements = some -> {
            session.execute(dialect.createTemporary(scratch, dialect.noRows(columns)));
            loader.insert(scratch, columns, some);
        };
        if (settings.staging().isEmpty()) {
            inStatements.accept(rows);
        }
        return settings.staging()
                .flatMap(location -> loader.throughFile(location, scratch, columns, rows, inStatements))
                .orElse(dialect.name(scratch));
    }
}
