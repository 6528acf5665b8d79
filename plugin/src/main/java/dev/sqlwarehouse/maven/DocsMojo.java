package dev.sqlwarehouse.maven;

import dev.sqlwarehouse.app.Goal;
import org.apache.maven.plugins.annotations.Mojo;

/** Writes the documentation site, with column lineage and charts. */
@Mojo(name = "docs", threadSafe = true)
public final class DocsMojo extends WarehouseMojo {
    public DocsMojo() {
        super(Goal.DOCS);
    }
}
