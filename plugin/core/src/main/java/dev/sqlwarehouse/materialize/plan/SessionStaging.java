package dev.sqlwarehouse.materialize.plan;

import dev.sqlwarehouse.api.Phase;
import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.catalog.IcebergReader;
import dev.sqlwarehouse.engine.catalog.RelationKind;
import dev.sqlwarehouse.engine.catalog.TableVersion;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.engine.dialect.IndexSpec;
import dev.sqlwarehouse.engine.dialect.TableOptions;
import dev.sqlwarehouse.engine.load.BulkLoader;
import dev.sqlwarehouse.manifest.config.Storage;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.RowSource;
import dev.sqlwarehouse.sql.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** Stages rows in a real run. */
public final class SessionStaging implements StagingArea {
    private static final int MANY_ROWS = 5000;

    private final Session session;
    private final Storage target;
    private final ScratchNames names;
    private final Log log;
    private final List<Relation> scratch = new ArrayList<>();

    public SessionStaging(Session session, Storage target, ScratchNames names, Log log) {
        this.session = session;
        this.target = target;
        this.names = names;
        this.log = log;
    }

    @Override
    public Dialect dialect() {
        return session.dialect();
    }

    @Override
    public List<Column> describe(String query) {
        return session.describe(query);
    }

    @Override
    public List<Row> query(String sql) {
        return session.query(sql);
    }

    @Override
    public Staged stage(String query) {
        Relation table = dialect().temporary(spareName());
        return fill(table, dialect().createTemporary(table, query));
    }

    @Override
    public Staged stageBeside(Relation own, String query) {
        Relation table = names.beside(own, target.relation());
        return fill(table, dialect().createTable(table, query, TableOptions.NONE));
    }

    @Override
    public void index(Staged rows, List<Column> columns) {
        dialect()
                .createIndex(
                        rows.table(),
                        spareName().name(),
                        IndexSpec.btree(columns.get(0).name()),
                        columns)
                .ifPresent(session::execute);
    }

    @Override
    public <T> T preferringIndexes(Supplier<T> work) {
        return session.preferringIndexes(work);
    }

    @Override
    public TableVersion versionOf(Relation table) {
        return session.catalog().versionOf(table);
    }

    @Override
    public Optional<IcebergReader> iceberg() {
        return session.catalog().iceberg();
    }

    @Override
    public boolean hasRows(Relation table, long rows) {
        return session.catalog().recordedRows(table).equals(OptionalLong.of(rows))
                || StagingArea.super.hasRows(table, rows);
    }

    @Override
    public Staged stageReplacement(String query) {
        Relation table = spareName();
        return fill(table, dialect().createTable(table, query, target.options()));
    }

    @Override
    public Staged stageReplacement(List<Column> columns, RowSource rows, long rowCount) {
        Staged empty = stageReplacement(dialect().noRows(columns));
        // A lone NULL would be a blank line to a loader, and its refusal of an unchecked value would name its own file.
        boolean inBulk = rowCount >= MANY_ROWS
                && columns.size() > 1
                && columns.stream().noneMatch(column -> column.type() instanceof SqlType.Other);
        Optional<BulkLoader> loader = session.writer().bulkLoader();
        if (inBulk && loader.isPresent()) {
            loader.get().copy(empty.table(), columns, rows);
        } else {
            session.writer().load(empty.table(), columns, rows);
        }
        return new Staged(empty.table(), empty.sql(), rowCount);
    }

    @Override
    public Staged fill(Staged empty, List<Column> columns, RowSource rows) {
        var count = new AtomicLong();
        RowSource counted = sink -> rows.forEach(row -> {
            count.incrementAndGet();
            sink.accept(row);
        });
        session.during(Phase.LOAD, () -> {
            session.writer()
                    .bulkLoader()
                    .ifPresentOrElse(
                            loader -> loader.copy(empty.table(), columns, counted),
                            () -> session.writer().load(empty.table(), columns, counted));
            return empty;
        });
        session.writer().analyze(empty.table(), count.get());
        return new Staged(empty.table(), empty.sql(), count.get());
    }

    @Override
    public <T> T atOneInstant(List<Relation> inputs, Supplier<T> work) {
        return session.atOneInstant(inputs, work);
    }

    @Override
    public <T> T hashingJoins(Supplier<T> work) {
        return session.hashingJoins(work);
    }

    @Override
    public void apply(Plan plan, Relation table) {
        if (!plan.steps().isEmpty()) {
            session.writer().publish(plan.steps());
            session.writer().refreshStatistics(table);
        }
    }

    @Override
    public void discard(Staged rows) {
        session.writer().discard(rows.table(), RelationKind.TABLE);
        scratch.remove(rows.table());
    }

    @Override
    public Relation spareName() {
        return names.beside(target.relation());
    }

    private Staged fill(Relation table, String statement) {
        scratch.add(table);
        return new Staged(table, dialect().name(table), session.writer().fill(table, statement));
    }

    @Override
    public void close() {
        for (Relation table : scratch) {
            try {
                session.writer().discard(table, RelationKind.TABLE);
            } catch (DatabaseException failure) {
                log.debug("The next run will drop " + table + ": " + failure.getMessage());
            }
        }
    }
}
