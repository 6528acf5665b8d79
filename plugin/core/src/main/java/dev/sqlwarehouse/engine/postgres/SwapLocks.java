package dev.sqlwarehouse.engine.postgres;

import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlText;
import java.util.List;

/**
 * Makes DDL on related tables and views take turns until its commit. Two tables under one view would otherwise each need the
 * other's lock, and a swap could miss a view that is being defined, or put an old definition back.
 */
record SwapLocks(Session session, Relation relation) {
    private static final int SWAPS = 0x57480003;

    /** The array types of two long names may be cut to one, so those share a key. */
    private static final String KEY = "hashtext(%s || '.' || substring(convert_to(%s, 'UTF8') for 50))";

    private static final String KEY_OF_CLASS = KEY.formatted("n.nspname", "c.relname");
    private static final String READS = """
        pg_depend d join pg_rewrite r on d.classid = 'pg_rewrite'::regclass and r.oid = d.objid and d.refclassid = 'pg_class'::regclass""";

    /** Holds the relation and every view above it. More views may have come while it waited, so it looks again. */
    void holdReaders() {
        String lock = """
            with recursive above(oid) as (select to_regclass(?)::oid union select r.ev_class from above, %s where d.refobjid = above.oid)
            select key, pg_advisory_xact_lock(%s, key) from (
                select %s as key from above join pg_class c using (oid) join pg_namespace n on n.oid = c.relnamespace
                union select %s order by 1) as keys""".formatted(READS, SWAPS, KEY_OF_CLASS, KEY.formatted("?::text", "?::text"));
        List<Integer> held = List.of();
        for (boolean grew = true; grew; ) {
            List<Integer> keys = session.lookUp(
                    (row, context) -> row.getInt(1),
                    lock,
                    session.dialect().name(relation),
                    relation.schema(),
                    relation.name());
            grew = !held.containsAll(keys);
            held = keys;
        }
    }

    /** Returns the statement that keeps what a view now reads from being swapped before the view can be seen. */
    String holdingInputs() {
        return """
            select pg_advisory_xact_lock_shared(%s, %s) from %s join pg_class c on c.oid = d.refobjid join pg_namespace n on n.oid = c.relnamespace
            where r.ev_class = to_regclass(%s)""".formatted(
                SWAPS, KEY_OF_CLASS, READS, SqlText.literal(session.dialect().name(relation)));
    }
}
