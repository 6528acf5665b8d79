package dev.sqlwarehouse.engine.catalog;

/** Finds the types that users have made in a PostgreSQL database, whether that is the warehouse or an application's. */
public final class UsersTypes {
    private UsersTypes() {}

    /** Returns the CTE {@code used}, of those that a table's columns are made of, with how deep each lies. */
    public static String in(String table) {
        return """
        recursive used(type, depth) as (
            select atttypid, 0 from pg_attribute where attrelid = %s and attnum > 0 and atttypid >= 16384
            union select part, depth + 1 from used join pg_type y on y.oid = type left join pg_attribute on attrelid = typrelid, unnest(array[typelem, typbasetype, atttypid]) as part where part >= 16384)""".formatted(table);
    }
}
