package dev.sqlwarehouse.template;

import dev.sqlwarehouse.project.value.Value;
import java.time.temporal.Temporal;
import java.util.Optional;

/** Holds the arguments of one call, as a language hands them to a function. */
public interface Arguments {
    int size();

    /** Returns false where the template passed a name that has no value. */
    boolean isDefined(int index);

    Value value(int index);

    /** Returns a {@code LocalDate} or an {@code Instant}, where the argument is a date or a time. */
    Optional<Temporal> temporal(int index);

    /** Returns where the call is made. */
    Scope scope();
}
