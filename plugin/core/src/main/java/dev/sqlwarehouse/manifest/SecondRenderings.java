package dev.sqlwarehouse.manifest;

import dev.sqlwarehouse.sql.Referent;
import dev.sqlwarehouse.template.WarehouseReader;
import dev.sqlwarehouse.template.WarehouseWriter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiFunction;

/** Lists the templates that read the warehouse. What the manifest has of them was rendered with empty lists, and is never run. */
public record SecondRenderings(Map<String, OfNode> nodes, boolean ofHooks, Map<String, Script> scripts) {
    /** Builds a model, or runs a test, by statements of the project's own. It is given the node as it was last rendered. */
    public interface Script {
        Ending run(Node rendered, WarehouseWriter writer);
    }

    /** Holds the rows that a script wrote, or the failures that it found in a test and whether those pass the test's thresholds. */
    public record Ending(OptionalLong rows, boolean warns, boolean fails) {}
    /** Says for which values of {@code is_incremental()} a template is wanted. The other may read what is not there. */
    public enum Branches {
        FULL,
        INCREMENTAL,
        BOTH;

        public boolean include(boolean incremental) {
            return this != (incremental ? FULL : INCREMENTAL);
        }
    }

    /** {@code render} gives the node with the SQL to run. Its fingerprint stays that of the first rendering. */
    public record OfNode(List<Referent> named, BiFunction<WarehouseReader, Branches, Node> render) {}

    public boolean has(Node node) {
        return nodes.containsKey(node.id());
    }

    public boolean isEmpty() {
        return nodes.isEmpty() && !ofHooks && scripts.isEmpty();
    }

    public Optional<Script> scriptOf(Node node) {
        return Optional.ofNullable(scripts.get(node.id()));
    }
}
