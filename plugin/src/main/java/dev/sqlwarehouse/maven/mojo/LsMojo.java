package dev.sqlwarehouse.maven.mojo;

import dev.sqlwarehouse.app.Goal;
import dev.sqlwarehouse.maven.WarehouseMojo;
import org.apache.maven.plugins.annotations.Mojo;
import org.jspecify.annotations.Nullable;

/** Lists the selected nodes. */
@Mojo(name = "ls", threadSafe = true, configurator = "map-oriented")
public final class LsMojo extends WarehouseMojo {
    @Nullable
    String format;

    @Nullable
    String output;

    public LsMojo() {
        super(Goal.LS);
    }
}
