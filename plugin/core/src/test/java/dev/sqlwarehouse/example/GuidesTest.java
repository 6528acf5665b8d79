package dev.sqlwarehouse.example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.Application;
import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GuidesTest {
    private static final Path ARCHETYPE = Path.of("../../archetype/src/main/resources/archetype-resources");

    private TestProject project;

    @BeforeEach
    void start(@TempDir Path folder) {
        project = new TestProject(folder, TestEngine.DUCKDB);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "models.md",
                "snapshots.md",
                "tests.md",
                "seeds.md",
                "pipes.md",
                "exports.md",
                "dynamic-tables.md",
                "streams.md",
                "templates.md",
                "ci.md",
                "state.md"
            })
    @Tag("slow")
    void aPageRunsAsPrintedInTheArchetypesProject(String page) throws IOException {
        project.copyFrom(ARCHETYPE);
        Transcript.follow(page, project);
    }

    @Test
    @Tag("postgres")
    void theFirstReportFollowsAnApplicationsTable() throws IOException {
        project.copyFrom(ARCHETYPE);
        Application application = Application.onPostgres(project);
        project.setEnvironment("APP_URL", application.server().url());
        project.setEnvironment("APP_USER", application.server().user());
        project.setEnvironment("APP_PASSWORD", application.server().password());

        Transcript.follow("first-report.md", project, application::sql);
    }

    @Test
    void gettingStartedEndsInAFailureThatItsAdviceMends() throws IOException {
        project.copyFrom(ARCHETYPE);

        Transcript.follow("getting-started.md", project);

        assertThat(project.fails("test")).containsPattern("FAIL +relationships_stg_orders_customer_id");
        project.write("seeds/raw_customers.csv", project.read("seeds/raw_customers.csv") + "3,free,JP\n");
        project.succeeds("build");
    }
}
