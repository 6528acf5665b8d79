package dev.sqlwarehouse.engine.postgres;

import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.engine.ConnectionSettings;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.TableWriter;
import dev.sqlwarehouse.engine.catalog.Attachment;
import dev.sqlwarehouse.engine.load.BulkLoader;
import dev.sqlwarehouse.engine.load.CsvOut;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.RowSource;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/** Applies steps on PostgreSQL, where DDL must not hold up readers while it waits for its lock. */
final class PostgresWriter extends TableWriter {
    static final int SMALL_TABLE = 100_000;

    private final ConnectionSettings settings;

    PostgresWriter(Session session, ConnectionSettings settings) {
        super(session);
        this.settings = settings;
    }

    @Override
    public long fill(Relation table, String statement) {
        long rows = session.execute(statement);
        analyze(table, rows);
        return rows;
    }

    /** Without statistics, the next query over a new table is planned blind. */
    @Override
    public void analyze(Relation table, long rows) {
        // The usual sample of 30,000 rows would take longer than the one query that reads a small temporary table.
        session.execute(
                table.equals(dialect.temporary(table)) && rows < SMALL_TABLE
                        ? "set default_statistics_target = 5; analyze " + dialect.name(table)
                                + "; reset default_statistics_target"
                        : "analyze " + dialect.name(table));
    }

    @Override
    protected long replace(Step.Replace step) {
        try {
            if (new Swap(session, settings, step).run()) {
                noteLeftover();
            }
            return -1;
        } catch (Attachments.OutdatedView clash) {
            throw new DatabaseException(
                    new DatabaseException.Diagnosis(
                            DatabaseException.Kind.CONFLICT, String.valueOf(clash.getMessage()), 0),
                    "");
        }
    }

    /** Analyzes a table by autovacuum's own rule, with this session's changes that the server has not counted yet. */
    @Override
    public void refreshStatistics(Relation table) {
        String name = dialect.name(table);
        if (!session.lookUp("""
            select 1 from pg_class c where c.oid = to_regclass(?) and (c.relkind = 'p' or 50 + 0.1 * greatest(c.reltuples, 0) <
                pg_stat_get_mod_since_analyze(c.oid) + pg_stat_get_xact_tuples_inserted(c.oid)
                + pg_stat_get_xact_tuples_updated(c.oid) + pg_stat_get_xact_tuples_deleted(c.oid))""", name).isEmpty()) {
            session.execute("analyze " + name);
        }
    }

    @Override
    protected void grant(Relation relation, Map<String, List<String>> rolesByPrivilege) {
        rolesByPrivilege.forEach((privilege, roles) -> {
            Set<String> holders = session.lookUp("""
                            select coalesce(r.rolname::text, 'public') from pg_class c cross join aclexplode(c.relacl) g
                              left join pg_roles r on r.oid = g.grantee
                            where c.oid = ?::regclass and g.grantee <> c.relowner and g.privilege_type = upper(?)""", dialect.name(relation), privilege).stream()
                    .map(row -> row.text(0))
                    .collect(toSet());
            String on = privilege + " on " + dialect.name(relation);
            holders.stream()
                    .filter(role -> !roles.contains(role))
                    .forEach(role -> session.execute("revoke " + on + " from " + dialect.quote(role)));
            roles.stream()
                    .filter(role -> !holders.contains(role))
                    .forEach(role -> session.execute("grant " + on + " to " + dialect.quote(role)));
        });
    }

    @Override
    public List<String> grantUsage(String schema, Set<String> roles) {
        Supplier<List<String>> shutOut =
                () -> session.lookUp((row, context) -> row.getString(1), """
                select name from unnest(string_to_array(?, chr(31))) as name
                where case when name = 'public' or exists (select 1 from pg_roles where rolname = name)
                  then not has_schema_privilege(name, ?, 'usage') end""", String.join("\u001f", roles), schema);
        List<String> lacking = shutOut.get();
        lacking.forEach(role ->
                session.execute("grant usage on schema " + dialect.quote(schema) + " to " + dialect.quote(role)));
        return lacking.isEmpty() ? lacking : shutOut.get();
    }

    @Override
    protected void constrain(Step.Constrain step) {
        var table = new Attachments(session, step.table());
        Map<Attachment, String> missing = new TreeMap<>(step.clauses());
        missing.keySet().removeAll(table.dropStatements().keySet());
        if (!missing.isEmpty()) {
            // A key may be there under another name, as in a table that dbt built.
            table.indexes().stream()
                    .filter(index -> index.kind() == Attachments.Index.Kind.INDEXED_CONSTRAINT)
                    .forEach(key -> missing.values()
                            .removeIf(clause -> plain(clause)
                                    .replace(") deferrable", ")")
                                    .endsWith(" " + plain(key.definition()).replace(") deferrable", ")"))));
        }
        if (!missing.isEmpty()) {
            ExclusiveLock.run(
                    session,
                    settings,
                    step.table(),
                    () -> session.execute(
                            "alter table " + dialect.name(step.table()) + " " + String.join(", ", missing.values())));
        }
    }

    private static String plain(String sql) {
        return sql.replace("\"", "").toLowerCase(Locale.ROOT);
    }

    @Override
    protected void dropAttachments(Step.DropAttachments step) {
        ExclusiveLock.run(
                session, settings, step.table(), () -> new Attachments(session, step.table()).drop(step.attachments()));
    }

    @Override
    protected void dropIndex(Relation index) {
        ExclusiveLock.run(session, settings, index, () -> super.dropIndex(index));
    }

    /** Views follow by themselves. */
    @Override
    protected void rename(Step.Rename step) {
        ExclusiveLock.run(
                session,
                settings,
                step.existing().relation(),
                () -> step.outline(dialect).forEach(session::execute));
    }

    @Override
    protected void addColumns(Step.AddColumns step) {
        ExclusiveLock.run(session, settings, step.table(), () -> super.addColumns(step));
    }

    @Override
    public void load(Relation table, List<Column> columns, RowSource rows) {
        new PostgresBulkLoader(this, session).copy(table, columns, rows);
        // Another run's transaction may have analyzed one of the plugin's own tables, and holds that lock until it
        // ends.
        session.execute("analyze (skip_locked) " + dialect.name(table));
    }

    @Override
    public Optional<BulkLoader> bulkLoader() {
        return Optional.of(new PostgresBulkLoader(this, session));
    }

    /** Runs a COPY, which reads what {@code writer} gives its sink. */
    void copyIn(String copy, Consumer<CsvOut.Sink> writer) {
        session.run(copy, statement -> {
            CopyIn stream = statement
                    .getConnection()
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyIn(session.labelled(copy));
            try {
                writer.accept((bytes, length) -> {
                    session.failIfCancelled();
                    try {
                        stream.writeToCopy(bytes, 0, length);
                    } catch (SQLException failure) {
                        throw session.translate(failure, "");
                    }
                });
                return stream.endCopy();
            } finally {
                if (stream.isActive()) {
                    stream.cancelCopy();
                }
            }
        });
    }
}
