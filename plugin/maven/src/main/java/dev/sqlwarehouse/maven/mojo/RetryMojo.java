package dev.sqlwarehouse.maven.mojo;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.maven.WarehouseMojo;
import org.apache.maven.plugins.annotations.Mojo;

/** Runs again what failed or was skipped in the last run. */
@Mojo(name = "retry", requiresProject = false, threadSafe = true, configurator = "map-oriented")
public final class RetryMojo extends WarehouseMojo {
    public RetryMojo() {
        super(Goal.RETRY);
    }
}
