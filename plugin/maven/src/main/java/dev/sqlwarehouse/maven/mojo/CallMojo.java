package dev.sqlwarehouse.maven.mojo;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.maven.WarehouseMojo;
import org.apache.maven.plugins.annotations.Mojo;

/** Runs the statements that a macro yields. */
@Mojo(name = "call", requiresProject = false, threadSafe = true, configurator = "map-oriented")
public final class CallMojo extends WarehouseMojo {
    public CallMojo() {
        super(Goal.CALL);
    }
}
