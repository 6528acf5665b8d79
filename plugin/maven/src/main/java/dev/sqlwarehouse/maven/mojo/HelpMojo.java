package dev.sqlwarehouse.maven.mojo;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.maven.WarehouseMojo;
import org.apache.maven.plugins.annotations.Mojo;

/** Lists goals and settings. */
@Mojo(name = "help", requiresProject = false, aggregator = true, threadSafe = true, configurator = "map-oriented")
public final class HelpMojo extends WarehouseMojo {
    public HelpMojo() {
        super(Goal.HELP);
    }
}
