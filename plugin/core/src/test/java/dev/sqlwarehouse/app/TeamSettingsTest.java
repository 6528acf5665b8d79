package dev.sqlwarehouse.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Schema names, targets, exposures and the warnings about settings without effect. */
class TeamSettingsTest {
    private TestProject project;

    @BeforeEach
    void start(@TempDir Path folder) {
        project = new TestProject(folder, TestEngine.DUCKDB);
        project.write("models/base.sql.ftl", "<@config schema='marts' materialized='table'/> select 1 as id");
        project.write("models/report.sql", "select id from ${ref('base')}");
    }

    @Test
    void exactSchemasDropThePrefixAndLeaveFingerprintsAlone() {
        project.write("models/named.sql", "select '${target.name}' as name");
        project.succeeds("run -Dwarehouse.exactSchemas -Dwarehouse.target=prod");
        project.write("./prod/manifest.json", project.read("./target/warehouse/manifest.json"));

        assertThat(project.rows("select id, name from marts.base, analytics.named"))
                .containsExactly("1|prod");
        assertThat(project.succeeds("ls -Dwarehouse.schema=dev -Dstate=prod -Dselect=state:modified"))
                .contains("named")
                .doesNotContain("base", "report");

        project.succeeds("run -Dwarehouse.schema=dev -Dstate=prod -Ddefer -Dselect=report");
        assertThat(project.rows("select id from dev.report")).containsExactly("1");
        assertThat(project.relations("dev_marts")).isEmpty();
    }

    @Test
    void aFileWithBothEndingsIsSelectedAndCompiledLikeAnyOther() {
        assertThat(project.succeeds("ls -Dselect=base.sql.ftl,file:base")).contains("models/base.sql.ftl");

        project.succeeds("compile");

        assertThat(project.read("./target/warehouse/compiled/models/base.sql")).isEqualTo("select 1 as id\n");
    }

    @Test
    void anExposureSelectsWhatItNeedsAndReachesTheArtifacts() {
        project.write("models/other.sql", "select 2 as id");
        project.write("models/uses.yml", """
                exposures:
                  - {name: board, type: dashboard, owner: {name: Finance}, url: "https://example.invalid/1", depends_on: ["ref('report')"]}
                """);

        assertThat(project.succeeds("build -Dselect=+exposure:board")).contains("2 built");
        assertThat(project.succeeds("ls -Dselect=base+,resource_type:exposure")).contains("board");
        assertThat(project.read("./target/warehouse/manifest.json"))
                .contains("\"exposures\":{\"exposure.shop.board\"", "\"exposure.shop.board\":[\"model.shop.report\"]");

        project.write("models/uses.yml", project.read("models/uses.yml").replace("'report'", "'repotr'"));
        assertThat(project.fails("ls")).contains("models/uses.yml:2", "did you mean 'report'?");
    }

    @Test
    void whatHasNoEffectIsSaid() {
        project.write("models/m.yml", """
                models:
                  - name: base
                    columns:
                      - name: id
                        constraints: [{type: not_null}]
                        data_tests: [{unique: {limit: 5, error_if: ">10"}}]
                """);

        assertThat(project.succeeds("run -DeventTimeStart=2024-01-01"))
                .contains("Only a microbatch model keeps to -DeventTimeStart, so there is no effect on base")
                .contains(
                        "models/m.yml:5: the constraints of base are not checked",
                        "models/m.yml:6: the test unique_base_id can never fail");
    }
}
