package dev.sqlwarehouse.maven.mojo;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.maven.WarehouseMojo;
import org.apache.maven.plugins.annotations.Mojo;

/** Prints the rows of a node or a query. */
@Mojo(name = "show", requiresProject = false, threadSafe = true, configurator = "map-oriented")
public final class ShowMojo extends WarehouseMojo {
    public ShowMojo() {
        super(Goal.SHOW);
    }
}
