package dev.sqlwarehouse.maven.mojo;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.maven.WarehouseMojo;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;

/** Binds all SQL against the engine, with no rows and no writes. */
@Mojo(
        name = "check",
        defaultPhase = LifecyclePhase.TEST,
        requiresProject = false,
        threadSafe = true,
        configurator = "map-oriented")
public final class CheckMojo extends WarehouseMojo {
    public CheckMojo() {
        super(Goal.CHECK);
    }
}
