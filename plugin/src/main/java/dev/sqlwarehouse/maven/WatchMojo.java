package dev.sqlwarehouse.maven;

import dev.sqlwarehouse.app.Goal;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.jspecify.annotations.Nullable;

/** Keeps pipes and dynamic tables fresh until it is stopped. */
@Mojo(name = "watch", threadSafe = true)
public final class WatchMojo extends WarehouseMojo {
    /** How many cycles to run; 0 means no end. */
    @Parameter
    @Nullable
    String cycles;

    public WatchMojo() {
        super(Goal.WATCH);
    }
}
