package dev.sqlwarehouse.maven;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.MavenProcess;
import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Packages a project with a real {@code mvn}, moves the package, and runs its launcher. */
@DisabledOnOs(OS.WINDOWS)
@Tag("maven")
class PackageIT {
    private static final int TERMINATED = 143;

    @Test
    void theLauncherRunsWithoutTheSourcesAndASignalCancelsItsStatement(@TempDir Path folder) throws Exception {
        var project = new TestProject(Files.createDirectory(folder.resolve("shop")), TestEngine.DUCKDB);
        project.forgetConnection();
        MavenProcess.writePom(project);
        project.write("models/quick.sql", "<@config materialized='incremental'/> select 1 as n");
        project.write(
                "models/slow.sql",
                "<@config materialized='table'/> select count(*) as n from range(100000000000) as r(i) where hash(i) = 0");
        MavenProcess.run(project, MavenProcess.command(project, "package"), Map.of(), 0);
        Path app = Files.move(project.file("./target/warehouse-app"), folder.resolve("an app"));
        project.delete("models/quick.sql");
        var host = new TestProject(Files.createDirectory(folder.resolve("host")), TestEngine.DUCKDB);
        org.assertj.core.util.Files.delete(host.file("./src").toFile());
        String launcher = app.resolve("bin/warehouse").toString();
        Map<String, String> variables = Map.of("WAREHOUSE_CACHE", "");

        MavenProcess.run(host, List.of(launcher, "run", "-s", "quick"), variables, 0);
        Process slow = MavenProcess.startUntil(
                host, List.of(launcher, "run", "-s", "slow", "--debug"), variables, "range(100000000000)");
        slow.destroy();

        assertThat(slow.waitFor()).isEqualTo(TERMINATED);
        assertThat(host.read("./output.log")).contains("models/slow.sql: cancelled", "1 error. Failed: slow");
        assertThat(host.relations("analytics")).containsExactly("quick");
        assertThat(host.rows("select status from analytics__state.node_runs"))
                .containsExactlyInAnyOrder("success", "error");
    }
}
