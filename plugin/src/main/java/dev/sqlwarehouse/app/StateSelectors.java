package dev.sqlwarehouse.app;

import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.compile.Buildable;
import dev.sqlwarehouse.compile.Manifest;
import dev.sqlwarehouse.compile.Node;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.graph.SelectorMethod;
import dev.sqlwarehouse.project.Mapping;
import dev.sqlwarehouse.run.Status;
import dev.sqlwarehouse.run.Survey;
import dev.sqlwarehouse.state.RunHistory;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The selector methods {@code state:} and {@code result:}. They read the warehouse, or {@code -Dstate}, on first use. */
final class StateSelectors {
    private static final List<String> STATES = List.of("modified", "new", "unmodified", "old");

    private final Workspace workspace;
    private final Manifest manifest;
    private @Nullable Survey survey;

    private StateSelectors(Workspace workspace, Manifest manifest) {
        this.workspace = workspace;
        this.manifest = manifest;
    }

    static Map<String, SelectorMethod> of(Workspace workspace, Manifest manifest) {
        var selectors = new StateSelectors(workspace, manifest);
        return Map.of("state", selectors::byState, "result", selectors::byResult);
    }

    private Set<String> byState(String value) {
        refuseOtherThan(STATES, "state", value);
        Function<Node, Optional<String>> earlier = workspace
                .priorManifest()
                .<Function<Node, Optional<String>>>map(prior -> node -> prior.fingerprint(node.id()))
                .orElse(this::lastBuilt);
        return ids(node -> {
            Optional<String> fingerprint = earlier.apply(node);
            boolean same = fingerprint.equals(Optional.of(node.info().fingerprint()));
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
        if (!Goal.BUILD.takes(node)) {
            return Optional.of(node.info().fingerprint());
        }
        boolean gone = node instanceof Buildable built
                && survey().kindOf(built.relation()).isEmpty();
        return survey().history().lastSuccess(node.id()).filter(unused -> !gone).map(RunHistory.Entry::fingerprint);
    }

    private Set<String> byResult(String value) {
        refuseOtherThan(Mapping.words(Status.class), "result", value);
        return ids(node -> survey().history()
                .latest(node.id())
                .filter(entry -> entry.status().equals(value))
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

    private Survey survey() {
        if (survey == null) {
            survey = workspace.survey(manifest);
        }
        return survey;
    }
}
