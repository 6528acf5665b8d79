package dev.sqlwarehouse.lineage;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.analysis.lineage.ColumnId;
import dev.sqlwarehouse.analysis.lineage.Projection;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.graph.Dag;
import dev.sqlwarehouse.graph.SelectorMethod;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Node;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Implements the selector method {@code column:}, whose {@code +} follows one column. It reads the SQL on first use. */
public final class ColumnSelector implements SelectorMethod {
    private final Manifest manifest;
    private @Nullable ColumnLineage lineage;

    public ColumnSelector(Manifest manifest) {
        this.manifest = manifest;
    }

    @Override
    public Set<String> pick(String value) {
        return Set.of(column(value).node());
    }

    @Override
    public Dag graphAround(String value, Dag whole) {
        ColumnId column = column(value);
        var reach = new ColumnReach(manifest, lineage());
        Set<String> kept = new HashSet<>(reach.upstream(column));
        kept.addAll(reach.downstream(column));
        Map<String, List<String>> parents = new HashMap<>();
        kept.forEach(id -> parents.put(
                id, whole.parentsOf(id).stream().filter(kept::contains).toList()));
        return new Dag(parents);
    }

    /** A selector cannot hold a space, a comma or a plus, so {@code ?} stands for any one character of a name. */
    private ColumnId column(String value) {
        Pattern pattern = Pattern.compile(
                Stream.of(value.split("\\?", -1)).map(Pattern::quote).collect(joining(".")),
                Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL);
        List<ColumnId> matches = !value.contains("?")
                ? List.of()
                : manifest.nodes().values().stream()
                        .flatMap(node -> lineage().of(node.id()).names().stream()
                                .filter(name -> pattern.matcher(node.name() + "." + name)
                                        .matches())
                                .map(name -> new ColumnId(node.id(), name)))
                        .toList();
        return matches.size() == 1 ? matches.get(0) : spelledOut(value);
    }

    private ColumnId spelledOut(String value) {
        if (!value.contains(".")) {
            throw new WarehouseException(
                    "'column:" + value + "' names no column",
                    "write column:MODEL.COLUMN or column:SOURCE.TABLE.COLUMN");
        }
        List<Node> tables = manifest.nodes().values().stream()
                .filter(ColumnLineage::hasColumns)
                .toList();
        String written = value.substring(0, value.lastIndexOf('.'));
        Node node = tables.stream()
                .filter(table -> value.startsWith(table.name() + "."))
                .max(Comparator.comparingInt(table -> table.name().length()))
                .orElseThrow(() -> new WarehouseException(
                        "the selector 'column:" + value + "' matches no model, seed, snapshot or source",
                        Spelling.suggest(
                                written,
                                tables.stream().map(Node::name).toList(),
                                "mvn warehouse:ls lists what there is")));
        String name = ColumnLineage.lowerCase(value.substring(node.name().length() + 1));
        if (name.isEmpty() || name.contains("*") || name.contains("?")) {
            throw new WarehouseException(
                    "'column:" + value + "' names no single column", "for all of them, select " + node.name() + "+");
        }
        Projection columns = lineage().of(node.id());
        if (columns.originOf(name).isEmpty()) {
            throw new WarehouseException(
                    node.name() + " has no column '" + name + "'",
                    Spelling.suggest(name, columns.names(), "mvn warehouse:docs lists its columns"));
        }
        return new ColumnId(node.id(), name);
    }

    private ColumnLineage lineage() {
        if (lineage == null) {
            lineage = new ColumnLineage(manifest, Map.of());
        }
        return lineage;
    }
}
