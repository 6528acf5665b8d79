package dev.sqlwarehouse.maven.mojo;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.maven.WarehouseMojo;
import org.apache.maven.plugins.annotations.Mojo;

/** Writes the documentation site, with column lineage and charts. */
@Mojo(name = "docs", requiresProject = false, threadSafe = true, configurator = "map-oriented")
public final class DocsMojo extends WarehouseMojo {
    public DocsMojo() {
        super(Goal.DOCS);
    }
}
