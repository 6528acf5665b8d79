package dev.sqlwarehouse.materialize.plan;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.StandIns;
import dev.sqlwarehouse.engine.catalog.TableVersion;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.engine.dialect.TableOptions;
import dev.sqlwarehouse.manifest.config.Storage;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.RowSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Simulates a warehouse with empty stand-ins. Queries against it are bound and typed by the engine, read no rows and write
 * nothing, so planners can run for {@code check} and {@code dryRun}.
 */
public final class DryRun {
    private final Map<Relation, String> standIns = new ConcurrentHashMap<>();
    private final ScratchNames names;

    public DryRun(ScratchNames names) {
        this.names = names;
    }

    /** From now on the relation reads as having these columns. */
    public void define(Dialect dialect, Relation relation, List<Column> columns) {
        standIns.put(relation, "(" + dialect.noRows(columns) + ")");
    }

    /** Returns a staging area for a node that reads {@code inputs}. It lists the statements that a real run would use to stage rows. */
    public Staging staging(Session session, Storage target, List<Relation> inputs) {
        var staging = new Staging(session, target);
        for (Relation input : inputs) {
            if (!standIns.containsKey(input)) {
                define(
                        session.dialect(),
                        input,
                        session.describe("select * from " + session.dialect().name(input)));
            }
            staging.visible.put(input, requireNonNull(standIns.get(input)));
        }
        return staging;
    }

    public final class Staging implements StagingArea {
        private final Session session;
        private final Storage target;
        private final StandIns visible;
        private final List<String> statements = new ArrayList<>();

        private Staging(Session session, Storage target) {
            this.session = session;
            this.visible = new StandIns(session.dialect());
            this.target = target;
        }

        public List<String> statements() {
            return statements;
        }

        @Override
        public void bindWithoutListing(Runnable work) {
            int listed = statements.size();
            try {
                work.run();
            } finally {
                statements.subList(listed, statements.size()).clear();
            }
        }

        /** A dry run does not count rows, and takes them to be as the last run left them. */
        @Override
        public boolean hasRows(Relation table, long rows) {
            return true;
        }

        /** A table that is yet to be built has none. */
        @Override
        public TableVersion versionOf(Relation table) {
            return dialect().keepsIcebergTables()
                            || session.bindFailure("select * from " + dialect().name(table))
                                    .isPresent()
                    ? TableVersion.UNKNOWN
                    : new TableVersion("", session.catalog().versionOf(table).shape(), Optional.empty());
        }

        @Override
        public void assume(Relation relation, List<Column> columns) {
            visible.put(relation, "(" + dialect().noRows(columns) + ")");
        }

        @Override
        public Dialect dialect() {
            return session.dialect();
        }

        @Override
        public List<Column> describe(String query) {
            // Over no rows a pivot has no columns, so it reads the real tables if they can serve.
            return dialect().columnsDependOnRows(query)
                            && session.bindFailure(query).isEmpty()
                    ? session.describe(query)
                    : visible.reading(query, session::describe);
        }

        @Override
        public List<Row> query(String sql) {
            return visible.reading(sql, session::query);
        }

        @Override
        public Staged stage(String query) {
            Relation table = dialect().temporary(spareName());
            return staged(table, query, dialect().createTemporary(table, query));
        }

        @Override
        public Staged stageReplacement(String query) {
            Relation table = spareName();
            return staged(table, query, dialect().createTable(table, query, target.options()));
        }

        @Override
        public Staged stageReplacement(List<Column> columns, RowSource rows, long rowCount) {
            Staged empty = stageReplacement(dialect().noRows(columns));
            statements.add("-- load " + Spelling.count(rowCount, "row") + " into " + empty.sql());
            return empty;
        }

        private Staged staged(Relation table, String query, String statement) {
            assume(table, describe(query));
            statements.add(statement);
            return new Staged(table, dialect().name(table), 0);
        }

        @Override
        public boolean holdsRows(Relation table) {
            String query = "select 1 from " + dialect().name(table) + " limit 1";
            // A table that a rename is yet to give this name is not there.
            return session.bindFailure(query).isEmpty() && !session.query(query).isEmpty();
        }

        @Override
        public boolean isDryRun() {
            return true;
        }

        @Override
        public Staged stageBeside(Relation own, String query) {
            Relation table = names.beside(own);
            return staged(table, query, dialect().createTable(table, query, TableOptions.NONE));
        }

        @Override
        public void explain(String note) {
            statements.add("-- " + note.replaceAll("\\R", " "));
        }

        @Override
        public <T> T atOneInstant(List<Relation> inputs, Supplier<T> work) {
            return work.get();
        }

        @Override
        public Relation spareName() {
            return names.beside(target.relation());
        }

        @Override
        public void close() {}
    }
}
