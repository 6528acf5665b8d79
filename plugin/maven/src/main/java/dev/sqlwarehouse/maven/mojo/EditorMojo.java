package dev.sqlwarehouse.maven.mojo;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.maven.WarehouseMojo;
import org.apache.maven.plugins.annotations.Mojo;

/** Sets up VS Code and IntelliJ for the project. */
@Mojo(name = "editor", requiresProject = false, threadSafe = true, configurator = "map-oriented")
public final class EditorMojo extends WarehouseMojo {
    public EditorMojo() {
        super(Goal.EDITOR);
    }
}
