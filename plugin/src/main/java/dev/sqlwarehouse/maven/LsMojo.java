package dev.sqlwarehouse.maven;

import dev.sqlwarehouse.app.Goal;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.jspecify.annotations.Nullable;

/** Lists the selected nodes. */
@Mojo(name = "ls", threadSafe = true)
public final class LsMojo extends WarehouseMojo {
    /** One of table, csv and json. */
    @Parameter
    @Nullable
    String format;

    /** A file to write to. */
    @Parameter
    @Nullable
    String output;

    public LsMojo() {
        super(Goal.LS);
    }
}
