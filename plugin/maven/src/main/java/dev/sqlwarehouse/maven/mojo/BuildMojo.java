package dev.sqlwarehouse.maven.mojo;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.maven.WarehouseMojo;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;

/** Builds and tests all selected nodes in graph order. */
@Mojo(
        name = "build",
        defaultPhase = LifecyclePhase.INTEGRATION_TEST,
        requiresProject = false,
        threadSafe = true,
        configurator = "map-oriented")
public final class BuildMojo extends WarehouseMojo {
    public BuildMojo() {
        super(Goal.BUILD);
    }
}
