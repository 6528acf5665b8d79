package dev.sqlwarehouse.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestProject;
import dev.sqlwarehouse.testing.TrinoServer;
import java.nio.file.Path;
import org.apache.commons.compress.archivers.examples.Expander;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs today's plugin on the Iceberg tables that the second release wrote, with their snapshots. */
@Tag("trino")
class TrinoUpgradeTest {
    private static final String BUILD = "build -Dwarehouse.largeInput=20 -DasOf=2024-01-04T12:00:00Z";

    @Test
    void nothingIsModifiedAndEveryKindGoesOnFromWhereItWas(@TempDir Path folder) throws Exception {
        new Expander().expand(Path.of("src/test/resources/dev/sqlwarehouse/upgrade/second/trino.zip"), folder);
        var project = new TestProject(folder, TrinoServer.get().newCatalog(folder, "up"));
        assertThat(project.succeeds("ls -Dselect=state:modified -Dformat=csv")).isEqualTo("name,kind,path\n");
        project.sql("insert into raw.sales values (33, 1, 70)");

        assertThat(project.succeeds(BUILD))
                .doesNotContain("full:", "first build", "[WARN]")
                .containsPattern("visit_files +pipe +0 rows .* nothing new")
                .containsPattern("by_town .* incremental by town")
                .containsPattern("takings +incremental +1 row ")
                .containsPattern("sale_log +incremental +1 row ")
                .containsPattern("price_history .* 0 new, 0 changed, 0 deleted");
        assertThat(project.rows("select town, amount from analytics.by_town"))
                .containsExactlyInAnyOrder("Oslo|109", "Bodo|38");
        assertThat(project.rows("select count(*) from analytics.sale_log")).containsExactly("33");

        project.sql("insert into raw.sales values (34, 1, 1)");
        assertThat(project.succeeds("run -Dselect=+by_town -Dwarehouse.largeInput=20"))
                .doesNotContain("full:");
        assertThat(project.rows("select amount from analytics.by_town where town = 'Oslo'"))
                .containsExactly("110");
    }
}
