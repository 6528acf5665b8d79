package dev.sqlwarehouse.engine.postgres;

import dev.sqlwarehouse.engine.Dialect;
import dev.sqlwarehouse.engine.Functions;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlType;
import java.util.Set;

final class PostgresDialect implements Dialect {
    private static final Set<String> WITHOUT_EQUALITY =
            Set.of("json", "_json", "xml", "point", "polygon", "path", "box", "circle", "jsonpath");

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
        return WITHOUT_EQUALITY.contains(type.standardName())
                ? cast(left, SqlType.TEXT) + " is distinct from " + cast(right, SqlType.TEXT)
                : Dialect.super.differs(left, right, type);
    }
}
