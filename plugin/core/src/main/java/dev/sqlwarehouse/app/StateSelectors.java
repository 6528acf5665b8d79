package dev.sqlwarehouse.app;

import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.api.Status;
import dev.sqlwarehouse.app.goals.GoalNodes;
import dev.sqlwarehouse.change.UnfinishedChanges;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.graph.SelectorMethod;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.report.PriorManifest;
import dev.sqlwarehouse.run.WarehouseState;
import dev.sqlwarehouse.state.RunHistory;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Provides the selector methods {@code state:} and {@code result:}. They read the warehouse, or {@code -Dstate}, on first use. */
final class StateSelectors {
    private static final List<String> STATES = List.of("modified", "new", "unmodified", "old");

    private final Optional<Path> stateFolder;
    private final Connector connector;
    private final Manifest manifest;
    private @Nullable WarehouseState warehouse;

    private StateSelectors(Manifest manifest, Optional<Path> stateFolder, Connector connector) {
        this.stateFolder = stateFolder;
        this.connector = connector;
        this.manifest = manifest;
    }

    static Map<String, SelectorMethod> of(Manifest manifest, Optional<Path> stateFolder, Connector connector) {
        var selectors = new StateSelectors(manifest, stateFolder, connector);
        return Map.of("state", selectors::byState, "result", selectors::byResult);
    }

    private Set<String> byState(String value) {
        refuseOtherThan(STATES, "state", value);
        Function<Node, Optional<String>> earlier = stateFolder
                .map(PriorManifest::read)
                .<Function<Node, Optional<String>>>map(prior -> node -> prior.fingerprint(node.id()))
                .orElse(this::lastBuilt);
        Set<String> unfinished = stateFolder.isPresent() ? Set.of() : unfinished();
        return ids(node -> {
            Optional<String> fingerprint = earlier.apply(node);
            boolean same = fingerprint.filter(node.info().definition()::matches).isPresent()
                    && !unfinished.contains(node.id());
            return switch (value) {
                case "modified" -> !same;
                case "unmodified" -> same;
                case "new" -> fingerprint.isEmpty();
                default -> fingerprint.isPresent();
            };
        });
    }

    // Sources and ephemeral models are never built; a change in one shows in the SQL of those that read it.
    private Optional<String> lastBuilt(Node node) {
        if (!GoalNodes.takes(Goal.BUILD, node)) {
            return Optional.of(node.info().fingerprint());
        }
        boolean gone = node instanceof Buildable built && warehouse().isMissing(built);
        return gone
                ? Optional.empty()
                : warehouse().history().lastSuccess(node.id()).map(RunHistory.Entry::fingerprint);
    }

    private Set<String> unfinished() {
        RunHistory history = warehouse().history();
        try (Database database = connector.read()) {
            return UnfinishedChanges.of(manifest, history, database.withSession(history::lastChanges));
        }
    }

    private Set<String> byResult(String value) {
        refuseOtherThan(Mapping.words(Status.class), "result", value);
        return ids(node -> warehouse()
                .history()
                .latest(node.id())
                .filter(entry -> entry.status().word().equals(value))
                .isPresent());
    }

    private static void refuseOtherThan(List<String> valid, String method, String value) {
        if (!valid.contains(value)) {
            throw new WarehouseException(
                    "'" + method + ":" + value + "' is not a selector", Spelling.suggest(value, valid, ""));
        }
    }

    private Set<String> ids(Predicate<Node> test) {
        return manifest.nodes().values().stream().filter(test).map(Node::id).collect(toSet());
    }

    private WarehouseState warehouse() {
        if (warehouse == null) {
            warehouse = connector.state(manifest);
        }
        return warehouse;
    }
}
