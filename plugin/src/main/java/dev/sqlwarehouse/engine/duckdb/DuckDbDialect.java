package dev.sqlwarehouse.engine.duckdb;

import static dev.sqlwarehouse.sql.SqlText.quote;

import dev.sqlwarehouse.engine.Dialect;
import dev.sqlwarehouse.engine.Functions;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlType;

/** {@code database} is the name that DuckDB gives the file. */
record DuckDbDialect(String database) implements Dialect {
    @Override
    public String engine() {
        return "duckdb";
    }

    @Override
    public Functions functions() {
        return new DuckDbFunctions();
    }

    @Override
    public String type(SqlType type) {
        if (type instanceof SqlType.Timestamp timestamp) {
            return timestamp.zoned() ? "timestamptz" : timestamp.precision() > 6 ? "timestamp_ns" : "timestamp";
        }
        return type instanceof SqlType.Text ? "varchar" : type.standardName();
    }

    @Override
    public boolean canStore(SqlType type) {
        return type.equals(new SqlType.Timestamp(9, false)) || Dialect.super.canStore(type);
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
        // A schema named like the file is ambiguous without the catalog.
        boolean ambiguous = relation.catalog().isEmpty() && relation.schema().equalsIgnoreCase(database);
        return (ambiguous ? quote(database) + "." : "") + relation.quoted();
    }
}
