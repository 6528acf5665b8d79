package dev.sqlwarehouse.compile;

import dev.sqlwarehouse.compile.render.Conventions;
import dev.sqlwarehouse.compile.render.Placement;
import dev.sqlwarehouse.compile.render.Rendering;
import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.artifact.Entry;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Makes nodes. Where the project's conventions ask for it, one that cannot be built keeps its place in the graph, and fails in its turn. */
record FaultyNodes(NodeFactory maker) {
    private static final Set<String> PLACING =
            Set.of("tags", "meta", "description", "schema", "alias", "target_schema");

    Optional<Node> make(Rendering rendering, Problems problems) {
        Conventions conventions = maker.settings().conventions();
        if (!conventions.failsNodesInTheirTurn() || rendering.isEphemeral()) {
            return maker.make(rendering);
        }
        Optional<Problem> refusal = conventions.refusalOf(rendering.draft());
        if (refusal.isPresent()) {
            return failing(rendering, List.of(refusal.get()));
        }
        try {
            Optional<Node> node = maker.make(rendering);
            if (node.orElse(null) instanceof Buildable built) {
                new Placement(maker.settings()).refuseLongNames(rendering.draft(), built.relation());
            }
            return node;
        } catch (WarehouseException mistake) {
            Optional<Node> node = failing(rendering, mistake.problems());
            problems.warn(mistake.getMessage());
            return node;
        }
    }

    /** The node gets the least config that its kind needs. None of it is ever used, since its rendering fails first. */
    private Optional<Node> failing(Rendering rendering, List<Problem> why) {
        Map<String, String> needed = switch (rendering.draft().section()) {
            case MODELS -> Map.of("materialized", "table");
            case SNAPSHOTS -> Map.of("unique_key", "id", "strategy", "check", "check_cols", "all");
            case SEEDS, DATA_TESTS -> Map.of();
        };
        var config = new Entry(rendering.config().filter(PLACING::contains));
        needed.forEach(config::put);
        Optional<Node> node = maker.make(rendering.with(config.done()));
        node.ifPresent(made -> maker.late().add(made, List.of(), (pass, branches) -> {
            throw new WarehouseException(why);
        }));
        return node;
    }
}
