package dev.sqlwarehouse.maven.mojo;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.maven.WarehouseMojo;
import org.apache.maven.plugins.annotations.Mojo;

/** Lists or drops what the project built and no longer defines. */
@Mojo(name = "prune", requiresProject = false, threadSafe = true, configurator = "map-oriented")
public final class PruneMojo extends WarehouseMojo {
    public PruneMojo() {
        super(Goal.PRUNE);
    }
}
