package dev.sqlwarehouse.api;

/** Names what a node spends its time on. */
public enum Phase {
    /** Another run holds the node. */
    WAIT("waiting for another run"),
    /** A template that reads the warehouse is rendered. */
    RENDER("rendering"),
    /** Its hooks run. */
    HOOKS("hooks"),
    /** Its query runs, and its new rows are staged and checked. */
    QUERY("query"),
    /** A pipe reads and lands its input. */
    LOAD("loading"),
    /** Tests run. */
    TESTS("tests"),
    /** Its new rows take the place of the old. */
    PUBLISH("publishing"),
    /** Its rows are written to the file of its {@code export}. */
    EXPORT("exporting");

    private final String words;

    Phase(String words) {
        this.words = words;
    }

    /** Returns the phase as the log words it. */
    @Override
    public String toString() {
        return words;
    }
}
