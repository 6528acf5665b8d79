package dev.sqlwarehouse.materialize.lake;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.catalog.IcebergLog;
import dev.sqlwarehouse.engine.catalog.IcebergReader;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.materialize.plan.Planning;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.state.Positions;
import dev.sqlwarehouse.state.position.DynamicState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Stores the positions of a run's dynamic tables, all in one write, with the versions that their tables were left at. A table that
 * was written and whose position was not stored is at another version, so the next refresh knows without any mark from before.
 */
public record Settlement(Planning planning, IcebergReader metadata) {
    /** Returns the steps for the positions that are deferred. No two may be under way at once. */
    public List<Step> steps() {
        Map<Relation, List<Relation>> tables = new LinkedHashMap<>();
        planning.manifest().all(Model.class).stream()
                .map(Model::relation)
                .filter(own -> entryOf(own).isDeferred())
                .forEach(own -> tables.put(own, tablesOf(planning, own)));
        Map<Relation, Optional<String>> written = planning.cache()
                .iceberg()
                .writtenAmong(tables.values().stream().flatMap(List::stream).toList());
        Map<Relation, IcebergLog> logs = new HashMap<>(metadata.logsOf(List.copyOf(written.keySet())));
        logs.entrySet().removeIf(log -> !log.getValue().wasWrittenOnceAfter(requireNonNull(written.get(log.getKey()))));
        return tables.entrySet().stream()
                .map(each -> settle(each.getKey(), each.getValue(), written.keySet(), logs))
                .toList();
    }

    /** Where something else has written meanwhile, the position stays that of a refresh which broke off. */
    private Step settle(Relation own, List<Relation> tables, Set<Relation> written, Map<Relation, IcebergLog> logs) {
        DynamicState state = entryOf(own).get();
        if (tables.stream().anyMatch(table -> written.contains(table) && !logs.containsKey(table))) {
            return entryOf(own).save(state);
        }
        List<DynamicState.Table> left = new ArrayList<>(List.of(state.tables().own()));
        left.addAll(state.tables().auxiliary());
        for (int index = 0; index < tables.size(); index++) {
            IcebergLog log = logs.get(tables.get(index));
            if (log != null) {
                left.set(
                        index,
                        new DynamicState.Table(
                                log.head().rows(), left.get(index).lookUpColumn(), Optional.of(log.version())));
            }
        }
        return entryOf(own)
                .save(state.endedWith(new DynamicState.Tables(left.get(0), List.copyOf(left.subList(1, left.size())))));
    }

    /** Returns a dynamic table, and then its auxiliary tables. */
    public static List<Relation> tablesOf(Planning planning, Relation own) {
        Positions positions = planning.positions();
        return Stream.concat(
                        Stream.of(own),
                        IntStream.range(
                                        0,
                                        positions
                                                .ofDynamic(own)
                                                .get()
                                                .tables()
                                                .auxiliary()
                                                .size())
                                .mapToObj(index -> positions.sideTable(own, DynamicState.auxiliaryName(index))))
                .toList();
    }

    private Positions.Entry<DynamicState> entryOf(Relation own) {
        return planning.positions().ofDynamic(own);
    }
}
