package dev.sqlwarehouse.maven.mojo;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.maven.WarehouseMojo;
import org.apache.maven.plugins.annotations.Mojo;

/** Keeps pipes and dynamic tables fresh until it is stopped. */
@Mojo(name = "watch", requiresProject = false, threadSafe = true, configurator = "map-oriented")
public final class WatchMojo extends WarehouseMojo {
    public WatchMojo() {
        super(Goal.WATCH);
    }
}
