package dev.sqlwarehouse.maven.mojo;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.maven.WarehouseMojo;
import org.apache.maven.plugins.annotations.Mojo;

/** Builds and tests what each save changes, until it is stopped. */
@Mojo(name = "dev", requiresProject = false, threadSafe = true, configurator = "map-oriented")
public final class DevMojo extends WarehouseMojo {
    public DevMojo() {
        super(Goal.DEV);
    }
}
