package dev.sqlwarehouse.example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GettingStartedTest {
    @Test
    void thePageRunsAsPrintedInTheArchetypesProject(@TempDir Path folder) throws IOException {
        var project = new TestProject(folder, TestEngine.DUCKDB);
        project.copyFrom(Path.of("../archetype/src/main/resources/archetype-resources"));

        Transcript.follow("getting-started.md", project);

        assertThat(project.fails("test")).containsPattern("FAIL +relationships_stg_orders_customer_id");
        project.write("seeds/raw_customers.csv", project.read("seeds/raw_customers.csv") + "3,free,JP\n");
        project.succeeds("build");
    }
}
