package dev.sqlwarehouse.maven.mojo;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.maven.WarehouseMojo;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;

/** Renders the project's SQL, without a connection. */
@Mojo(
        name = "compile",
        defaultPhase = LifecyclePhase.COMPILE,
        requiresProject = false,
        threadSafe = true,
        configurator = "map-oriented")
public final class CompileMojo extends WarehouseMojo {
    public CompileMojo() {
        super(Goal.COMPILE);
    }
}
