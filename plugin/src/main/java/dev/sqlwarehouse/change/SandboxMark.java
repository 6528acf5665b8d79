package dev.sqlwarehouse.change;

import static java.util.stream.Collectors.toMap;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.run.WarehouseState;
import dev.sqlwarehouse.state.Position;
import dev.sqlwarehouse.state.Positions;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** What a sandbox's state says of it: whose sandbox it is, and every schema that it has taken. */
public record SandboxMark(String base, Set<String> schemas) {
    private static final String READER = "sandbox";

    public static Optional<SandboxMark> of(WarehouseState warehouse) {
        Position stored = warehouse.positions().of(READER);
        return Optional.of(new SandboxMark(
                        stored.get("base"),
                        new TreeSet<>(stored.nested("schemas").values().keySet())))
                .filter(mark -> !mark.base.isEmpty());
    }

    /** Without {@code -Dbase}, a goal would write to a {@code target_schema}, run pipes, and read what no longer differs. */
    public static void refuseUnlessAbsent(WarehouseState warehouse, String schema) {
        of(warehouse).ifPresent(mark -> {
            throw new WarehouseException(
                    schema + " is a sandbox of " + mark.base,
                    "pass -Dbase=" + mark.base + "; or drop the sandbox with mvn warehouse:prune -Dall -Ddrop");
        });
    }

    Step save(Positions positions) {
        Map<String, String> taken = schemas.stream().collect(toMap(schema -> schema, schema -> "taken"));
        return positions.move(READER, Position.NONE.with("base", base).with("schemas", new Position(taken)));
    }
}
