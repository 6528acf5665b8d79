package dev.sqlwarehouse.maven.mojo;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.maven.WarehouseMojo;
import org.apache.maven.plugins.annotations.Mojo;

/** Lists the selected nodes. */
@Mojo(name = "ls", requiresProject = false, threadSafe = true, configurator = "map-oriented")
public final class LsMojo extends WarehouseMojo {
    public LsMojo() {
        super(Goal.LS);
    }
}
