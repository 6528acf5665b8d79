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

/** Today's plugin, on a warehouse that the first release built. */
abstract class UpgradeContract {
    static final Path RELEASE = Path.of("src/test/resources/dev/sqlwarehouse/upgrade/first");

    private final TestEngine engine;
    TestProject project;

    UpgradeContract(TestEngine engine) {
        this.engine = engine;
    }

    @BeforeEach
    void restore(@TempDir Path folder) throws IOException {
        project = new TestProject(folder, engine);
        project.copyFrom(RELEASE.resolve("project"));
        project.sql(Files.readString(RELEASE.resolve(engine.name().toLowerCase(Locale.ROOT) + ".sql")));
    }

    @Test
    void nothingIsModifiedAndNothingIsLoadedAgain() {
        assertThat(project.succeeds("ls -Dselect=state:modified -Dformat=csv")).isEqualTo("name,kind,path\n");
        assertThat(project.succeeds("retry")).contains("the last run succeeded");
        assertThat(project.succeeds("prune")).contains("Nothing to prune");
        List<String> history = project.rows("select * from analytics.checked order by dbt_scd_id");

        String output = project.succeeds("build -DasOf=2024-01-03T13:00:00Z");

        assertThat(output)
                .doesNotContain("[WARN]", "first build", "rebuilt")
                .containsPattern("event_files +pipe +0 rows .* nothing new")
                .containsPattern("merged +incremental +0 rows .* merge")
                .containsPattern("order_log +incremental +0 rows")
                .containsPattern("click_log +incremental +0 rows")
                .containsPattern("daily +incremental +1 row +\\S+ +through 2024-01-03")
                .containsPattern("stamped .* 0 new, 0 changed, 0 deleted");
        assertThat(output.lines().filter(line -> line.contains(" dynamic ")))
                .hasSize(5)
                .allMatch(line -> line.endsWith("full: its auxiliary tables are made for the first time"));
        assertThat(project.succeeds("run -Dselect=config.materialized:dynamic")
                        .lines()
                        .filter(line -> line.contains(" dynamic ")))
                .hasSize(5)
                .allMatch(line -> line.endsWith("unchanged"));
        assertThat(project.rows("select * from analytics.checked order by dbt_scd_id"))
                .isEqualTo(history);
        assertRows("select count(*) from analytics.appended", "3");
        assertRows("select count(*) from raw.events__quarantine", "1");
        assertRows("select max(run_number) from analytics__state.node_runs", "4");
        assertRows("select max(claim_number) = min(claim_number) from analytics__state.owners", "true");
    }

    @Test
    void everyKindGoesOnFromWhereItWas() {
        project.succeeds("run -Dselect=config.materialized:dynamic");
        project.sql("""
                update raw.orders set total = 21, changed = '2024-01-04 08:00' where id = 2;
                insert into raw.orders values (3, 'US', 31, '2024-01-04 09:00');
                insert into raw.clicks values (4, '2024-01-04 08:00')""");
        project.write("./landing/3.csv", "user_id,amount\nbob,0.25\n");

        assertThat(project.succeeds("build -DasOf=2024-01-04T12:00:00Z"))
                .containsPattern("by_country .* incremental by country: 1 key")
                .containsPattern("by_day .* incremental by day: 1 key")
                .containsPattern("spend .* incremental by user_id: 1 key")
                .containsPattern("big_spenders .* incremental: 1 row added")
                .containsPattern("daily .* 2 batches through 2024-01-04");

        assertRows("select _load_id, count(*) from raw.events group by 1", "1|2", "2|1", "3|1");
        assertRows("select * from analytics.big_spenders", "ann|true", "bob|true");
        assertRows("select id, total from analytics.merged", "1|11.00", "2|21.00", "3|31.00");
        assertRows("select id from analytics.click_log", "1", "2", "3", "4");
        assertRows("select change, count(*) from analytics.order_log group by 1", "INSERT|6", "DELETE|3");
        assertRows(
                "select total, dbt_is_deleted, cast(dbt_valid_to as date) from analytics.checked where id = 3",
                "30.00|False|2024-01-03",
                "30.00|True|2024-01-04",
                "31.00|False|NULL");
        assertRows("select count(*), count(dbt_valid_to) from history.stamped", "6|3");
        project.succeeds("audit -DasOf=2024-01-04T12:00:00Z -Dexclude=appended");
    }

    @Test
    void whatProtectedItsHistoryStillDoes() {
        project.write("models/appended.sql", "<@config materialized='table'/> select 1 as n");
        project.write("models/daily.sql", project.read("models/daily.sql") + " where id > 1");

        assertThat(project.fails("run -Dselect=state:modified -DasOf=2024-01-03T13:00:00Z"))
                .contains("was built as an incremental model", "Running 2 models");
        assertRows("select id from analytics.daily", "2", "3");
    }

    private void assertRows(String query, String... expected) {
        assertThat(project.rows(query)).as(query).containsExactlyInAnyOrder(expected);
    }
}
