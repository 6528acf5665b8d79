package dev.sqlwarehouse.state.position;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.stored.Fields;
import java.util.Optional;
import java.util.Set;

/** Marks a schema as a sandbox of {@code base}, and lists every schema that the sandbox has taken. */
public record SandboxMark(String base, Set<String> schemas) {
    public static final Codec<Optional<SandboxMark>> CODEC = new Codec<>(
            fields -> fields.optional("base")
                    .map(base ->
                            new SandboxMark(base, fields.nested("schemas").all().keySet())),
            mark -> mark.map(own ->
                            new Fields().put("base", own.base).put("schemas", Fields.ofNames(own.schemas, "taken")))
                    .orElseGet(Fields::new));

    /** Without {@code -Dbase}, a goal would write to a {@code target_schema}, run pipes, and read what no longer differs. */
    public WarehouseException refusalAsBase(String schema) {
        return new WarehouseException(
                schema + " is a sandbox of " + base,
                "pass -Dbase=" + base + "; or drop the sandbox with mvn warehouse:prune -Dall -Ddrop");
    }
}
