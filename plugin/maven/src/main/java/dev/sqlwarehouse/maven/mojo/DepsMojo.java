package dev.sqlwarehouse.maven.mojo;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.maven.WarehouseMojo;
import org.apache.maven.plugins.annotations.Mojo;

/** Installs a dbt project's packages. */
@Mojo(name = "deps", requiresProject = false, threadSafe = true, configurator = "map-oriented")
public final class DepsMojo extends WarehouseMojo {
    public DepsMojo() {
        super(Goal.DEPS);
    }
}
