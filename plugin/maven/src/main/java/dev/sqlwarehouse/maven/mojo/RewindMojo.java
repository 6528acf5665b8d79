package dev.sqlwarehouse.maven.mojo;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.maven.WarehouseMojo;
import org.apache.maven.plugins.annotations.Mojo;

/** Takes a snapshot back to an earlier instant. */
@Mojo(name = "rewind", requiresProject = false, threadSafe = true, configurator = "map-oriented")
public final class RewindMojo extends WarehouseMojo {
    public RewindMojo() {
        super(Goal.REWIND);
    }
}
