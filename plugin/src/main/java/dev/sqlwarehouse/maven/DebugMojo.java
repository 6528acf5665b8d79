package dev.sqlwarehouse.maven;

import dev.sqlwarehouse.app.Goal;
import org.apache.maven.plugins.annotations.Mojo;

/** Tries the connection and loads the project. */
@Mojo(name = "debug", threadSafe = true)
public final class DebugMojo extends WarehouseMojo {
    public DebugMojo() {
        super(Goal.DEBUG);
    }
}
