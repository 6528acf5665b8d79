package dev.sqlwarehouse.engine.trino;

import static dev.sqlwarehouse.sql.SqlText.literal;
import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.engine.dialect.Functions;
import dev.sqlwarehouse.engine.dialect.IndexSpec;
import dev.sqlwarehouse.engine.dialect.Merge;
import dev.sqlwarehouse.engine.dialect.RowKey;
import dev.sqlwarehouse.engine.dialect.TableOptions;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.CommonType;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.sql.SqlType;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.UnaryOperator;

/** Spells SQL for Trino. {@code catalog} is the connection's own. */
record TrinoDialect(String catalog) implements Dialect {
    @Override
    public String database() {
        return catalog;
    }

    @Override
    public String engine() {
        return "trino";
    }

    @Override
    public Functions functions(ZoneId zone) {
        return new TrinoFunctions(zone);
    }

    /** Here each value has a zone of its own, and the session's does not decide its date. */
    @Override
    public String instant(Instant instant, ZoneId zone) {
        return "at_timezone(timestamp '" + SqlText.timestamp(instant) + " UTC', " + SqlText.literal(zone.getId()) + ")";
    }

    @Override
    public String zonedTime(String value, ZoneId zone) {
        return "with_timezone(" + cast(value, SqlType.TIMESTAMP) + ", " + SqlText.literal(zone.getId()) + ")";
    }

    @Override
    public String sessionSettings() {
        return "select current_timezone(), current_path";
    }

    /** Returns the nearest type that Iceberg stores. */
    @Override
    public String type(SqlType type) {
        if (type instanceof SqlType.Timestamp timestamp) {
            return new SqlType.Timestamp(Math.max(6, timestamp.precision()), timestamp.zoned()).standardName();
        }
        if (type instanceof SqlType.Whole whole && whole.bits() != 64) {
            return whole.bits() < 64 ? "integer" : "decimal(38,0)";
        }
        return type instanceof SqlType.Text ? "varchar" : type.standardName();
    }

    @Override
    public SqlType typeFor(CommonType type) {
        return switch (type) {
            case JSON -> SqlType.TEXT;
            case TIME -> new SqlType.Other("time(6)");
            case BINARY, UUID -> type.type();
        };
    }

    @Override
    public boolean hasInfiniteTimes() {
        return false;
    }

    @Override
    public boolean hasTransactions() {
        return false;
    }

    @Override
    public boolean keepsIcebergTables() {
        return true;
    }

    /** Trino plans IN as a semi-join, and EXISTS as an outer join and an aggregate. */
    @Override
    public String among(String rows, String name, String keys, Column column) {
        return "select * from (%s) as r where r.%s in (select %s from %s as wanted)"
                .formatted(rows, name, name(column), keys);
    }

    @Override
    public boolean hasStructureFor(IndexSpec index) {
        return index.type() == IndexSpec.Type.BLOOM;
    }

    @Override
    public Optional<String> createIndex(Relation table, String name, IndexSpec index, List<Column> columns) {
        return Optional.empty();
    }

    @Override
    public String rowText(List<Column> columns) {
        return columns.stream()
                .map(this::comparableText)
                .collect(joining(", ", "json_format(cast(array[", "] as json))"));
    }

    @Override
    public String comparableText(Column column) {
        String type = column.type().standardName();
        if (type.matches("(?s)(array|map|row)\\(.*|json")) {
            return "json_format(cast(" + name(column) + " as json))";
        }
        return type.equals("varbinary") ? "to_hex(" + name(column) + ")" : "cast(" + name(column) + " as varchar)";
    }

    @Override
    public String rowHash(List<Column> columns) {
        return "cast(from_big_endian_64(xxhash64(to_utf8(" + rowText(columns) + "))) as decimal(38, 0))";
    }

    @Override
    public String digest(List<Column> columns) {
        return "coalesce(to_hex(checksum(" + rowText(columns) + ")), '')";
    }

    @Override
    public GrantSupport grantSupport() {
        return GrantSupport.REFUSED;
    }

    @Override
    public List<String> replaceWhere(
            Relation table, Column column, String condition, List<Column> columns, String rows) {
        String present = "(select " + name(column) + " from " + name(table) + " where " + condition + ")";
        return replaceKeys(table, new RowKey(List.of(column), Set.of()), present, columns, rows);
    }

    @Override
    public int widestDecimal() {
        return 38;
    }

    @Override
    public int longestName() {
        return 128;
    }

    @Override
    public boolean replacesTableFromQuery() {
        return true;
    }

    @Override
    public Relation identity(Relation relation) {
        boolean own = relation.catalog().equalsIgnoreCase(catalog);
        return (own ? new Relation(relation.schema(), relation.name()) : relation).lowerCase();
    }

    @Override
    public Relation temporary(Relation scratch) {
        return scratch;
    }

    @Override
    public String createTable(Relation table, String query, TableOptions options) {
        return "create " + tableAs(table, query, options);
    }

    String tableAs(Relation table, String query, TableOptions options) {
        Map<String, String> all = new TreeMap<>(options.properties());
        String filtered = options.indexes().stream()
                .filter(this::hasStructureFor)
                .flatMap(index -> index.columns().stream())
                .map(column -> literal(column.toLowerCase(Locale.ROOT)))
                .distinct()
                .collect(joining(", "));
        if (!filtered.isEmpty()) {
            all.putIfAbsent("parquet_bloom_filter_columns", "array[" + filtered + "]");
        }
        String properties = all.entrySet().stream()
                .map(property -> quote(property.getKey()) + " = " + property.getValue())
                .collect(joining(", "));
        return "table " + name(table) + (properties.isEmpty() ? "" : " with (" + properties + ")") + " as\n" + query
                + "\n";
    }

    @Override
    public String createTemporary(Relation table, String query) {
        return createTable(table, query, TableOptions.NONE);
    }

    /** The equality lets Trino hash the join; the second test then tells NULL from the empty string. */
    @Override
    public String same(String left, String right, SqlType type) {
        String exact = Dialect.super.same(left, right, type);
        // One instant has another text in each zone.
        UnaryOperator<String> inUtc = value -> type instanceof SqlType.Timestamp timestamp && timestamp.zoned()
                ? "at_timezone(" + value + ", 'UTC')"
                : value;
        UnaryOperator<String> hashable =
                value -> "coalesce(cast(" + inUtc.apply(cast(value, type)) + " as varchar), '')";
        return type instanceof SqlType.Other
                ? exact
                : hashable.apply(left) + " = " + hashable.apply(right) + " and " + exact;
    }

    @Override
    public String isAnyOf(String expression, List<String> values) {
        return Dialect.super.isAnyOf(functions().text(expression), values);
    }

    @Override
    public String insert(Relation table, List<Column> columns, String source) {
        return Dialect.super.insert(table, columns, source) + " where " + Lease.FENCE;
    }

    @Override
    public String merge(Merge merge) {
        String source = "(select * from " + merge.source() + " as s where " + Lease.FENCE + ")";
        return Dialect.super.merge(
                new Merge(merge.target(), source, merge.on(), merge.updated(), merge.inserted(), merge.insertIf()));
    }

    /** Returns one MERGE, whose source holds each key once to delete by, and then the rows to insert. */
    @Override
    public List<String> replaceKeys(Relation table, RowKey key, String keys, List<Column> columns, String rows) {
        String deletions = columns.stream()
                .map(column -> (key.columns().contains(column) ? name(column) : cast("null", column.type())) + " as "
                        + name(column))
                .collect(joining(", "));
        return List.of("""
                merge into %s as t using (select * from (
                  select %s, true as __deletes from (select distinct %s from %s as k) as k
                  union all select %s, false from %s as r) as s where %s) as s
                on s.__deletes and %s
                when matched then delete
                when not matched and not s.__deletes then insert (%s) values (%s)""".formatted(
                        name(table),
                        deletions,
                        names("", key.columns()),
                        keys,
                        names("", columns),
                        rows,
                        Lease.FENCE,
                        sameKey(key, "s", "t"),
                        names("", columns),
                        names("s.", columns)));
    }

    /** NaN equals nothing here. */
    @Override
    public boolean comparesExactly(SqlType type) {
        return !(type instanceof SqlType.Floating) && Dialect.super.comparesExactly(type);
    }

    @Override
    public boolean qualifiesJoinedColumns() {
        return false;
    }

    @Override
    public String atSnapshot(Relation table, String snapshot) {
        return name(table) + " for version as of " + snapshot;
    }

    @Override
    public String rename(Relation table, Relation to) {
        return "alter table " + name(table) + " rename to " + name(to);
    }

    @Override
    public Optional<String> nestedAsJson(Column column) {
        return column.type().standardName().matches("(?s)(array|map|row)\\(.*")
                ? Optional.of("cast(" + name(column) + " as json)")
                : Optional.empty();
    }
}
