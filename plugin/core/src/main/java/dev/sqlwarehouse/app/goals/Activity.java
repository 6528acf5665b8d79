package dev.sqlwarehouse.app.goals;

import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.run.NodeResult;
import dev.sqlwarehouse.run.RunRequest;
import dev.sqlwarehouse.run.WarehouseState;
import dev.sqlwarehouse.run.queue.Execution;
import dev.sqlwarehouse.run.queue.Progress;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * Holds what one goal does differently from the others that work on selected nodes.
 *
 * @param ancestors settles what becomes of the ancestors that the selection reads
 * @param delivery hands the results to the user, once they have been logged
 */
public record Activity(
        Access access, BiFunction<Workload, WarehouseState, Workload> ancestors, Start start, Delivery delivery) {
    /** Says what a goal does to the warehouse. */
    public enum Access {
        /** It holds each node while it builds that. */
        BUILDS,
        /** It holds the whole warehouse, since it needs every table to stay as it is. */
        HOLDS_ALL,
        READS,
        /** It plans against empty stand-ins. */
        PLANS
    }

    interface Start {
        Execution apply(RunRequest request, Database database, WarehouseState warehouse, Progress progress);
    }

    interface Delivery {
        /** {@code selected} are the nodes that were asked for, without the ancestors that they needed. */
        void accept(
                Database database, Manifest rendered, Set<String> selected, List<NodeResult> results, Duration took);
    }
}
