package dev.sqlwarehouse.engine.postgres;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.engine.dialect.Functions;
import dev.sqlwarehouse.engine.dialect.IndexSpec;
import dev.sqlwarehouse.engine.dialect.TableOptions;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.sql.SqlType;
import java.util.List;
import java.util.Optional;
import java.util.Set;

record PostgresDialect(String database) implements Dialect {
    private static final Set<String> WITHOUT_EQUALITY =
            Set.of("json", "line", "lseg", "xml", "point", "polygon", "path", "box", "circle", "jsonpath");

    @Override
    public String engine() {
        return "postgres";
    }

    @Override
    public Functions functions() {
        return new PostgresFunctions();
    }

    @Override
    public String type(SqlType type) {
        if (type instanceof SqlType.Whole whole && (whole.bits() < 16 || whole.bits() > 64)) {
            return whole.bits() < 16 ? "smallint" : "decimal(" + whole.digits() + ",0)";
        }
        return type.equals(SqlType.TEXT) ? "text" : type.standardName();
    }

    @Override
    public boolean needsIndexForLookUps() {
        return true;
    }

    /** Extensions add immutable functions for their own types, such as max for citext. */
    @Override
    public Optional<String> usersFunctions() {
        return Optional.of("""
                select distinct lower(p.proname) from pg_proc p
                where p.oid >= 16384 and pg_function_is_visible(p.oid) and not (p.provolatile = 'i' and exists (
                  select 1 from pg_depend d where d.classid = 'pg_proc'::regclass and d.objid = p.oid and d.deptype = 'e'))""");
    }

    @Override
    public Optional<String> pureFunctions() {
        return Optional.of(
                "select proname::text from pg_proc where pg_function_is_visible(oid) group by 1 having bool_and(provolatile = 'i' and prokind = 'f' and not proretset)");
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
            union all select 'the heir ' || c.oid::regclass, '' from t join pg_inherits on inhparent = t.oid join pg_class c on c.oid = inhrelid
            where not c.relispartition""".formatted(SqlText.literal(name(table))));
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
    public String digest(List<Column> columns) {
        return "count(*) + coalesce(sum(hashtextextended(" + rowText(columns) + ", 0)), 0)";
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
}
