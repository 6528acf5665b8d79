package dev.sqlwarehouse.template.jinja.python;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Stream;

/** Stands for a name that dbt or Python has, and that is absent here. Unlike an undefined one, it refuses every use. */
public record Unsupported(String name) implements PyObject {
    /** Says that a template needs what is absent here, which is no mistake of the project's. */
    public static final class Refusal extends WarehouseException {
        private static final long serialVersionUID = 1L;

        public Refusal(Location location, String cause, String fix) {
            super(location, cause, fix);
        }
    }

    /** Returns the member of that type, if it is listed as absent. */
    public static Optional<Py> memberOf(String type, String name) {
        return Listed.NAMES.contains(type + "." + name) ? Optional.of(new Unsupported(name)) : Optional.empty();
    }

    /** The list is read only once a name has been missed. */
    private static final class Listed {
        static final Set<String> NAMES = read();

        private static Set<String> read() {
            var byType = new Properties();
            try (InputStream text = requireNonNull(Unsupported.class.getResourceAsStream("unsupported.properties"))) {
                byType.load(text);
            } catch (IOException unreadable) {
                throw new UncheckedIOException(unreadable);
            }
            return byType.stringPropertyNames().stream()
                    .flatMap(type -> Stream.of(byType.getProperty(type).split("\\s+", -1))
                            .map(name -> type + "." + name))
                    .collect(toSet());
        }
    }

    public WarehouseException refusal() {
        return new Refusal(
                Location.NONE, "'" + name + "' is not supported", "do without it, or leave this node to dbt");
    }

    @Override
    public String type() {
        return "function";
    }

    @Override
    public String repr() {
        throw refusal();
    }

    @Override
    public boolean isTrue() {
        throw refusal();
    }

    @Override
    public Optional<Py> attribute(String member) {
        throw refusal();
    }

    @Override
    public WarehouseException misuse(String done) {
        return refusal();
    }
}
