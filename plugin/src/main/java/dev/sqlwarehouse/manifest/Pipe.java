package dev.sqlwarehouse.manifest;

import dev.sqlwarehouse.manifest.config.Storage;
import dev.sqlwarehouse.project.pipe.PipeDefinition;

/** Loads records into a source's table. Several pipes may share one. */
public record Pipe(NodeInfo info, Storage storage, Source target, PipeDefinition definition) implements Buildable {
    @Override
    public NodeKind kind() {
        return NodeKind.PIPE;
    }
}
