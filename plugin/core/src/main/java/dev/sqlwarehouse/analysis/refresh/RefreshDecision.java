package dev.sqlwarehouse.analysis.refresh;

/** Says what becomes of a dynamic table in one run. The log, a dry run and the site all print its {@link #describe}. */
public sealed interface RefreshDecision {
    String describe();

    record Unchanged() implements RefreshDecision {
        @Override
        public String describe() {
            return UNCHANGED;
        }
    }

    record Incremental() implements RefreshDecision {
        @Override
        public String describe() {
            return "incremental";
        }
    }

    record Rebuild(RebuildReason reason, Scope scope) implements RefreshDecision {
        @Override
        public String describe() {
            return "full: " + reason.describe();
        }
    }

    /** Says what a rebuild does with the auxiliary tables. */
    enum Scope {
        /** They are all made from nothing. */
        FROM_NOTHING,
        /** They are dropped, since they would cost more than the table and be of no use after another such change. */
        TABLE_ALONE,
        /** They are kept up to date, and the costly part of the query is computed whole from them. */
        COSTLY_PART
    }

    /** Returns whether the stored tables are the starting point of the work. */
    default boolean buildsOnStoredRows() {
        return this instanceof Incremental || (this instanceof Rebuild rebuild && rebuild.scope == Scope.COSTLY_PART);
    }

    /** This is the detail of a refresh that found nothing to do. */
    String UNCHANGED = "unchanged";
}
