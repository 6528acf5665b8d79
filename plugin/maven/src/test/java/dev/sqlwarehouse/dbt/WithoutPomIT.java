package dev.sqlwarehouse.dbt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.MavenProcess;
import dev.sqlwarehouse.testing.PackageHub;
import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real {@code mvn} in a dbt project's own folder. */
@Tag("maven")
class WithoutPomIT {
    @Test
    void oneCommandInstallsThePackagesAndOneBuilds(@TempDir Path folder) throws Exception {
        var project = new TestProject(folder, TestEngine.DUCKDB);
        Files.move(folder.resolve("src"), folder.resolve("unused"));
        project.forgetConnection();
        project.write("./dbt_project.yml", "name: depot\nprofile: depot\n");
        project.write("./profiles.yml", "depot: {target: dev, outputs: {dev: {type: duckdb, path: warehouse.duckdb}}}");
        project.write("./packages.yml", "packages: [{package: acme/kit, version: 1.0.0}]");
        project.write("./models/m.sql", "select '{{ kit.version() }}' as version");
        try (var hub = new PackageHub()) {
            hub.publish("kit", "1.0.0", Map.of());
            for (String goal : List.of("deps", "build")) {
                MavenProcess.run(
                        project, MavenProcess.command(project, goal), Map.of("DBT_PACKAGE_HUB_URL", hub.url()), 0);
            }
        }

        assertThat(project.rows("from main.m")).containsExactly("1.0.0");
        assertThat(project.read("./target/warehouse/run_results.json")).contains("model.depot.m");
    }
}
