package dev.sqlwarehouse.maven.mojo;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.maven.WarehouseMojo;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;

/** Compares incremental and dynamic tables with a rebuild, and checks snapshots. */
@Mojo(
        name = "audit",
        defaultPhase = LifecyclePhase.VERIFY,
        requiresProject = false,
        threadSafe = true,
        configurator = "map-oriented")
public final class AuditMojo extends WarehouseMojo {
    public AuditMojo() {
        super(Goal.AUDIT);
    }
}
