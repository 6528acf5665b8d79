package dev.sqlwarehouse.manifest;

import java.util.Optional;
import java.util.stream.Stream;

/** Says what a node is. Its word stands on the console, in the artifacts and in the state schema. */
public enum NodeKind {
    VIEW("view"),
    TABLE("table"),
    EPHEMERAL("ephemeral"),
    INCREMENTAL("incremental"),
    DYNAMIC("dynamic"),
    SCRIPTED("scripted"),
    /** No node is of this kind. It is recorded of what a script has built. */
    MATERIALIZED_VIEW("materialized view"),
    /** This is recorded where a script has built what no listing of relations shows, such as a function. */
    UNLISTED("unlisted"),
    SEED("seed"),
    SNAPSHOT("snapshot"),
    PIPE("pipe"),
    SOURCE("source"),
    EXPOSURE("exposure"),
    TEST("test"),
    UNIT_TEST("unit test");

    private final String word;

    NodeKind(String word) {
        this.word = word;
    }

    public static Optional<NodeKind> of(String word) {
        return Stream.of(values()).filter(kind -> kind.word.equals(word)).findFirst();
    }

    public String word() {
        return word;
    }

    /** Returns whether its table gathers rows over runs. */
    public boolean keepsHistory() {
        return this == INCREMENTAL || this == SCRIPTED || isIrreplaceable();
    }

    /** Returns whether not even a full refresh could give its rows again. */
    public boolean isIrreplaceable() {
        return this == SNAPSHOT || this == PIPE;
    }

    @Override
    public String toString() {
        return word;
    }
}
