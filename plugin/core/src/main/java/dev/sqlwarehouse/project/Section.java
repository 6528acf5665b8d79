package dev.sqlwarehouse.project;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/** Names a top-level YAML key that holds a list of nodes' properties, or a tree of defaults by folder. */
public enum Section {
    MODELS("model", "models"),
    SEEDS("seed", "seeds"),
    SNAPSHOTS("snapshot", "snapshots"),
    DATA_TESTS("test", "tests");

    private final String noun;
    private final String folder;

    Section(String noun, String folder) {
        this.noun = noun;
        this.folder = folder;
    }

    public String noun() {
        return noun;
    }

    public String folder() {
        return folder;
    }

    Set<String> keys() {
        return new TreeSet<>(List.of(folder, name().toLowerCase(Locale.ROOT)));
    }
}
