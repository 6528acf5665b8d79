package dev.sqlwarehouse.engine.dialect;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.engine.catalog.TriggerLog;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.CommonType;
import dev.sqlwarehouse.sql.FileFormat;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.sql.TimeZones;
import dev.sqlwarehouse.sql.Widening;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/** Says how an engine spells what planners mean. The defaults are the SQL that most engines share. */
public interface Dialect {
    /** Says what the engine makes of {@code grants}. */
    enum GrantSupport {
        APPLIED,
        NO_USERS,
        REFUSED
    }

    GrantSupport grantSupport();

    /** Returns the value of {@code target.engine}. */
    String engine();

    /** Returns the helpers for sessions in this time zone. */
    Functions functions(ZoneId zone);

    /** Returns the helpers for SQL on which no time zone bears. */
    default Functions functions() {
        return functions(TimeZones.UTC);
    }

    /** Returns a timestamp with time zone, whose date and time of day are those in {@code zone}, the session's. */
    default String instant(Instant instant, ZoneId zone) {
        return cast(SqlText.literal(SqlText.timestamp(instant) + "+00:00"), SqlType.TIMESTAMP_ZONED);
    }

    default String date(Instant instant, ZoneId zone) {
        return "date '" + LocalDate.ofInstant(instant, zone) + "'";
    }

    /** Returns a date or timestamp as a timestamp without zone. An instant becomes the time in {@code zone}, whatever the session's is. */
    default String localTime(String value, SqlType type, ZoneId zone) {
        return type instanceof SqlType.Timestamp timestamp && timestamp.zoned()
                ? cast("(" + value + " at time zone " + SqlText.literal(zone.getId()) + ")", SqlType.TIMESTAMP)
                : convert(value, type, SqlType.TIMESTAMP);
    }

    /** Returns the instant at which a clock in {@code zone} shows this timestamp. */
    default String zonedTime(String value, ZoneId zone) {
        return "(" + cast(value, SqlType.TIMESTAMP) + " at time zone " + SqlText.literal(zone.getId()) + ")";
    }

    /** Returns a query for one row: the session's time zone, and then its other settings that may decide a query's rows. */
    String sessionSettings();

    /** Returns a query for the time zone that the server gives a client that names none. The result is empty where the client's machine decides. */
    default Optional<String> serverZone() {
        return Optional.empty();
    }

    String type(SqlType type);

    /** Returns the type in which the engine stores such values whole. */
    default SqlType typeFor(CommonType type) {
        return type.type();
    }

    /** Returns whether it has all of PostgreSQL's built-in types, and all their values. */
    default boolean hasPostgresTypes() {
        return false;
    }

    /** Returns whether a date or a timestamp can be 'infinity'. */
    default boolean hasInfiniteTimes() {
        return true;
    }

    /** Reads a type as the engine's catalog spells it. */
    default SqlType parseType(String spelling) {
        return SqlType.parse(spelling);
    }

    /** Returns the relation of files at a location, on an engine that reads them in place. {@code types} are those declared for columns. */
    default Optional<Relation> filesAt(String location, FileFormat format, List<Column> types) {
        return Optional.empty();
    }

    /** Returns a column as JSON, if its values are nested. */
    Optional<String> nestedAsJson(Column column);

    /** Returns the name of the database that the connection opens. */
    String database();

    /** Returns whether a query's columns can depend on the rows that it reads. */
    default boolean columnsDependOnRows(String query) {
        return false;
    }

    /** Returns the most digits of a decimal. */
    int widestDecimal();

    /** Returns the most bytes of a name. */
    int longestName();

    /** Returns whether a table can be replaced straight from a query, while readers go on seeing the old rows. */
    boolean replacesTableFromQuery();

    /** Returns whether several statements can commit together. */
    default boolean hasTransactions() {
        return true;
    }

    /** Returns whether a table that has rows can be given keys and checks, which the engine then enforces. */
    default boolean addsConstraints() {
        return false;
    }

    /** Returns whether a digest of each key's rows takes far less time than sorting them. */
    default boolean hashesQuickly() {
        return true;
    }

    /** Returns whether finding a few keys in a large table takes an index, and not just a scan of one column. */
    default boolean needsIndexForLookUps() {
        return false;
    }

    /** Returns whether values of this type are equal just where they are the same value, so that they can be keys. */
    default boolean comparesExactly(SqlType type) {
        return !(type instanceof SqlType.Other) || type.standardName().matches("(?is)uuid|time|enum\\(.*");
    }

    /** Returns whether {@code *} has the columns of USING before all others, and not in their left places. */
    default boolean putsJoinedColumnsFirst() {
        return true;
    }

    /** Returns whether {@code t.*} includes the columns of USING. */
    default boolean qualifiesJoinedColumns() {
        return true;
    }

    /** Returns whether anything but the runs of this process can write while they work. */
    default boolean hasOtherWriters() {
        return true;
    }

    /**
     * Returns a query for what users have made that a query can call without a schema: a function's name, an operator's signs,
     * a dot and the name of a function that can be written as a column, or two colons and a type that has a cast of theirs.
     */
    default Optional<String> usersFunctions() {
        return Optional.empty();
    }

    /** Returns a query that gives a row if a type is an enum, on an engine where its name does not tell that. */
    default Optional<String> isEnum(SqlType type) {
        return Optional.empty();
    }

    /** Returns the log in which triggers can keep a table's changes, on an engine that has them. */
    default Optional<TriggerLog> triggerLog(Relation table, Relation log) {
        return Optional.empty();
    }

    /** Returns a query for the names of its own scalar functions whose result depends on their arguments alone. */
    default Optional<String> pureFunctions() {
        return Optional.empty();
    }

    /** Returns a query for the schemas and names of what a view reads, on an engine where a view follows a table that is renamed. */
    default Optional<String> tablesUnder(Relation view) {
        return Optional.empty();
    }

    /** Returns a query for one row, which says of each of these text columns whether its collation takes different texts for equal. */
    default Optional<String> looseCollations(String table, List<Column> columns) {
        return Optional.empty();
    }

    /**
     * Returns a query for what writing a table's rows again would lose or set off. Each row has a description, and the clause
     * of ALTER TABLE that gives it to another table, or an empty text if none can.
     */
    default Optional<String> tiedToRows(Relation table) {
        return Optional.empty();
    }

    /** Returns a query for the names of the columns that a table computes by itself. */
    default Optional<String> generatedColumns(Relation table) {
        return Optional.empty();
    }

    /** Returns whether its tables are Iceberg's, whose snapshots tell what changed. */
    default boolean keepsIcebergTables() {
        return false;
    }

    /** Returns an Iceberg table as it was at one of its snapshots. */
    default String atSnapshot(Relation table, String snapshot) {
        return name(table);
    }

    /** Both names are in one schema. */
    default String rename(Relation table, Relation to) {
        return "alter table " + name(table) + " rename to " + quote(to.name());
    }

    boolean hasStructureFor(IndexSpec index);

    /** The result is empty where the engine has no such structure, or makes it with the table. */
    Optional<String> createIndex(Relation table, String name, IndexSpec index, List<Column> columns);

    /** Returns text that is different for any two rows that differ in these columns. */
    String rowText(List<Column> columns);

    /** Returns a column as text that is equal just where its characters are, whatever its type or collation. */
    String comparableText(Column column);

    /** Returns a whole number for a row, whose sum over rows changes, all but certainly, with any of their values. */
    String rowHash(List<Column> columns);

    /** Returns what {@link #rowHash} does, in the cheapest way. The two differ only because stored sums of that one must stay valid. */
    default String valueHash(List<Column> columns) {
        return rowHash(columns);
    }

    /** Returns whether this word without quotes is a value of the session's, even where a column has that name. */
    default boolean isSessionValue(String word) {
        return false;
    }

    /** Returns an aggregate that changes, all but certainly, with any change to the multiset of rows. It is never NULL. */
    String digest(List<Column> columns);

    /** Returns the relation as the catalog lists it, so that two spellings of one name are equal. */
    Relation identity(Relation relation);

    /** Returns where to keep rows that only this session needs. */
    Relation temporary(Relation scratch);

    /** Returns whether a column of this type keeps its values whole. */
    default boolean canStore(SqlType type) {
        return !(type instanceof SqlType.Timestamp timestamp) || timestamp.precision() <= 6;
    }

    default String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    default String name(Relation relation) {
        return relation.parts().stream().map(this::quote).collect(joining("."));
    }

    default String name(Column column) {
        return quote(column.name());
    }

    /** Returns a comma-separated list; {@code qualifier} is a table alias with its dot, or empty. */
    default String names(String qualifier, List<Column> columns) {
        return columns.stream().map(column -> qualifier + name(column)).collect(joining(", "));
    }

    /** Returns the text that {@code TableWriter.load} takes for these bytes, which are given in hexadecimal. */
    default String binaryCell(String hex) {
        return "\\x" + hex;
    }

    default String cast(String expression, SqlType type) {
        return "cast(" + expression + " as " + type(type) + ")";
    }

    /** Returns a cast that goes through text where the types are unrelated, since engines have no cast between some. */
    default String convert(String expression, SqlType from, SqlType to) {
        boolean related = from.getClass() == to.getClass()
                || from instanceof SqlType.Other
                || to instanceof SqlType.Other
                || (Widening.isNumber(from) && Widening.isNumber(to))
                || (Widening.isTemporal(from) && Widening.isTemporal(to));
        return from.equals(to) ? expression : cast(related ? expression : cast(expression, SqlType.TEXT), to);
    }

    default String createTable(Relation table, String query, TableOptions options) {
        return "create table " + name(table) + " as\n" + query + "\n";
    }

    default String createTemporary(Relation table, String query) {
        return "create temporary table " + quote(table.name()) + " as\n" + query + "\n";
    }

    /** Makes one of the plugin's own tables hold the query's rows, whether or not it exists. */
    default List<String> overwrite(Relation table, String query) {
        return List.of("create or replace table " + name(table) + " as\n" + query + "\n");
    }

    /** Returns the rows of a query whose column {@code name} equals a value in a column of the table {@code keys}. */
    default String among(String rows, String name, String keys, Column column) {
        return "select * from (%s) as r where exists (select 1 from %s as wanted where wanted.%s = r.%s)"
                .formatted(rows, keys, name(column), name);
    }

    /** Returns an item of a select list that repeats its row so many times, on an engine that has one. */
    default Optional<String> repeatsRow(String times) {
        return Optional.empty();
    }

    default String addColumn(Relation table, Column column) {
        return "alter table " + name(table) + " add column " + name(column) + " " + type(column.type());
    }

    /** Returns the value in a form whose text is the same for equal values. */
    default String canonical(String value, SqlType type) {
        return value;
    }

    /** Deletes the rows that meet a condition on {@code column}, and inserts {@code rows}. */
    default List<String> replaceWhere(
            Relation table, Column column, String condition, List<Column> columns, String rows) {
        return List.of("delete from " + name(table) + " where " + condition, insert(table, columns, rows));
    }

    /** Returns a query for no rows with these columns. */
    default String noRows(List<Column> columns) {
        return columns.stream()
                .map(column -> cast("null", column.type()) + " as " + name(column))
                .collect(joining(", ", "select ", " where false"));
    }

    /** Returns the condition that the rows aliased {@code left} and {@code right} have the same key. NULL matches NULL. */
    default String sameKey(RowKey key, String left, String right) {
        return key.columns().stream()
                .map(column -> {
                    String one = left + "." + name(column);
                    String other = right + "." + name(column);
                    return key.nullable().contains(column.name())
                            ? same(one, other, column.type())
                            : one + " = " + other;
                })
                .collect(joining(" and "));
    }

    /** Returns an equality under which NULL matches NULL, in a form that the engine can join on in linear time. */
    default String same(String left, String right, SqlType type) {
        return left + " is not distinct from " + right;
    }

    default String differs(String left, String right, SqlType type) {
        return left + " is distinct from " + right;
    }

    /** Returns the condition that the expression, whatever its type, is one of the values. */
    default String isAnyOf(String expression, List<String> values) {
        return expression + values.stream().map(SqlText::literal).collect(joining(", ", " in (", ")"));
    }

    default String insert(Relation table, List<Column> columns, String source) {
        String names = names("", columns);
        return "insert into " + name(table) + " (" + names + ")\nselect " + names + " from " + source + " as s";
    }

    default String merge(Merge merge) {
        String update = merge.updated().stream()
                .map(column -> name(column) + " = s." + name(column))
                .collect(joining(", "));
        return "merge into " + name(merge.target()) + " as t using " + merge.source() + " as s on " + merge.on()
                + (update.isEmpty() ? "" : "\nwhen matched then update set " + update)
                + "\nwhen not matched and " + merge.insertIf() + " then insert (" + names("", merge.inserted())
                + ") values (" + names("s.", merge.inserted()) + ")";
    }

    /** Deletes the table's rows whose key is among {@code keys}, and inserts {@code rows}. */
    default List<String> replaceKeys(Relation table, RowKey key, String keys, List<Column> columns, String rows) {
        return List.of(
                "delete from " + name(table) + " as t where exists (select 1 from " + keys + " as s where "
                        + sameKey(key, "s", "t") + ")",
                insert(table, columns, rows));
    }
}
