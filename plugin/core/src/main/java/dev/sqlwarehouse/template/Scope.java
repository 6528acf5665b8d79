package dev.sqlwarehouse.template;

import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.sql.Referent;
import java.time.Instant;
import java.util.Optional;

/** The template functions whose answer depends on the node being rendered. */
public interface Scope {
    /** That of the node which is rendered or tested; empty outside any. */
    default String id() {
        return "";
    }

    Referent ref(String name);

    Referent source(String source, String table);

    Referent stream(String name);

    /** The value of {@code this}. */
    Referent self();

    boolean isIncremental();

    Instant runStartedAt();

    /** Receives the arguments of a {@code <@config/>}. */
    void configure(Mapping config);

    /** Told of a name that the template asked for and did not print as it is. */
    default void computedWith(Referent referent) {}

    /** Empty where the warehouse can never be read. */
    default Optional<WarehouseAccess> warehouse() {
        return Optional.empty();
    }
}
