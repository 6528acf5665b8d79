package dev.sqlwarehouse.maven;

import dev.sqlwarehouse.app.Goal;
import org.apache.maven.plugins.annotations.Mojo;

/** Runs again what failed or was skipped in the last run. */
@Mojo(name = "retry", threadSafe = true)
public final class RetryMojo extends WarehouseMojo {
    public RetryMojo() {
        super(Goal.RETRY);
    }
}
