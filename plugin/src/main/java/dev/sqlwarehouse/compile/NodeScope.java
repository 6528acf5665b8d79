package dev.sqlwarehouse.compile;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.Mapping;
import dev.sqlwarehouse.template.Scope;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** Answers one rendering of a node, and notes what it asked for. */
final class NodeScope implements Scope {
    private final References references;
    private final String id;
    private final boolean incremental;
    private final Instant instant;
    private final Map<String, String> answers = new LinkedHashMap<>();
    private final Set<String> parents = new LinkedHashSet<>();
    private final Set<ChangeStream> streams = new LinkedHashSet<>();
    private Mapping config = Mapping.empty(Location.NONE);
    private boolean askedIncremental;
    private boolean askedInstant;

    NodeScope(References references, String id, boolean incremental, Instant instant) {
        this.references = references;
        this.id = id;
        this.incremental = incremental;
        this.instant = instant;
    }

    @Override
    public String ref(String name) {
        return read(references.ref(name));
    }

    @Override
    public String source(String source, String table) {
        return read(references.source(source, table));
    }

    @Override
    public String stream(String name) {
        ChangeStream stream = references.stream(name);
        streams.add(stream);
        parents.add(stream.inputId());
        return stream.placeholder().quoted();
    }

    Set<ChangeStream> streams() {
        return streams;
    }

    private String read(References.Referent referent) {
        parents.add(referent.id());
        answers.put(referent.id(), references.sqlOf(referent.id()));
        return referent.sql();
    }

    @Override
    public String self() {
        String sql = references.sqlOf(id);
        answers.put(id, sql);
        if (sql.isEmpty()) {
            throw new WarehouseException("'this' has no meaning here", "name the relation with ref()");
        }
        return sql;
    }

    @Override
    public boolean isIncremental() {
        askedIncremental = true;
        return incremental;
    }

    @Override
    public Instant runStartedAt() {
        askedInstant = true;
        return instant;
    }

    @Override
    public void configure(Mapping more) {
        config = Configs.layer(config, more);
    }

    Mapping config() {
        return config;
    }

    Set<String> parents() {
        return parents;
    }

    boolean askedIncremental() {
        return askedIncremental;
    }

    boolean askedInstant() {
        return askedInstant;
    }

    /** Whether a relation that it was given has since turned out to lie elsewhere. */
    boolean isOutdated() {
        return answers.entrySet().stream()
                .anyMatch(answer -> !references.sqlOf(answer.getKey()).equals(answer.getValue()));
    }
}
