package dev.sqlwarehouse.template;

import dev.sqlwarehouse.project.Mapping;
import java.time.Instant;

/** The template functions whose answer depends on the node being rendered. */
public interface Scope {
    String ref(String name);

    String source(String source, String table);

    String stream(String name);

    /** The value of {@code this}. */
    String self();

    boolean isIncremental();

    Instant runStartedAt();

    /** Receives the arguments of a {@code <@config/>}. */
    void configure(Mapping config);
}
