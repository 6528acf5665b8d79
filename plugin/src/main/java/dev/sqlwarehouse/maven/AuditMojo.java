package dev.sqlwarehouse.maven;

import dev.sqlwarehouse.app.Goal;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;

/** Compares incremental and dynamic tables with a rebuild, and checks snapshots. */
@Mojo(name = "audit", defaultPhase = LifecyclePhase.VERIFY, threadSafe = true)
public final class AuditMojo extends WarehouseMojo {
    public AuditMojo() {
        super(Goal.AUDIT);
    }
}
