package dev.sqlwarehouse.engine.postgres;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.engine.BulkLoader;
import dev.sqlwarehouse.engine.Catalog;
import dev.sqlwarehouse.engine.ConnectionSettings;
import dev.sqlwarehouse.engine.CsvOut;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.RelationKind;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.engine.dialect.TableVersion;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.RowSource;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.sql.SqlType;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

final class PostgresSession extends Session {
    private static final int SMALL_TABLE = 100_000;

    private final ConnectionSettings settings;

    private final PostgresTypes types = new PostgresTypes();

    PostgresSession(Connection connection, Dialect dialect, ConnectionSettings settings) {
        super(connection, dialect, settings);
        this.settings = settings;
    }

    Session configured() {
        execute("set time zone " + SqlText.literal(settings.zone().getId())
                + "; set standard_conforming_strings = on; set default_transaction_isolation = 'read committed'"
                + (settings.readOnly() ? "; set default_transaction_read_only = on" : ""));
        // Ends the statements of a client that was killed. A server on Windows cannot do that, and refuses the setting.
        execute(
                "do $$ begin set client_connection_check_interval = '1s'; exception when invalid_parameter_value then null; end $$");
        return this;
    }

    @Override
    public String version() {
        return query("show server_version").get(0).text(0);
    }

    @Override
    public Catalog.Listing list(Set<String> schemas) {
        var listing = Catalog.Listing.empty();
        for (Row row : lookUp("""
                select n.nspname::text, c.relname::text, c.relkind::text, t.relname::text,
                    case when c.relrowsecurity then row_security_active(c.oid) and not coalesce((
                        select bool_or(p.polpermissive and p.polcmd = '*' and pg_get_expr(p.polqual, c.oid) = 'true') and bool_and(p.polpermissive)
                        from pg_policy p
                        where p.polrelid = c.oid and exists (
                            select 1 from unnest(p.polroles) as r where case when r = 0 then true else pg_has_role(r, 'usage') end)), false) end
                from pg_namespace n left join pg_class c on c.relnamespace = n.oid and c.relkind in ('r', 'p', 'v', 'm', 'f', 'i')
                  left join pg_index x on x.indexrelid = c.oid left join pg_class t on t.oid = x.indrelid
                where n.nspname::text = any(string_to_array(?, chr(31)))""", String.join("\u001f", schemas))) {
            listing.schemas().add(row.text(0));
            if (row.cells().get(3) != null) {
                listing.indexes().add(new Catalog.Index(new Relation(row.text(0), row.text(3)), row.text(1), ""));
            } else if (row.cells().get(1) != null) {
                listing.relations().put(new Relation(row.text(0), row.text(1)), kindOf(row.text(2)));
            }
            if (row.text(4).equals("true")) {
                listing.partlyHidden().add(new Relation(row.text(0), row.text(1)));
            }
        }
        return listing;
    }

    static RelationKind kindOf(String relkind) {
        return switch (relkind) {
            case "r", "p" -> RelationKind.TABLE;
            case "v" -> RelationKind.VIEW;
            default -> RelationKind.OTHER;
        };
    }

    /** Without statistics, the next query over a new table is planned blind. */
    @Override
    public long fill(Relation table, String statement) {
        long rows = execute(statement);
        // The usual sample of 30,000 rows would take longer than the one query that reads a small temporary table.
        execute(
                table.equals(dialect().temporary(table)) && rows < SMALL_TABLE
                        ? "set default_statistics_target = 5; analyze "
                                + dialect().name(table) + "; reset default_statistics_target"
                        : "analyze " + dialect().name(table));
        return rows;
    }

    @Override
    protected long replace(Step.Replace step) {
        if (new Swap(this, settings, step).run()) {
            noteLeftover();
        }
        return -1;
    }

    /** A TRUNCATE that commits after the snapshot is taken would leave it seeing no rows, so the locks come first. */
    @Override
    public <T> T atOneInstant(List<Relation> inputs, Supplier<T> work) {
        if (isInTransaction()) {
            return work.get();
        }
        String lockable = lookUp("""
                select name from unnest(string_to_array(?, chr(31))) as name join pg_class c on c.oid = to_regclass(name)
                where c.relkind in ('r', 'p', 'v') and has_table_privilege(c.oid, 'select')""", inputs.stream().map(dialect()::name).collect(joining("\u001f"))).stream()
                .map(row -> row.text(0))
                .collect(joining(", "));
        return atomically(() -> {
            execute("set transaction isolation level repeatable read"
                    + (lockable.isEmpty() ? "" : "; lock table " + lockable + " in access share mode"));
            return work.get();
        });
    }

    @Override
    protected void refusingWrites(Runnable work) {
        atomically(() -> {
            execute("savepoint reading; set local transaction_read_only = on");
            try {
                work.run();
            } finally {
                if (!isLost()) {
                    execute("rollback to savepoint reading; release savepoint reading");
                }
            }
            return work;
        });
    }

    /** Each write leaves its transaction's id in rows at new places, unless they lie elsewhere or a policy picks among them. A value of a composite type, or an object's name, can change without a write. */
    @Override
    public TableVersion versionOf(Relation table) {
        Row row = lookUp("""
                select coalesce(pg_relation_filenode(oid)::text, ''),
                    case when relrowsecurity or not has_table_privilege(oid, 'select') or exists (
                            select 1 from pg_attribute a join pg_type y on y.oid = a.atttypid
                            join pg_type part on part.oid in (y.oid, y.typelem, y.typbasetype)
                            where a.attrelid = c.oid and a.attnum > 0 and (part.typtype = 'c' or part.typname like 'reg%')) then ''
                        when relkind = 'r' and not relhassubclass then 'hashtext(xmin::text) # hashtid(ctid)'
                        when relkind = 'p' and not exists (select 1 from pg_partition_tree(c.oid) join pg_class p on p.oid = relid where p.relkind = 'f')
                            then 'hashtext(xmin::text) # hashtid(ctid) # hashoid(tableoid)'
                        else '' end,
                    (select string_agg(concat_ws(' ', attnum, attcollation, (
                        select string_agg(enumlabel, ',' order by enumsortorder) from pg_enum where enumtypid in (y.oid, y.typelem, y.typbasetype)), (
                        select pg_get_expr(adbin, adrelid) from pg_attrdef where adrelid = attrelid and adnum = attnum and attgenerated = 'v'), (
                        select string_agg(part.attname, ',' order by part.attnum) from pg_type whole join pg_attribute part on part.attrelid = whole.typrelid
                        where whole.oid in (y.oid, y.typelem, y.typbasetype) and part.attnum > 0)), ';' order by attnum)
                    from pg_attribute join pg_type y on y.oid = atttypid where attrelid = c.oid and attnum > 0 and not attisdropped)
                from pg_class c where oid = ?::regclass""", dialect().name(table)).get(0);
        return new TableVersion(
                Optional.empty(),
                row.text(0),
                row.text(2),
                Optional.of(row.text(1)).filter(hash -> !hash.isEmpty()));
    }

    /** The server's counters lag by some seconds and miss a TRUNCATE, so they serve only for a table that is costly to count. */
    @Override
    public OptionalLong recordedRows(Relation table) {
        return lookUp((row, context) -> row.getLong(1), """
                        select pg_stat_get_tuples_inserted(oid) - pg_stat_get_tuples_deleted(oid) from pg_class
                        where oid = ?::regclass and relkind = 'r' and not relhassubclass and reltuples >= ? and pg_relation_size(oid) > 0""", dialect().name(table), SMALL_TABLE).stream()
                .mapToLong(Long::longValue)
                .findFirst();
    }

    /** At the default price of a random read, a spinning disk's, a few thousand keys seem worth a scan, and compiling. */
    @Override
    public <T> T preferringIndexes(Supplier<T> work) {
        execute("set local random_page_cost = 1.1; set local jit = off");
        T result = work.get();
        execute("set local random_page_cost to default; set local jit to default");
        return result;
    }

    @Override
    public <T> T hashingJoins(Supplier<T> work) {
        // A join that cannot be hashed is then priced so high that it would also be compiled.
        execute("set enable_nestloop = off; set jit = off");
        String reset = "reset enable_nestloop; reset jit";
        try {
            T result = work.get();
            execute(reset);
            return result;
        } catch (RuntimeException failure) {
            // A rollback undoes the settings, and a session that was cancelled or lost is not used again.
            if (!isInTransaction() && !isLost()) {
                execute(reset);
            }
            throw failure;
        }
    }

    /** By autovacuum's own rule, with this session's changes that the server has not counted yet. */
    @Override
    public void refreshStatistics(Relation table) {
        String name = dialect().name(table);
        if (!lookUp("""
            select 1 from pg_class c where c.oid = to_regclass(?) and (c.relkind = 'p' or 50 + 0.1 * greatest(c.reltuples, 0) <
                pg_stat_get_mod_since_analyze(c.oid) + pg_stat_get_xact_tuples_inserted(c.oid)
                + pg_stat_get_xact_tuples_updated(c.oid) + pg_stat_get_xact_tuples_deleted(c.oid))""", name).isEmpty()) {
            execute("analyze " + name);
        }
    }

    @Override
    public Set<String> attachments(Relation relation) {
        return new Attachments(this, relation).dropStatements().keySet();
    }

    @Override
    protected void grant(Relation relation, Map<String, List<String>> rolesByPrivilege) {
        rolesByPrivilege.forEach((privilege, roles) -> {
            Set<String> holders = lookUp("""
                            select coalesce(r.rolname::text, 'public') from pg_class c cross join aclexplode(c.relacl) g
                              left join pg_roles r on r.oid = g.grantee
                            where c.oid = ?::regclass and g.grantee <> c.relowner and g.privilege_type = upper(?)""", dialect().name(relation), privilege).stream()
                    .map(row -> row.text(0))
                    .collect(toSet());
            String on = privilege + " on " + dialect().name(relation);
            holders.stream()
                    .filter(role -> !roles.contains(role))
                    .forEach(role ->
                            execute("revoke " + on + " from " + dialect().quote(role)));
            roles.stream()
                    .filter(role -> !holders.contains(role))
                    .forEach(role -> execute("grant " + on + " to " + dialect().quote(role)));
        });
    }

    @Override
    public List<String> grantUsage(String schema, Set<String> roles) {
        Supplier<List<String>> shutOut =
                () -> lookUp((row, context) -> row.getString(1), """
                select name from unnest(string_to_array(?, chr(31))) as name
                where case when name = 'public' or exists (select 1 from pg_roles where rolname = name)
                  then not has_schema_privilege(name, ?, 'usage') end""", String.join("\u001f", roles), schema);
        List<String> lacking = shutOut.get();
        lacking.forEach(role -> execute("grant usage on schema " + dialect().quote(schema) + " to "
                + dialect().quote(role)));
        return lacking.isEmpty() ? lacking : shutOut.get();
    }

    @Override
    protected void constrain(Step.Constrain step) {
        var table = new Attachments(this, step.table());
        Map<String, String> missing = new TreeMap<>(step.clauses());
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
                    this,
                    settings,
                    step.table(),
                    () -> execute(
                            "alter table " + dialect().name(step.table()) + " " + String.join(", ", missing.values())));
        }
    }

    private static String plain(String sql) {
        return sql.replace("\"", "").toLowerCase(Locale.ROOT);
    }

    @Override
    protected void dropAttachments(Step.DropAttachments step) {
        ExclusiveLock.run(
                this, settings, step.table(), () -> new Attachments(this, step.table()).drop(step.attachments()));
    }

    @Override
    protected void dropIndex(Relation index) {
        ExclusiveLock.run(this, settings, index, () -> super.dropIndex(index));
    }

    /** Views follow by themselves. */
    @Override
    protected void rename(Step.Rename step) {
        ExclusiveLock.run(
                this,
                settings,
                step.existing().relation(),
                () -> step.outline(dialect()).forEach(this::execute));
    }

    @Override
    protected void addColumns(Step.AddColumns step) {
        ExclusiveLock.run(this, settings, step.table(), () -> super.addColumns(step));
    }

    @Override
    public void load(Relation table, List<Column> columns, RowSource rows) {
        new PostgresBulkLoader(this)
                .copy(
                        table,
                        columns,
                        List.of(),
                        out -> rows.forEach(row -> {
                            row.forEach(out::text);
                            out.endRow();
                        }));
        execute("analyze " + dialect().name(table));
    }

    @Override
    public Optional<BulkLoader> bulkLoader() {
        return Optional.of(new PostgresBulkLoader(this));
    }

    /** Runs a COPY, which reads what {@code writer} gives its sink. */
    void copyIn(String copy, Consumer<CsvOut.Sink> writer) {
        run(copy, statement -> {
            CopyIn stream = statement
                    .getConnection()
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyIn(copy);
            try {
                writer.accept((bytes, length) -> {
                    failIfCancelled();
                    try {
                        stream.writeToCopy(bytes, 0, length);
                    } catch (SQLException failure) {
                        throw translate(failure, "");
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

    @Override
    protected SqlType typeOf(ResultSet results, int index) throws SQLException {
        return types.of(results, index);
    }

    @Override
    protected DatabaseException.Diagnosis diagnose(SQLException failure, String statement) {
        String state = requireNonNullElse(failure.getSQLState(), "");
        DatabaseException.Kind kind = switch (state) {
            case "40001", "40P01", "55P03" -> DatabaseException.Kind.CONFLICT;
            case "57014" -> DatabaseException.Kind.CANCELLED;
            default ->
                state.startsWith("08") || state.startsWith("57P")
                        ? DatabaseException.Kind.CONNECTION_LOST
                        : DatabaseException.Kind.REJECTED;
        };
        ServerErrorMessage server = failure instanceof PSQLException refusal ? refusal.getServerErrorMessage() : null;
        String lost = kind == DatabaseException.Kind.CONNECTION_LOST ? "the connection was lost: " : "";
        if (server == null) {
            return new DatabaseException.Diagnosis(kind, lost + failure.getMessage(), 0);
        }
        String message = Stream.of(server.getMessage(), server.getDetail(), server.getHint())
                .filter(Objects::nonNull)
                .collect(joining("\n"));
        return new DatabaseException.Diagnosis(
                kind,
                lost + message + (state.equals("42501") ? missingPrivilege(statement, message) : ""),
                server.getPosition() > 0 ? SqlScanner.lineAt(statement, server.getPosition() - 1) : 0);
    }

    private static String missingPrivilege(String statement, String message) {
        if (statement.startsWith("create schema")) {
            return "\nThe user may not create the schema " + statement.replaceFirst("^create schema if not exists ", "")
                    + ": grant it CREATE on the database, or create that schema for it";
        }
        if (statement.startsWith("create temporary") && message.contains("temporary")) {
            return "\nGrant the user TEMPORARY on the database";
        }
        return statement.startsWith("create ") && message.contains("for schema")
                ? "\nThe user needs USAGE and CREATE on a schema that it builds in, and USAGE on one that it reads"
                : "";
    }
}
