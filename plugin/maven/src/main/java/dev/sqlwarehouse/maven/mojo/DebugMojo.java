package dev.sqlwarehouse.maven.mojo;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.maven.WarehouseMojo;
import org.apache.maven.plugins.annotations.Mojo;

/** Tries the connection and loads the project. */
@Mojo(name = "debug", requiresProject = false, threadSafe = true, configurator = "map-oriented")
public final class DebugMojo extends WarehouseMojo {
    public DebugMojo() {
        super(Goal.DEBUG);
    }
}
