package dev.sqlwarehouse.maven.mojo;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.maven.WarehouseMojo;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;

/** Records changes in the selected snapshots. */
@Mojo(
        name = "snapshot",
        defaultPhase = LifecyclePhase.PRE_INTEGRATION_TEST,
        requiresProject = false,
        threadSafe = true,
        configurator = "map-oriented")
public final class SnapshotMojo extends WarehouseMojo {
    public SnapshotMojo() {
        super(Goal.SNAPSHOT);
    }
}
