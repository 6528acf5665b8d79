package dev.sqlwarehouse.app.goals;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.manifest.Check;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.Pipe;
import dev.sqlwarehouse.manifest.Seed;
import dev.sqlwarehouse.manifest.Snapshot;
import dev.sqlwarehouse.manifest.Source;
import dev.sqlwarehouse.materialize.Audit;

/** Says which nodes each goal works on. */
public final class GoalNodes {
    private GoalNodes() {}

    /** Returns whether the goal works on such a node, once it is selected. */
    public static boolean takes(Goal goal, Node node) {
        return switch (goal) {
            case RUN -> node.runs() && node instanceof Model;
            case SNAPSHOT -> node instanceof Snapshot;
            case SEED -> node instanceof Seed;
            case INGEST -> node instanceof Pipe;
            case TEST -> node instanceof Check;
            case DEV -> node.runs() && !(node instanceof Snapshot) && !(node instanceof Pipe);
            case AUDIT -> Audit.applies(node);
            case FRESHNESS ->
                node instanceof Source source && source.freshness().isPresent();
            default -> node.runs();
        };
    }
}
