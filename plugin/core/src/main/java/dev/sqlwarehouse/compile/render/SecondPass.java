package dev.sqlwarehouse.compile.render;

import dev.sqlwarehouse.manifest.SecondRenderings;
import dev.sqlwarehouse.template.WarehouseReader;
import java.util.Optional;
import java.util.function.Predicate;

/** Represents one rendering of a node, or of a template outside the graph, with the warehouse at hand. */
public final class SecondPass {
    /** Holds what a scope needs to read the warehouse. A template may name only the nodes that are {@code known} to come before it. */
    public record Connection(WarehouseReader reader, Ephemerals ephemerals, Predicate<String> known) {}

    private final Renderer first;
    private final WarehouseReader reader;
    private final Ephemerals ephemerals;

    SecondPass(Renderer first, Ephemerals ephemerals, WarehouseReader reader) {
        this.first = first;
        this.reader = reader;
        this.ephemerals = ephemerals.renderedAgain(
                model -> model.again(renderer(model.parents()::contains), SecondRenderings.Branches.FULL));
    }

    public Renderer renderer(Predicate<String> known) {
        return new Renderer(
                first.templates(),
                first.references(),
                first.settings(),
                Optional.of(new Connection(reader, ephemerals, known)));
    }

    public Ephemerals ephemerals() {
        return ephemerals;
    }

    public WarehouseReader reader() {
        return reader;
    }
}
