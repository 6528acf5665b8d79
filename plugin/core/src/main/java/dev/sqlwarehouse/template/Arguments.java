package dev.sqlwarehouse.template;

import dev.sqlwarehouse.project.value.Value;
import java.time.temporal.Temporal;
import java.util.Optional;

/** The arguments of one call, as a language hands them to a function. */
public interface Arguments {
    int size();

    /** False where the template passed a name that has no value. */
    boolean isDefined(int index);

    Value value(int index);

    /** A {@code LocalDate} or an {@code Instant}, where the argument is a date or a time. */
    Optional<Temporal> temporal(int index);

    /** Where the call is made. */
    Scope scope();
}
