package dev.sqlwarehouse.ingest.database;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.catalog.UsersTypes;
import dev.sqlwarehouse.project.pipe.DatabaseInput;
import dev.sqlwarehouse.sql.CommonType;
import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.sql.SqlType;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** Reads PostgreSQL through COPY, in one read-only transaction. */
final class PostgresReader implements RemoteReader {
    /** This is the table {@code ?} with all its partitions or children. */
    static final String FAMILY =
            "recursive family(oid) as (select ?::regclass::oid union select inhrelid from family join pg_inherits on inhparent = family.oid)";

    private final RemoteConnection connection;
    private final DatabaseInput input;
    private String table = "";

    PostgresReader(RemoteConnection connection, DatabaseInput input) {
        this.connection = connection;
        this.input = input;
    }

    /** Returns the table's name as SQL. It is known once a snapshot has begun. */
    String table() {
        return table;
    }

    void end() {
        connection.run("end the snapshot", "", open -> {
            if (!open.getAutoCommit()) {
                open.rollback();
                open.setAutoCommit(true);
            }
            return open;
        });
    }

    @Override
    public RemoteTable begin() {
        end();
        // Without row security a policy that hides rows is an error, where it would make the copy lose them.
        connection.execute("""
                set time zone 'UTC'; set intervalstyle = 'postgres'; set extra_float_digits = 3; set bytea_output = 'hex'; set row_security = off;
                set standard_conforming_strings = on; set jit = off; set lock_timeout =\s""" + connection.lockTimeout().toMillis(), "");
        String exact = input.table().stream().map(PostgresReader::quoted).collect(joining("."));
        Row found = connection
                .query(
                        """
                select format('%I.%I', nspname, relname), relkind in ('r', 'p', 'v') and has_table_privilege(c.oid, 'select')
                from pg_class c join pg_namespace n on n.oid = relnamespace where c.oid = coalesce(to_regclass(?), to_regclass(lower(?)))""",
                        "there, run: grant usage on schema " + input.table().get(0) + " to "
                                + quoted(connection.user()),
                        exact,
                        exact)
                .stream()
                .findFirst()
                .orElseThrow(() -> new WarehouseException(
                        input.locationOf("table"),
                        input.login() + " has no table " + input.tableName(),
                        "check its name and its schema"));
        table = found.text(0);
        connection.run("begin a snapshot", "", open -> {
            open.setAutoCommit(false);
            return open;
        });
        // A TRUNCATE that commits after the snapshot is taken would leave it seeing no rows. Any reader takes this
        // lock.
        connection.execute(
                "set transaction isolation level repeatable read, read only"
                        + (isTrue(found, 1) ? "; lock table " + table + " in access share mode" : ""),
                grant());
        List<Row> keys = connection.query("""
                select indisprimary, indisvalid and (relkind = 'p' or not relhassubclass), string_agg(attname, chr(31) order by place)
                from pg_index join pg_class c on c.oid = indrelid, unnest(indkey) with ordinality as k(number, place)
                left join pg_attribute on attnum = number and attrelid = ?::regclass
                where indrelid = ?::regclass and indisunique and indpred is null and place <= indnkeyatts
                group by indexrelid, 1, 2 having bool_and(coalesce(attnotnull, false))""", grant(), table, table);
        return new RemoteTable(
                columns(),
                keys.stream()
                        .filter(row -> isTrue(row, 0))
                        .findFirst()
                        .map(row -> names(row.text(2)))
                        .orElse(List.of()),
                keys.stream()
                        .filter(row -> isTrue(row, 1))
                        .map(row -> Set.copyOf(names(row.text(2))))
                        .collect(toSet()),
                generation());
    }

    static List<String> names(String joined) {
        return List.of(joined.split("\u001f", -1));
    }

    static boolean isTrue(Row row, int index) {
        return row.text(index).equals("t");
    }

    /** A domain counts as the type beneath it. The values of some built-in types mean something only in their own database. */
    private List<RemoteColumn> columns() {
        return connection.query("""
                with recursive typed(number, type, modifier) as (
                    select attnum, atttypid, atttypmod from pg_attribute where attrelid = ?::regclass and attnum > 0 and not attisdropped
                    union all select number, typbasetype, typtypmod from typed join pg_type y on y.oid = type where typtype = 'd')
                select attname, format_type(atttypid, atttypmod), format_type(type, modifier), y.typcategory = 'A',
                    y.oid < 10000 and y.typtype <> 'c' and y.typname !~ '^_?(reg|pg_|aclitem|money)'
                from typed join pg_type y on y.oid = type and typtype <> 'd' join pg_attribute on attrelid = ?::regclass and attnum = number
                order by number""", grant(), table, table).stream()
                .map(PostgresReader::columnOf)
                .toList();
    }

    private static RemoteColumn columnOf(Row row) {
        SqlType own = isTrue(row, 4)
                ? SqlType.parse(row.text(2))
                : isTrue(row, 3) ? new SqlType.Other("text[]") : SqlType.TEXT;
        SqlType common = own;
        if (own.standardName().matches("numeric\\(\\d+,-\\d+\\)")
                || (own instanceof SqlType.Decimal decimal && decimal.scale() > decimal.precision())) {
            common = SqlType.parse("decimal");
        } else if (own instanceof SqlType.Other) {
            common = CommonType.of(own).map(CommonType::type).orElse(SqlType.TEXT);
        }
        return new RemoteColumn(row.text(0), row.text(0), row.text(1), Optional.of(common), Optional.of(own));
    }

    /** A table gets a new file from TRUNCATE and from any rewrite, and a renamed label or column changes the values of all its rows. */
    private String generation() {
        return connection
                .query("with " + FAMILY + """
                select (select string_agg(concat_ws(' ', oid, relfilenode, i.xmin), ',' order by oid, inhparent) from family join pg_class using (oid) left join pg_inherits i on inhrelid = oid),
                    (select string_agg(concat_ws(' ', attnum, attname, atttypid, atttypmod, pg_get_expr(adbin, adrelid)), ',' order by attnum)
                        from pg_attribute a left join pg_attrdef on adrelid = attrelid and adnum = attnum and to_jsonb(a) ->> 'attgenerated' = 'v'
                        where attrelid = ?::regclass and attnum > 0 and not attisdropped),
                    (with %s
                    select string_agg(concat_ws(' ', type, enumlabel, attnum, attisdropped), ',' order by type, e.oid, attnum)
                    from used join pg_type y on y.oid = type left join pg_enum e on enumtypid = type left join pg_attribute on attrelid = typrelid)""".formatted(UsersTypes.in("?::regclass")), grant(), table, table, table)
                .get(0)
                .cells()
                .stream()
                .map(String::valueOf)
                .collect(joining(";"));
    }

    @Override
    public void read(List<RemoteColumn> columns, Optional<Since> since, Consumer<List<@Nullable String>> row) {
        String query = select(columns)
                + since.map(bound -> " where %1$s >= %2$s or %1$s is null"
                                .formatted(
                                        quoted(bound.column().name()),
                                        SqlText.literal(bound.least().toString())))
                        .orElse("");
        copy(query, query, columns, row);
    }

    /** Reads the rows that have these keys, each by a look-up of its own, so that the table is never scanned. */
    void readKeys(
            List<RemoteColumn> columns,
            List<RemoteColumn> key,
            Collection<List<String>> values,
            Consumer<List<@Nullable String>> row) {
        String condition = IntStream.range(0, key.size())
                .mapToObj(index -> "t.%s = cast(__keys.column%s as %s)"
                        .formatted(
                                quoted(key.get(index).name()),
                                index + 1,
                                key.get(index).typeName()))
                .collect(joining(" and "));
        String keys = values.stream()
                .map(one -> one.stream().map(SqlText::literal).collect(joining(", ", "(", ")")))
                .collect(joining(", "));
        copy(
                "look up " + Spelling.count(values.size(), "key"),
                "select t.* from (values %s) as __keys, lateral (%s where %s offset 0) as t"
                        .formatted(keys, select(columns), condition),
                columns,
                row);
    }

    private String select(List<RemoteColumn> columns) {
        return columns.stream()
                .map(column -> "t." + quoted(column.name()))
                .collect(joining(", ", "select ", " from " + table + " as t"));
    }

    private void copy(String what, String query, List<RemoteColumn> columns, Consumer<List<@Nullable String>> row) {
        int[] binary = IntStream.range(0, columns.size())
                .filter(index -> isBinary(columns.get(index)))
                .toArray();
        List<@Nullable String> cells = Arrays.asList(new String[columns.size()]);
        connection.run(what, grant(), open -> {
            CopyOut lines = open.unwrap(PGConnection.class).getCopyAPI().copyOut("copy (" + query + ") to stdout");
            for (byte[] line; (line = lines.readFromCopy()) != null; ) {
                CopyText.split(line, cells);
                for (int index : binary) {
                    String bytes = cells.get(index);
                    cells.set(index, bytes == null ? null : hexOf(bytes));
                }
                row.accept(cells);
            }
            return lines;
        });
    }

    static boolean isBinary(RemoteColumn column) {
        return column.type().filter(CommonType.BINARY::is).isPresent();
    }

    static String hexOf(String bytea) {
        return bytea.substring("\\x".length());
    }

    static String quoted(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    private String grant() {
        return "there, run: grant select on %s to %s; under row security, also: alter role %2$s bypassrls"
                .formatted(table, quoted(connection.user()));
    }
}
