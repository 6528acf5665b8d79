package dev.sqlwarehouse.maven;

import dev.sqlwarehouse.app.Goal;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.jspecify.annotations.Nullable;

/** Lists or drops what the project built and no longer defines. */
@Mojo(name = "prune", threadSafe = true)
public final class PruneMojo extends WarehouseMojo {
    /** Whether to drop it. */
    @Parameter
    @Nullable
    String drop;

    public PruneMojo() {
        super(Goal.PRUNE);
    }
}
