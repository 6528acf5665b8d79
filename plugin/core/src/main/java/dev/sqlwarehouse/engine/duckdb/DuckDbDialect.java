package dev.sqlwarehouse.engine.duckdb;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.engine.dialect.Functions;
import dev.sqlwarehouse.engine.dialect.IndexSpec;
import dev.sqlwarehouse.engine.dialect.RowKey;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.FileFormat;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.sql.SqlType;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Spells SQL for DuckDB. {@code database} is the name that DuckDB gives the file. */
record DuckDbDialect(String database) implements Dialect {
    @Override
    public String engine() {
        return "duckdb";
    }

    @Override
    public Functions functions(ZoneId zone) {
        return new DuckDbFunctions(zone);
    }

    @Override
    public String sessionSettings() {
        return Stream.of(
                        "TimeZone",
                        "Calendar",
                        "default_order",
                        "default_null_order",
                        "default_collation",
                        "integer_division",
                        "ieee_floating_point_ops",
                        "old_implicit_casting",
                        "scalar_subquery_error_on_multiple_rows",
                        "search_path")
                .map(name -> "current_setting('" + name + "')")
                .collect(joining(", ", "select ", ""));
    }

    @Override
    public String type(SqlType type) {
        if (type instanceof SqlType.Timestamp timestamp) {
            return timestamp.zoned() ? "timestamptz" : timestamp.precision() > 6 ? "timestamp_ns" : "timestamp";
        }
        return type instanceof SqlType.Text ? "varchar" : type.standardName();
    }

    @Override
    public SqlType parseType(String spelling) {
        return spelling.equalsIgnoreCase("float") ? new SqlType.Floating(32) : SqlType.parse(spelling);
    }

    @Override
    public boolean columnsDependOnRows(String query) {
        return SqlScanner.tokens(query).stream().anyMatch(token -> token.is("pivot") || token.is("pivot_wider"));
    }

    @Override
    public boolean canStore(SqlType type) {
        return type.equals(new SqlType.Timestamp(9, false)) || Dialect.super.canStore(type);
    }

    @Override
    public boolean hasStructureFor(IndexSpec index) {
        return index.type() == IndexSpec.Type.BTREE;
    }

    @Override
    public Optional<String> createIndex(Relation table, String name, IndexSpec index, List<Column> columns) {
        String create = "create %sindex %s on %s (%s)"
                .formatted(index.unique() ? "unique " : "", quote(name), name(table), names("", columns));
        return hasStructureFor(index) ? Optional.of(create) : Optional.empty();
    }

    @Override
    public String rowText(List<Column> columns) {
        return columns.stream().map(this::text).collect(joining(", ", "cast(to_json([", "]) as varchar)"));
    }

    /** A union's text does not tell its member, nor a variant's its type. */
    private String text(Column column) {
        String type = column.type().standardName().toUpperCase(Locale.ROOT);
        String text = cast(name(column), SqlType.TEXT);
        return type.contains("UNION(")
                ? "(" + text + " || " + cast("to_json(" + name(column) + ")", SqlType.TEXT) + ")"
                : type.equals("VARIANT") ? "(" + text + " || variant_typeof(" + name(column) + "))" : text;
    }

    /** The second hash keeps values that trade places between rows from cancelling in a sum. */
    @Override
    public String rowHash(List<Column> columns) {
        return columns.stream()
                .map(column -> hashesWell(column.type()) ? name(column) : text(column))
                .collect(joining(", ", "hash(hash(", "))"));
    }

    @Override
    public String digest(List<Column> columns) {
        return "hash(count(*), sum(" + rowHash(columns) + "))";
    }

    // The hash of a 128-bit number is the same for 0 and -1, and that of a nested value ignores its nesting.
    private static boolean hashesWell(SqlType type) {
        return !(type instanceof SqlType.Other)
                && !(type instanceof SqlType.Decimal decimal && decimal.precision() > 18)
                && !(type instanceof SqlType.Whole whole && whole.bits() > 64);
    }

    /** Only an inner join can look dense numbers up in an array, which takes half the time of a semi-join. */
    @Override
    public String among(String rows, String name, String keys, Column column) {
        return "select r.* from (%s) as r join (select distinct %s as k from %s) as wanted on wanted.k = r.%s"
                .formatted(rows, name(column), keys, name);
    }

    @Override
    public boolean putsJoinedColumnsFirst() {
        return false;
    }

    /** One process holds the file. */
    @Override
    public boolean hasOtherWriters() {
        return false;
    }

    @Override
    public Optional<String> usersFunctions() {
        return Optional.of("select distinct lower(function_name) from duckdb_functions() where not internal");
    }

    /** Those that read the session or the clock, or take no argument, are listed as consistent too. */
    @Override
    public Optional<String> pureFunctions() {
        return Optional.of("""
            select function_name from duckdb_functions() where not regexp_matches(function_name, '^(current_|get(env|variable)|in_search_path|age$|ago$|stats$|json_(de)?serialize)')
            group by 1 having bool_and(internal and function_type = 'scalar' and stability = 'CONSISTENT' and not has_side_effects
                and (len(parameters) > 0 or varargs is not null))""");
    }

    /** The catalog does not tell, so texts that such collations confuse are put into a union with the column. */
    @Override
    public Optional<String> looseCollations(String table, List<Column> columns) {
        String texts = Stream.of("'A'", "chr(225)", "'a' || chr(769)", "'a' || chr(1)")
                .map(text -> " union all select " + text)
                .collect(joining());
        return Optional.of(columns.stream()
                .map(column ->
                        "(select count(*) < 5 from (select distinct v from (select %s as v from %s where false union all select 'a'%s)))"
                                .formatted(name(column), table, texts))
                .collect(joining(", ", "select ", "")));
    }

    @Override
    public Optional<String> tiedToRows(Relation table) {
        return Optional.of("""
            select 'the constraint ' || constraint_text, case constraint_type
                when 'NOT NULL' then format('alter "{}" set not null', replace(constraint_column_names[1], '"', '""'))
                when 'PRIMARY KEY' then 'add ' || constraint_text else '' end
            from duckdb_constraints() %1$s
            union all select 'a default', format('alter "{}" set default {}', replace(column_name, '"', '""'), column_default)
            from duckdb_columns() %1$s and column_default is not null""".formatted(
                        "where database_name = current_database() and lower(schema_name) = lower(%s) and lower(table_name) = lower(%s)"
                                .formatted(SqlText.literal(table.schema()), SqlText.literal(table.name()))));
    }

    @Override
    public String binaryCell(String hex) {
        return hex.replaceAll("..", "\\\\x$0");
    }

    @Override
    public GrantSupport grantSupport() {
        return GrantSupport.NO_USERS;
    }

    @Override
    public int widestDecimal() {
        return 38;
    }

    @Override
    public int longestName() {
        return Integer.MAX_VALUE;
    }

    @Override
    public boolean replacesTableFromQuery() {
        return true;
    }

    @Override
    public Relation identity(Relation relation) {
        boolean own = relation.catalog().equalsIgnoreCase(database);
        return (own ? new Relation(relation.schema(), relation.name()) : relation).lowerCase();
    }

    @Override
    public Relation temporary(Relation scratch) {
        return new Relation("temp", "main", scratch.name());
    }

    @Override
    public String name(Relation relation) {
        if (relation.isFiles()) {
            return relation.name();
        }
        // A schema named like the file is ambiguous without the catalog.
        boolean ambiguous = relation.catalog().isEmpty() && relation.schema().equalsIgnoreCase(database);
        return (ambiguous ? quote(database) + "." : "") + Dialect.super.name(relation);
    }

    @Override
    public List<String> replaceWhere(
            Relation table, Column column, String condition, List<Column> columns, String rows) {
        return withIndexesLoaded(table, columns, Dialect.super.replaceWhere(table, column, condition, columns, rows));
    }

    @Override
    public List<String> replaceKeys(Relation table, RowKey key, String keys, List<Column> columns, String rows) {
        return withIndexesLoaded(table, columns, Dialect.super.replaceKeys(table, key, keys, columns, rows));
    }

    /** DuckDB loads a file's index at the first insert. A unique one that it loads after a delete still holds the deleted keys. */
    private List<String> withIndexesLoaded(Relation table, List<Column> columns, List<String> statements) {
        return Stream.concat(
                        Stream.of(insert(table, columns, "(select * from " + name(table) + " where false)")),
                        statements.stream())
                .toList();
    }

    @Override
    public String comparableText(Column column) {
        return "(" + cast(name(column), SqlType.TEXT) + " collate \"binary\")";
    }

    /**
     * Left to guess, DuckDB passes over lines that do not fit, reads 01/02 as a day and a month, takes types from a sample, and
     * casts later files to the types of the first.
     */
    @Override
    public Optional<Relation> filesAt(String location, FileFormat format, List<Column> types) {
        String path = SqlText.literal(location);
        String dates = ", sample_size = -1, dateformat = '%Y-%m-%d'";
        String asText = types.stream()
                .map(column -> SqlText.literal(column.name()) + ": 'varchar'")
                .collect(joining(", ", ", types = {", "}"));
        String files = switch (format) {
                    case PARQUET -> "read_parquet(" + path;
                    case CSV ->
                        "read_csv(" + path + ", header = true, skip = 0, delim = "
                                + (location.matches("(?is).*\\.tsv(\\.gz)?") ? "'\\t'" : "','")
                                + ", quote = '\"', escape = '\"', comment = '', timestampformat = 'iso'" + dates
                                + (types.isEmpty() ? "" : asText);
                    case JSON, JSONL -> "read_json(" + path + ", timestampformat = 'iso'" + dates;
                }
                + ", union_by_name = true)";
        return Optional.of(Relation.ofFiles(
                types.isEmpty() || format == FileFormat.PARQUET
                        ? files
                        : types.stream()
                                .map(column -> ExactCasts.declared(this, column) + " as " + name(column))
                                .collect(joining(", ", "(select * replace (", ") from " + files + ")"))));
    }

    @Override
    public Optional<String> nestedAsJson(Column column) {
        return DuckDbParquet.isNested(column.type().standardName())
                ? Optional.of("to_json(" + name(column) + ")")
                : Optional.empty();
    }

    @Override
    public Optional<String> repeatsRow(String times) {
        return Optional.of("unnest(range(" + cast(times, SqlType.BIGINT) + "))");
    }
}
