package dev.sqlwarehouse.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Today's plugin, on a warehouse with auxiliary tables, change feeds, a sandbox, a rename, a compacted ledger and a dbt project. */
abstract class SecondReleaseContract {
    private static final Path RELEASE = Path.of("src/test/resources/dev/sqlwarehouse/upgrade/second");
    private static final String LATER = " -Dwarehouse.largeInput=20 -DasOf=2024-01-04T12:00:00Z";
    private static final String SANDBOX = " -Dwarehouse.schema=pr -Dbase=analytics";
    private static final String DBT = " -Dwarehouse.directory=dbt -Dwarehouse.schema=depot";
    private static final String NO_NODES = "name,kind,path\n";

    private final TestEngine engine;
    private TestProject project;

    SecondReleaseContract(TestEngine engine) {
        this.engine = engine;
    }

    @BeforeEach
    void restore(@TempDir Path folder) throws IOException {
        project = new TestProject(folder, engine);
        project.copyFrom(RELEASE.resolve("project"));
        for (String file :
                List.of("dbt_project.yml", "macros/fees.sql", "models/fees.sql", "snapshots/shop_history.sql")) {
            project.write(
                    "./dbt/" + file, Files.readString(RELEASE.resolve("dbt").resolve(file)));
        }
        project.sql(Files.readString(RELEASE.resolve(engine.name().toLowerCase(Locale.ROOT) + ".sql")));
    }

    @Test
    void nothingIsModifiedAndNothingIsLoadedAgain() {
        assertThat(project.succeeds("ls -Dselect=state:modified -Dformat=csv")).endsWith(NO_NODES);
        assertThat(project.succeeds("prune")).contains("Nothing to prune");

        String output = project.succeeds("build" + LATER);

        assertThat(output)
                .doesNotContain(
                        "first build",
                        "rebuilt,",
                        "SQL changed",
                        "its config",
                        "its auxiliary tables are made",
                        "follow the old")
                .containsPattern("visit_files +pipe +0 rows .* nothing new")
                .containsPattern("sale_log +incremental +0 rows")
                .containsPattern("takings +incremental +0 rows .* merge")
                .containsPattern("price_history .* 0 new, 0 changed, 0 deleted");
        // A restored PostgreSQL table lies in other files, which rightly counts as a source that was loaded anew.
        if (engine == TestEngine.DUCKDB) {
            assertThat(output)
                    .doesNotContain("full:")
                    .containsPattern("best .* incremental")
                    .containsPattern("by_town .* unchanged");
        }
        assertThat(project.succeeds("plan")).doesNotContain("takings", "by_town", "named_directly ");
        assertThat(project.rows("select sum(people) from raw.visits")).containsExactly("18");
    }

    @Test
    void everyKindGoesOnFromWhereItWas() {
        project.succeeds("build" + LATER);
        project.sql(
                "insert into raw.sales values (33, 1, 70); update raw.prices set price = 12, changed = '2024-01-03 20:00:00+00'");
        project.write("./landing/4.csv", "shop,people\n2,2\n");

        assertThat(project.succeeds("build" + LATER))
                .containsPattern("by_town .* incremental by town: 1 key")
                .containsPattern("best .* incremental")
                .containsPattern("takings +incremental +1 row ")
                .containsPattern("sale_log +incremental +1 row ");

        assertThat(project.rows("select sum(people) from raw.visits")).containsExactly("20");
        assertThat(project.rows("select amount from analytics.best")).containsExactly("70");
        assertThat(project.rows("select dbt_valid_from from analytics.price_history order by 1"))
                .as("the clock that its hook gave it")
                .containsExactly("2024-01-01 15:00:00", "2024-01-02 15:00:00", "2024-01-03 15:00:00");
        project.succeeds("audit -Dexclude=price_days" + LATER);
    }

    @Test
    void itsSandboxIsStillOne() {
        project.write(
                "models/open_shops.sql",
                project.read("models/open_shops.sql").replace("id, town", "id, upper(town) as town"));

        assertThat(project.succeeds("diff" + SANDBOX)).contains("BODO");
        assertThat(project.succeeds("build" + SANDBOX + LATER))
                .contains("Running 2 models")
                .doesNotContain("first build");
        project.succeeds("prune -Dall -Ddrop -Dwarehouse.schema=pr");

        assertThat(project.relations("pr")).isEmpty();
    }

    @Test
    void aDbtProjectGoesOn() {
        assertThat(project.succeeds("ls -Dselect=state:modified -Dformat=csv" + DBT))
                .endsWith(NO_NODES);
        project.sql("update raw.shops set town = 'Moss' where id = 1");

        assertThat(project.succeeds("build" + DBT + LATER))
                .containsPattern("fees +incremental +0 rows")
                .contains("0 new, 1 changed");

        assertThat(project.rows(
                        "select town, dbt_valid_from from depot_history.shop_history where dbt_valid_to is null"))
                .containsExactlyInAnyOrder("Moss|2024-01-04 12:00:00", "Bodo|2024-01-03 12:00:00");
    }
}
