package dev.sqlwarehouse.compile.render;

import dev.sqlwarehouse.sql.Relation;
import java.util.Map;
import java.util.Optional;

/**
 * Says where nodes lie, beyond what their own config says.
 *
 * @param fixed the relations of these nodes and sources, by id
 */
public record Places(Naming naming, Map<String, Relation> fixed) {
    /** Says what becomes of the schema that a node asks for. */
    public enum Naming {
        /** It follows that of the warehouse, as in {@code analytics_marts}, but for a {@code target_schema}. */
        PREFIXED,
        EXACT,
        /** It always follows that of the sandbox. */
        SANDBOX
    }

    public Places(Naming naming) {
        this(naming, Map.of());
    }

    public boolean isSandbox() {
        return naming == Naming.SANDBOX;
    }

    public Optional<Relation> of(String id) {
        return Optional.ofNullable(fixed.get(id));
    }

    /** Returns whether a sandbox reads this from its base. */
    public boolean isInBase(String id) {
        return isSandbox() && fixed.containsKey(id);
    }

    Relation confine(Relation relation, String sandbox) {
        return !isSandbox() || isUnder(sandbox, relation.schema())
                ? relation
                : new Relation(sandbox + "_" + relation.schema(), relation.name());
    }

    private static boolean isUnder(String sandbox, String schema) {
        return schema.equals(sandbox) || schema.startsWith(sandbox + "_");
    }
}
