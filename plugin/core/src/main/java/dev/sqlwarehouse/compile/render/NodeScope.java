package dev.sqlwarehouse.compile.render;

import dev.sqlwarehouse.compile.config.ConfigLayers;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.manifest.ChangeStream;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.sql.Referent;
import dev.sqlwarehouse.template.Scope;
import dev.sqlwarehouse.template.WarehouseAccess;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Answers one rendering of a node, and notes what it asked for. */
public final class NodeScope implements Scope {
    private final References references;
    private final Conventions conventions;
    private final String id;
    private final boolean incremental;
    private final Instant instant;
    private final Map<String, Referent> answers = new LinkedHashMap<>();
    private final Set<String> parents = new LinkedHashSet<>();
    private final Set<ChangeStream> streams = new LinkedHashSet<>();
    private Mapping config = Mapping.empty(Location.NONE);
    private boolean askedIncremental;
    private boolean askedInstant;
    private final Predicate<String> known;
    private final ScopeRelations relations;
    private final WarehouseAccess warehouse;

    NodeScope(Renderer renderer, String id, boolean incremental, Instant instant) {
        this.references = renderer.references();
        this.conventions = renderer.settings().conventions();
        this.known = renderer.connection().map(SecondPass.Connection::known).orElse(any -> true);
        this.relations = new ScopeRelations(this, renderer);
        this.warehouse = new WarehouseAccess(renderer.connection().map(SecondPass.Connection::reader), relations);
        this.id = id;
        this.incremental = incremental;
        this.instant = instant;
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public Referent ref(String name) {
        return read(references.ref(name));
    }

    @Override
    public Referent source(String source, String table) {
        Referent referent = references.source(source, table);
        return warehouse.isConnected() && conventions.choosesSourcesLate(id) ? answer(referent) : read(referent);
    }

    @Override
    public Referent stream(String name) {
        ChangeStream stream = references.stream(name);
        refuseIfUnknown(stream.id(), name);
        streams.add(stream);
        parents.add(stream.inputId());
        return answer(references.byId(stream.id()).orElseThrow());
    }

    public Set<ChangeStream> streams() {
        return streams;
    }

    private void refuseIfUnknown(String other, String name) {
        if (!other.equals(id) && !known.test(other)) {
            throw new WarehouseException(
                    "'" + name
                            + "' is named only once the template has read the warehouse, which is too late to order the run",
                    "name it outside the loop or condition too, as in "
                            + conventions.dependingOn("ref('" + name + "')"));
        }
    }

    @Override
    public Optional<WarehouseAccess> warehouse() {
        return Optional.of(warehouse);
    }

    public ScopeRelations relations() {
        return relations;
    }

    public boolean askedWarehouse() {
        return warehouse.wasAsked();
    }

    public boolean lacksAnswers() {
        return warehouse.lacksAnswers();
    }

    private Referent read(Referent referent) {
        refuseIfUnknown(referent.id(), referent.id().substring(referent.id().lastIndexOf('.') + 1));
        parents.add(referent.id());
        return answer(referent);
    }

    private Referent answer(Referent referent) {
        answers.put(referent.id(), referent);
        return referent;
    }

    /** Returns the relations that it has named. */
    public Collection<Referent> answers() {
        return answers.values();
    }

    @Override
    public Referent self() {
        return answer(references
                .byId(id)
                .orElseThrow(
                        () -> new WarehouseException("'this' has no meaning here", "name the relation with ref()")));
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
        config = ConfigLayers.layer(config, more);
    }

    @Override
    public void computedWith(Referent referent) {
        references.computedWith().add(referent.id());
    }

    public Mapping config() {
        return config;
    }

    public Set<String> parents() {
        return parents;
    }

    boolean askedIncremental() {
        return askedIncremental;
    }

    public boolean askedInstant() {
        return askedInstant;
    }

    /** Returns whether a relation that it was given has since turned out to lie elsewhere. */
    boolean isOutdated() {
        return answers.values().stream()
                .anyMatch(answer -> !references.byId(answer.id()).equals(Optional.of(answer)));
    }
}
