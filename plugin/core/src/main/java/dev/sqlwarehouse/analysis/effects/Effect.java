package dev.sqlwarehouse.analysis.effects;

import dev.sqlwarehouse.sql.Relation;
import java.util.List;

/**
 * Holds one thing that a statement does, and the object that it is done to. The object has no schema where the statement gives
 * none, no name where it is a whole schema, and neither where the kind has no object.
 */
public record Effect(Kind kind, Relation object) {
    /** Says what is done. */
    public enum Kind {
        BEGINS_TRANSACTION,
        ENDS_TRANSACTION,
        /** Changes a setting that may decide rows, until the transaction ends. */
        SETS_LOCALLY,
        /** Changes a setting that may decide rows, for the session. */
        SETS,
        /** Changes a setting that bears only on speed, limits or logging. */
        TUNES,
        /** Changes a relation's rows or columns, or creates or drops it. */
        WRITES,
        /** Makes a view, through which a later statement could write to the tables beneath it. */
        CREATES_VIEW,
        /** Changes what is attached to a relation, such as an index, a grant or a comment. */
        ANNOTATES,
        /** Creates or drops a function, a macro or a type. */
        DEFINES,
        /** Creates an object that only its own session sees. */
        DEFINES_TEMPORARY,
        /** Changes something that holds no rows and lies in no schema, such as a role or a publication. */
        ADMINISTERS,
        /** Makes another database's tables readable, for as long as this one is open. */
        ATTACHES,
        /** Hands rows to a file or a program, which no rollback takes back. */
        EXPORTS,
        /** The statement is not understood. The object is the function that it calls, if that is the cause. */
        UNKNOWN
    }

    static Effect of(Kind kind) {
        return new Effect(kind, new Relation("", ""));
    }

    public boolean is(Kind... kinds) {
        return List.of(kinds).contains(kind);
    }

    /** Returns whether its object may be this relation. A name without a schema may lie in any. */
    public boolean mayConcern(Relation relation) {
        return (object.name().isEmpty() || object.name().equalsIgnoreCase(relation.name()))
                && (object.schema().isEmpty() || object.schema().equalsIgnoreCase(relation.schema()));
    }
}
