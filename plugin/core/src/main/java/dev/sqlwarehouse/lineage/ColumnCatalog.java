package dev.sqlwarehouse.lineage;

import static dev.sqlwarehouse.lineage.ColumnLineage.lowerCase;

import dev.sqlwarehouse.analysis.lineage.ColumnId;
import dev.sqlwarehouse.analysis.lineage.Origin;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.project.ColumnDefinition;
import dev.sqlwarehouse.sql.Column;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Lists every column that the SQL, the YAML or the database tells of, with what is known about it. */
public final class ColumnCatalog {
    /** {@code describedAt} is the column whose YAML has the description, which is another one if it is inherited. */
    public record Entry(
            ColumnId id, String name, String type, Origin origin, String description, ColumnId describedAt) {}

    private final ColumnLineage lineage;
    private final Map<String, Map<String, Entry>> entriesByNode = new HashMap<>();

    /** {@code stored} has, by node id, the columns that the database holds. */
    public ColumnCatalog(Manifest manifest, Map<String, List<Column>> stored) {
        lineage = new ColumnLineage(manifest, stored);
        List<Node> tables = manifest.nodes().values().stream()
                .filter(ColumnLineage::hasColumns)
                .toList();
        Map<String, Set<String>> names = names(tables, stored);
        for (Node node : tables) {
            Map<String, Entry> entries = new LinkedHashMap<>();
            names.getOrDefault(node.id(), Set.of())
                    .forEach(name -> entries.put(name, entry(node, name, stored.getOrDefault(node.id(), List.of()))));
            entriesByNode.put(node.id(), entries);
        }
    }

    public ColumnLineage lineage() {
        return lineage;
    }

    public List<Entry> columnsOf(String nodeId) {
        return List.copyOf(entriesByNode.getOrDefault(nodeId, Map.of()).values());
    }

    public Stream<Entry> all() {
        return entriesByNode.values().stream().flatMap(entries -> entries.values().stream());
    }

    // Readers come first, because an undescribed table has at least the columns that they take from it.
    private Map<String, Set<String>> names(List<Node> tables, Map<String, List<Column>> stored) {
        Map<String, Set<String>> names = new HashMap<>();
        List<Node> readersFirst = new ArrayList<>(tables);
        Collections.reverse(readersFirst);
        for (Node node : readersFirst) {
            Set<String> own = new LinkedHashSet<>(lineage.of(node.id()).names());
            stored.getOrDefault(node.id(), List.of()).forEach(column -> own.add(lowerCase(column.name())));
            node.info().properties().columns().forEach(column -> own.add(lowerCase(column.name())));
            own.addAll(names.getOrDefault(node.id(), Set.of()));
            own.remove("");
            names.put(node.id(), own);
            Stream.concat(
                            own.stream().map(name -> lineage.originOf(new ColumnId(node.id(), name))),
                            Stream.of(lineage.of(node.id()).rows()))
                    .flatMap(origin -> origin.inputs().stream().sorted())
                    .forEach(input -> names.computeIfAbsent(input.node(), unused -> new LinkedHashSet<>())
                            .add(input.column()));
        }
        return names;
    }

    private Entry entry(Node node, String name, List<Column> stored) {
        var id = new ColumnId(node.id(), name);
        Origin origin = lineage.originOf(id);
        Optional<Column> built = Column.find(stored, name);
        Optional<ColumnDefinition> written = node.info().properties().columns().stream()
                .filter(column -> lowerCase(column.name()).equals(name))
                .findFirst();
        String description = written.map(ColumnDefinition::description).orElse("");
        Optional<Entry> donor = description.isBlank() ? donor(origin) : Optional.empty();
        return new Entry(
                id,
                built.map(Column::name)
                        .or(() -> written.map(ColumnDefinition::name))
                        .orElse(name),
                built.map(column -> column.type().standardName())
                        .or(() -> written.flatMap(ColumnDefinition::dataType))
                        .orElse(""),
                origin,
                donor.map(Entry::description).orElse(description),
                donor.map(Entry::describedAt).orElse(id));
    }

    /** Returns the column to inherit a description from. The branches of a union must agree on it. */
    private Optional<Entry> donor(Origin origin) {
        List<Entry> inputs = origin.inputs().stream()
                .sorted()
                .flatMap(input -> Stream.ofNullable(
                        entriesByNode.getOrDefault(input.node(), Map.of()).get(input.column())))
                .toList();
        boolean agree = inputs.stream().map(Entry::description).distinct().count() == 1;
        return origin.kind() == Origin.Kind.COPIED && agree
                ? Optional.of(inputs.get(0))
                        .filter(input -> !input.description().isBlank())
                : Optional.empty();
    }
}
