package dev.sqlwarehouse.maven;

import dev.sqlwarehouse.app.Goal;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;

/** Runs the selected pipes once. */
@Mojo(name = "ingest", defaultPhase = LifecyclePhase.PRE_INTEGRATION_TEST, threadSafe = true)
public final class IngestMojo extends WarehouseMojo {
    public IngestMojo() {
        super(Goal.INGEST);
    }
}
