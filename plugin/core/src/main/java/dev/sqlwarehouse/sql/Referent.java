package dev.sqlwarehouse.sql;

/**
 * Describes what a template's {@code ref}, {@code source}, {@code stream} or {@code this} stands for.
 *
 * @param id the node's or the stream's
 * @param name the relation as SQL
 * @param portableName the same without this warehouse's schema, so that fingerprints are equal in another
 * @param tableName what a query may qualify its columns with
 * @param alias that name as SQL
 */
public record Referent(String id, Relation relation, String name, String portableName, String tableName, String alias) {
    /** Returns whether a query must give it its alias before it can qualify columns with that. */
    boolean goesByAnotherName() {
        return !relation.name().equals(tableName);
    }
}
