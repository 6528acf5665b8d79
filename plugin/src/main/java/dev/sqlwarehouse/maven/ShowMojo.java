package dev.sqlwarehouse.maven;

import dev.sqlwarehouse.app.Goal;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.jspecify.annotations.Nullable;

/** Prints the rows of a node or a query. */
@Mojo(name = "show", threadSafe = true)
public final class ShowMojo extends WarehouseMojo {
    /** A query, which may be a template. */
    @Parameter
    @Nullable
    String sql;

    /** The most rows. */
    @Parameter
    @Nullable
    String limit;

    /** One of table, csv and json. */
    @Parameter
    @Nullable
    String format;

    /** A file to write to. */
    @Parameter
    @Nullable
    String output;

    public ShowMojo() {
        super(Goal.SHOW);
    }
}
