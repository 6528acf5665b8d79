package dev.sqlwarehouse.maven.mojo;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.maven.WarehouseMojo;
import org.apache.maven.plugins.annotations.Mojo;

/** Tells what a build would change. */
@Mojo(name = "plan", requiresProject = false, threadSafe = true, configurator = "map-oriented")
public final class PlanMojo extends WarehouseMojo {
    public PlanMojo() {
        super(Goal.PLAN);
    }
}
