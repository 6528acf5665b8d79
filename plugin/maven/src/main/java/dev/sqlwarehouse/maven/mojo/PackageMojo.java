package dev.sqlwarehouse.maven.mojo;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.maven.WarehouseMojo;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.inject.Inject;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.project.MavenProject;
import org.apache.maven.project.MavenProjectHelper;

/** Writes the project as a program that needs only Java, and attaches its zip to the build. */
@Mojo(
        name = "package",
        defaultPhase = LifecyclePhase.PACKAGE,
        requiresProject = false,
        threadSafe = true,
        configurator = "map-oriented")
public final class PackageMojo extends WarehouseMojo {
    private final MavenProjectHelper artifacts;

    @Inject
    public PackageMojo(MavenProjectHelper artifacts) {
        super(Goal.PACKAGE);
        this.artifacts = artifacts;
    }

    @Override
    protected void finished(MavenProject project, Path buildDirectory) {
        Path zip = buildDirectory.resolve("warehouse-app.zip");
        if (project.getBasedir() != null && Files.exists(zip)) {
            artifacts.attachArtifact(project, "zip", "warehouse-app", zip.toFile());
        }
    }
}
