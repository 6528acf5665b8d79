package dev.sqlwarehouse.manifest;

import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.manifest.config.Storage;
import dev.sqlwarehouse.project.pipe.DatabaseInput;
import dev.sqlwarehouse.project.pipe.PipeDefinition;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Loads records into a source's table. Several pipes may share one. */
public record Pipe(NodeInfo info, Storage storage, Source target, PipeDefinition definition) implements Buildable {
    @Override
    public NodeKind kind() {
        return NodeKind.PIPE;
    }

    /** Returns whether it keeps its table equal to an application's, and so does not append to it. */
    public boolean isMirror() {
        return database().isPresent();
    }

    public Optional<DatabaseInput> database() {
        return definition.input() instanceof DatabaseInput database ? Optional.of(database) : Optional.empty();
    }

    /** Returns the names of those pipes of its table that make other rows of the same records, as with another constant. */
    public Set<String> unlike(List<Pipe> all) {
        return all.stream()
                .filter(other ->
                        other.relation().equals(relation()) && !other.mapping().equals(mapping()))
                .map(other -> other.definition.name())
                .collect(toSet());
    }

    private Set<List<Object>> mapping() {
        return definition.fields().stream()
                .map(field -> List.<Object>of(field.column(), field.origin(), field.epoch(), field.unit()))
                .collect(toSet());
    }
}
