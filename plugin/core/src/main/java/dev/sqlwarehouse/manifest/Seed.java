package dev.sqlwarehouse.manifest;

import dev.sqlwarehouse.manifest.config.Storage;
import dev.sqlwarehouse.project.CsvOptions;
import java.nio.file.Path;

/** Represents a CSV file, loaded as a table. */
public record Seed(NodeInfo info, Storage storage, Path file, CsvOptions options) implements Buildable {
    @Override
    public NodeKind kind() {
        return NodeKind.SEED;
    }
}
