package dev.sqlwarehouse.compile;

import dev.sqlwarehouse.project.PipeDefinition;

/** Loads records into a source's table. Several pipes may share one. */
public record Pipe(NodeInfo info, Storage storage, Source target, PipeDefinition definition) implements Buildable {
    @Override
    public String kind() {
        return "pipe";
    }
}
