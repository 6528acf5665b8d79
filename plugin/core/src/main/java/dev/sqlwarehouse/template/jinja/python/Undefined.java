package dev.sqlwarehouse.template.jinja.python;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Represents what a name without a value gives. It prints as nothing and is empty; any other use is an error, for this {@code cause}. */
public record Undefined(String name, String cause) implements Py {
    public static Undefined named(String name) {
        return new Undefined(name, "'" + name + "' is undefined");
    }

    static Py memberOf(Py owner, String name) {
        return Unsupported.memberOf(owner.type(), name)
                .orElseGet(() -> new Undefined(
                        name, (owner instanceof PyNone ? "None" : "this " + owner.type()) + " has no '" + name + "'"));
    }

    @Override
    public String type() {
        return "Undefined";
    }

    @Override
    public String repr() {
        return "Undefined";
    }

    @Override
    public String str() {
        return "";
    }

    @Override
    public boolean isTrue() {
        return false;
    }

    @Override
    public boolean isGiven() {
        return false;
    }

    @Override
    public Optional<List<Py>> elements() {
        return Optional.of(List.of());
    }

    @Override
    public Optional<Py> attribute(String member) {
        throw misuse("");
    }

    @Override
    public Optional<Py> item(Py key) {
        throw misuse("");
    }

    @Override
    public WarehouseException misuse(String done) {
        return Py.error(cause);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Undefined;
    }

    @Override
    public int hashCode() {
        return 0;
    }
}
