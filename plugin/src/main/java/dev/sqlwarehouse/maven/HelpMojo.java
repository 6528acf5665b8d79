package dev.sqlwarehouse.maven;

import dev.sqlwarehouse.app.Goal;
import org.apache.maven.plugins.annotations.Mojo;

/** Lists goals and settings. */
@Mojo(name = "help", requiresProject = false, aggregator = true, threadSafe = true)
public final class HelpMojo extends WarehouseMojo {
    public HelpMojo() {
        super(Goal.HELP);
    }
}
