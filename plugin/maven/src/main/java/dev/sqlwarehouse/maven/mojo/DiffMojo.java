package dev.sqlwarehouse.maven.mojo;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.maven.WarehouseMojo;
import org.apache.maven.plugins.annotations.Mojo;

/** Compares a sandbox with its base. */
@Mojo(name = "diff", requiresProject = false, threadSafe = true, configurator = "map-oriented")
public final class DiffMojo extends WarehouseMojo {
    public DiffMojo() {
        super(Goal.DIFF);
    }
}
