package dev.sqlwarehouse.template;

import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.sql.Referent;
import java.time.Instant;
import java.util.Optional;

/** Provides the template functions whose answer depends on the node being rendered. */
public interface Scope {
    /** Returns the id of the node that is rendered or tested, which is empty outside any. */
    default String id() {
        return "";
    }

    Referent ref(String name);

    Referent source(String source, String table);

    Referent stream(String name);

    /** Returns the value of {@code this}. */
    Referent self();

    boolean isIncremental();

    Instant runStartedAt();

    /** Receives the arguments of a {@code <@config/>}. */
    void configure(Mapping config);

    /** Is told of a name that the template asked for and did not print as it is. */
    default void computedWith(Referent referent) {}

    /** The result is empty where the warehouse can never be read. */
    default Optional<WarehouseAccess> warehouse() {
        return Optional.empty();
    }
}
