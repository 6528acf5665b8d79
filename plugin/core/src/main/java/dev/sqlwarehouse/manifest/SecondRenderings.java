package dev.sqlwarehouse.manifest;

import dev.sqlwarehouse.sql.Referent;
import dev.sqlwarehouse.template.WarehouseReader;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** Lists the templates that read the warehouse. What the manifest has of them was rendered with empty lists, and is never run. */
public record SecondRenderings(Map<String, OfNode> nodes, boolean ofHooks) {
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
        return nodes.isEmpty() && !ofHooks;
    }
}
