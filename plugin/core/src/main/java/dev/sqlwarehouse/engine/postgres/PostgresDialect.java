package dev.sqlwarehouse.engine.postgres;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.engine.catalog.TriggerLog;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.engine.dialect.Functions;
import dev.sqlwarehouse.engine.dialect.IndexSpec;
import dev.sqlwarehouse.engine.dialect.TableOptions;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.CommonType;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.sql.SqlType;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

record PostgresDialect(String database) implements Dialect {
    private static final Set<String> WITHOUT_EQUALITY =
            Set.of("json", "line", "lseg", "xml", "point", "polygon", "path", "box", "circle", "jsonpath");

    @Override
    public String engine() {
        return "postgres";
    }

    @Override
    public Functions functions(ZoneId zone) {
        return new PostgresFunctions(zone);
    }

    @Override
    public String sessionSettings() {
        return Stream.of(
                        "TimeZone",
                        "DateStyle",
                        "IntervalStyle",
                        "extra_float_digits",
                        "bytea_output",
                        "search_path",
                        "lc_monetary",
                        "lc_numeric",
                        "lc_time",
                        "default_text_search_config",
                        "timezone_abbreviations",
                        "array_nulls",
                        "transform_null_equals",
                        "role")
                .map(name -> "current_setting('" + name + "')")
                .collect(joining(", ", "select ", ""));
    }

    /** The driver always names a zone, which hides the server's own. Only a superuser can read that; for others the log's stands in. */
    @Override
    public Optional<String> serverZone() {
        return Optional.of("""
        select coalesce((
            select split_part(setting, '=', 2) from pg_db_role_setting, unnest(setconfig) as setting
            where setting ilike 'timezone=%'
              and setdatabase in (0, (select oid from pg_database where datname = current_database()))
              and setrole in (0, (select oid from pg_roles where rolname = session_user))
            order by setrole desc, setdatabase desc limit 1),
          case when has_table_privilege('pg_file_settings', 'select') and has_function_privilege('pg_show_all_file_settings()', 'execute')
            then substring(query_to_xml($$select setting from pg_file_settings where name ilike 'timezone' order by seqno desc limit 1$$,
              false, true, '')::text from '<setting>(.*)</setting>') end,
          current_setting('log_timezone'))""");
    }

    @Override
    public String type(SqlType type) {
        if (type instanceof SqlType.Whole whole && (whole.bits() < 16 || whole.bits() > 64)) {
            return whole.bits() < 16 ? "smallint" : "decimal(" + whole.digits() + ",0)";
        }
        return type.equals(SqlType.TEXT) ? "text" : type.standardName();
    }

    @Override
    public SqlType typeFor(CommonType type) {
        return type == CommonType.BINARY ? new SqlType.Other("bytea") : type.type();
    }

    @Override
    public boolean hasPostgresTypes() {
        return true;
    }

    @Override
    public boolean hashesQuickly() {
        return false;
    }

    @Override
    public boolean needsIndexForLookUps() {
        return true;
    }

    /** Extensions add immutable functions for their own types, such as max for citext. */
    @Override
    public Optional<String> usersFunctions() {
        return Optional.of("""
                with own as (
                    select p.*, exists (
                        select 1 from pg_depend d where d.classid = 'pg_proc'::regclass and d.objid = p.oid and d.deptype = 'e') as installed
                    from pg_proc p where p.oid >= 16384)
                select lower(proname) from own where pg_function_is_visible(oid) and not (provolatile = 'i' and installed)
                union select '.' || lower(proname) from own join pg_type y on y.oid = proargtypes[0]
                where pg_function_is_visible(own.oid) and pronargs - pronargdefaults <= 1 and y.typtype in ('c', 'p', 'd')
                union select oprname::text from pg_operator o left join own on own.oid = o.oprcode
                where o.oid >= 16384 and pg_operator_is_visible(o.oid) and coalesce(not installed or provolatile = 'v', false)
                union select '::' || lower(name) from pg_cast c join own on own.oid = c.castfunc and not installed
                join pg_type y on y.oid = c.casttarget,
                unnest(array[y.typname::text, split_part(format_type(y.oid, null), ' ', 1), replace(y.typname::text, 'int4', 'int')]) as name""");
    }

    @Override
    public Optional<String> pureFunctions() {
        return Optional.of(
                "select proname::text from pg_proc where pg_function_is_visible(oid) group by 1 having bool_and(provolatile = 'i' and prokind = 'f' and not proretset)");
    }

    @Override
    public Optional<String> isEnum(SqlType type) {
        return Optional.of(
                "select 1 from pg_type where typtype = 'e' and oid = to_regtype(" + SqlText.literal(type(type)) + ")");
    }

    @Override
    public Optional<TriggerLog> triggerLog(Relation table, Relation log) {
        return Optional.of(new PostgresTriggerLog(new LoggingTriggers(this, table, log)));
    }

    @Override
    public Optional<String> tablesUnder(Relation view) {
        return Optional.of("""
            select n.nspname::text, c.relname::text from pg_rewrite r
            join pg_depend d on d.classid = 'pg_rewrite'::regclass and d.objid = r.oid and d.refclassid = 'pg_class'::regclass
            join pg_class c on c.oid = d.refobjid and c.oid <> r.ev_class join pg_namespace n on n.oid = c.relnamespace
            where r.ev_class = to_regclass(%s) and r.rulename = '_RETURN'""".formatted(SqlText.literal(name(view))));
    }

    @Override
    public Optional<String> looseCollations(String table, List<Column> columns) {
        return Optional.of(columns.stream()
                .map(column ->
                        "exists (select 1 from pg_collation where not collisdeterministic and oid = cast(pg_collation_for(t.%s) as regcollation))"
                                .formatted(name(column)))
                .collect(joining(", ", "select ", " from (select 1) as one left join " + table + " as t on false")));
    }

    @Override
    public Optional<String> tiedToRows(Relation table) {
        return Optional.of("""
            with t as (select to_regclass(%s) as oid)
            select 'the trigger ' || tgname, '' from t join pg_trigger on tgrelid = t.oid
            where not tgisinternal and tgenabled in ('O', 'A') and tgtype & 12 <> 0
            union all select 'the rule ' || rulename, '' from t join pg_rewrite on ev_class = t.oid
            where ev_enabled in ('O', 'A') and ev_type in ('3', '4')
            union all select 'the child table ' || c.oid::regclass, '' from t join pg_inherits on inhparent = t.oid join pg_class c on c.oid = inhrelid
            where not c.relispartition""".formatted(SqlText.literal(name(table))));
    }

    @Override
    public Optional<String> generatedColumns(Relation table) {
        return Optional.of("select attname::text from pg_attribute where attrelid = to_regclass("
                + SqlText.literal(name(table)) + ") and attgenerated <> '' and not attisdropped");
    }

    @Override
    public boolean hasStructureFor(IndexSpec index) {
        return true;
    }

    /** The bloom extension is rarely installed and scans its whole index, so a B-tree serves equality instead. */
    @Override
    public Optional<String> createIndex(Relation table, String name, IndexSpec index, List<Column> columns) {
        String structure = index.type() == IndexSpec.Type.INVERTED
                ? columns.stream()
                        .map(column -> "(" + PostgresFunctions.wordsOf(name(column)) + ")")
                        .collect(joining(", ", "gin (", ")"))
                : "btree (" + names("", columns) + ")";
        return Optional.of("create %sindex %s on %s using %s"
                .formatted(index.unique() ? "unique " : "", quote(name), name(table), structure));
    }

    @Override
    public String rowText(List<Column> columns) {
        return "cast(row(" + names("", columns) + ") as text)";
    }

    @Override
    public String rowHash(List<Column> columns) {
        return "hashtextextended(" + rowText(columns) + ", 0)";
    }

    /** A record's hash is linear in its fields', so it is hashed again. Those of numbers ignore a sign, that of a bigint folds its halves together, and other types may have none. */
    @Override
    public String valueHash(List<Column> columns) {
        return columns.stream()
                .map(column -> column.type() instanceof SqlType.Text
                                || column.type() instanceof SqlType.Other
                                || column.type() instanceof SqlType.Decimal
                                || column.type() instanceof SqlType.Floating
                        ? comparableText(column)
                        : column.type().equals(SqlType.BIGINT)
                                ? name(column) + ", " + name(column) + " >> 32"
                                : name(column))
                .collect(joining(", ", "hashint8extended(hash_record_extended(row(", "), 0), 0)"));
    }

    @Override
    public String digest(List<Column> columns) {
        return "count(*) + coalesce(sum(" + rowHash(columns) + "), 0)";
    }

    @Override
    public boolean isSessionValue(String word) {
        return word.equals("user") || word.equals("system_user");
    }

    @Override
    public List<String> overwrite(Relation table, String query) {
        return List.of("drop table if exists " + name(table), createTable(table, query, TableOptions.NONE));
    }

    @Override
    public GrantSupport grantSupport() {
        return GrantSupport.APPLIED;
    }

    @Override
    public String canonical(String value, SqlType type) {
        return type instanceof SqlType.Decimal ? "trim_scale(" + value + ")" : value;
    }

    @Override
    public int widestDecimal() {
        return 1000;
    }

    @Override
    public int longestName() {
        return 63;
    }

    @Override
    public boolean replacesTableFromQuery() {
        return false;
    }

    @Override
    public Relation identity(Relation relation) {
        return new Relation(relation.schema(), relation.name());
    }

    @Override
    public Relation temporary(Relation scratch) {
        return new Relation("pg_temp", scratch.name());
    }

    /** Arrays compare NULLs as equal, and unlike IS NOT DISTINCT FROM they can be hashed. */
    @Override
    public String same(String left, String right, SqlType type) {
        return "array[" + cast(left, type) + "] = array[" + cast(right, type) + "]";
    }

    @Override
    public String differs(String left, String right, SqlType type) {
        return WITHOUT_EQUALITY.contains(type.standardName().replaceFirst("^_", ""))
                ? cast(left, SqlType.TEXT) + " is distinct from " + cast(right, SqlType.TEXT)
                : Dialect.super.differs(left, right, type);
    }

    @Override
    public boolean addsConstraints() {
        return true;
    }

    @Override
    public String comparableText(Column column) {
        return "(" + cast(name(column), SqlType.TEXT) + " collate \"C\")";
    }

    @Override
    public Optional<String> nestedAsJson(Column column) {
        return column.type().standardName().matches("(?s)_.*|.*\\[]")
                ? Optional.of("to_json(" + name(column) + ")")
                : Optional.empty();
    }

    @Override
    public Optional<String> repeatsRow(String times) {
        return Optional.of("generate_series(1, " + times + ")");
    }
}
