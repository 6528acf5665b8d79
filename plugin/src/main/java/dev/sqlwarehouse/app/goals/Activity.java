package dev.sqlwarehouse.app.goals;

import dev.sqlwarehouse.app.Goal;

/** What a goal does with each of its nodes. */
public enum Activity {
    /** Builds or tests it. */
    BUILD,
    /** Plans it against empty stand-ins, and prints the statements. */
    DRY_RUN,
    /** Plans it against empty stand-ins. */
    CHECK,
    AUDIT,
    FRESHNESS;

    public static Activity of(Goal goal, boolean dryRun) {
        return switch (goal) {
            case CHECK -> CHECK;
            case AUDIT -> AUDIT;
            case FRESHNESS -> FRESHNESS;
            default -> dryRun ? DRY_RUN : BUILD;
        };
    }

    public boolean onlyPlans() {
        return this == DRY_RUN || this == CHECK;
    }

    /** An audit publishes nothing, but it stages rebuilds. */
    boolean needsLock() {
        return this == BUILD || this == AUDIT;
    }

    boolean readsAncestors() {
        return this != AUDIT && this != FRESHNESS;
    }
}
