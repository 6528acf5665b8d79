package dev.sqlwarehouse.maven.mojo;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.maven.WarehouseMojo;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;

/** Runs the selected pipes once. */
@Mojo(
        name = "ingest",
        defaultPhase = LifecyclePhase.PRE_INTEGRATION_TEST,
        requiresProject = false,
        threadSafe = true,
        configurator = "map-oriented")
public final class IngestMojo extends WarehouseMojo {
    public IngestMojo() {
        super(Goal.INGEST);
    }
}
