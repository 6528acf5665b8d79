package dev.sqlwarehouse.template.jinja.python;

import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Represents a value of any other type, such as a date or one of dbt's relations. */
public non-sealed interface PyObject extends Py {
    /** Returns the result of an arithmetic operator with this value on the left. */
    default Optional<Py> apply(String operator, Py right) {
        return Optional.empty();
    }

    default OptionalInt compareWith(Py other) {
        return OptionalInt.empty();
    }

    /** Returns whether Jinja's test {@code mapping} holds. */
    default boolean isMapping() {
        return false;
    }

    /** Returns whether {@code in} asks it for an item, as it does a dict. */
    default boolean holdsNames() {
        return false;
    }

    /** Returns an object of names that are reached with a dot, such as a module's. */
    static PyObject of(String type, Function<String, @Nullable Py> members) {
        return new PyObject() {
            @Override
            public String type() {
                return type;
            }

            @Override
            public Optional<Py> attribute(String name) {
                return Optional.ofNullable(members.apply(name));
            }
        };
    }
}
