package dev.sqlwarehouse.report.site;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DocsGoalTest {
    private TestProject project;

    @BeforeEach
    void startProject(@TempDir Path folder) {
        project = new TestProject(folder, TestEngine.DUCKDB);
        project.write("seeds/orders.csv", "customer,region,amount\nAda,north,5\nBo,north,7\nCy,south,1\nDi,west,2\n");
        project.write("models/sales.sql", "select * from ${ref('orders')}");
    }

    private void chart(String keys) {
        project.write(
                "models/sales.yml", "models:\n  - name: sales\n    charts:\n      - {title: Sales, " + keys + "}\n");
    }

    private String data() {
        return project.read("./target/warehouse/site/data.js");
    }

    @Test
    void embedsOnlyTheColumnsAndRowsThatAChartAsksFor() {
        project.succeeds("build");
        project.succeeds("docs");
        assertThat(data()).doesNotContain("Ada", "north");

        chart("type: bar, x: region, y: amount, aggregate: sum, limit: 2");
        project.succeeds("docs");

        assertThat(data())
                .contains("[[\"north\",\"12\"],[\"south\",\"1\"]]", "\"truncated\":true")
                .doesNotContain("Ada", "west");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            x: region, y: amount                              | a chart needs a type             | add type: bar
            type: baar, x: region, y: amount                  | 'baar' is not a valid type       | did you mean 'bar'?
            type: bar, x: region                              | a bar chart needs 'y'            | add y: COLUMN
            type: bar, x: region, y: amount, limt: 3          | unknown key 'limt'               | did you mean 'limit'?
            type: bar, x: region, y: amount, limit: 9999      | '9999' is not a valid limit      | at most 5000
            type: funnel, x: region, y: [amount, amount]      | takes one column as 'y'          | keep one
            type: bar, x: region, y: amount, low: amount      | an interval has two ends         | both low and high
            type: bar, x: regon, y: amount                    | sales has no such column         | did you mean 'region'?
            type: bar, x: region, y: customer                 | must be a number                 | cast it
            type: timeline, key: customer, label: region      | 'from' is 'dbt_valid_from'       | use one of: amount
            type: bar, x: customer, y: amount, where: no > 1  | cannot be read                   | where and order_by
            """)
    void aBadChartIsRefusedWithItsPlaceCauseAndFix(String keys, String cause, String fix) {
        project.succeeds("build");
        chart(keys);

        assertThat(project.fails("docs")).contains("models/sales.yml:4", cause, fix);
    }

    @Test
    void repeatedRowsStopOnlyTheirChart() {
        project.succeeds("build");
        chart("type: line, x: region, y: amount");

        assertThat(project.succeeds("docs"))
                .containsPattern("WARN. models/sales.yml:4: .*several rows where region is north; add aggregate");
        assertThat(data()).contains("several rows where region is north");
    }

    @ParameterizedTest
    @ValueSource(strings = {"x: customer, y: amount, where: added > 1", "x: customer, y: region"})
    void aChartThatFitsOnlyTheEditedModelStopsOnlyItself(String keys) {
        project.succeeds("build");
        project.write(
                "models/sales.sql",
                "select customer, amount, length(region) as region, 2 as added from ${ref('orders')}");
        chart("type: bar, " + keys);

        assertThat(project.succeeds("docs")).contains("sales has not been built since an edit");
        project.succeeds("build");
        assertThat(project.succeeds("docs")).doesNotContain("WARN");
    }

    @Test
    void beforeAnyBuildItSaysWhatItLacksAndCreatesNoDatabase() {
        chart("type: bar, x: customer, y: amount");

        assertThat(project.succeeds("docs")).contains("Nothing has been built yet", "Traced 3 of 3 columns");

        assertThat(data()).contains("Nothing has been built yet", "sales has not been built");
        assertThat(project.file("./warehouse.duckdb")).doesNotExist();
    }

    @Test
    void aDatabaseThatCannotBeOpenedStillLeavesASiteAndCheckedCharts() {
        project.write("./warehouse.duckdb", "not a database");
        chart("type: bar, x: customer, y: amount");

        assertThat(project.succeeds("docs")).contains("[WARN] cannot open");
        assertThat(data()).contains("The database could not be reached", "[\"seed/orders\",\"amount\"]");

        chart("type: bar, x: custmer, y: amount");
        assertThat(project.fails("docs")).contains("did you mean 'customer'?");
    }

    @Test
    void aColumnThatIsNotBuiltYetIsNoMistake() {
        project.succeeds("build");
        project.write("models/sales.sql", "select *, amount * 2 as doubled from ${ref('orders')}");
        chart("type: bar, x: customer, y: doubled");

        project.succeeds("docs");

        assertThat(data()).contains("sales has not been built with these columns yet");
    }

    @Test
    void onlyAnUnchangedColumnInheritsItsDescription() {
        project.write("seeds/orders.yml", "seeds: [{name: orders, columns: [{name: amount, description: In euros.}]}]");
        project.write("models/report.sql", "select amount as paid, amount * 100 as cents from ${ref('sales')}");

        project.succeeds("docs");

        assertThat(data())
                .contains("\"name\":\"paid\",\"type\":\"\",\"description\":\"In euros.\"")
                .contains("\"name\":\"cents\",\"type\":\"\",\"description\":\"\"");
    }

    @Test
    void noSecretReachesTheSite() throws IOException {
        project.setEnvironment("WAREHOUSE_SECRET_SALT", "pepper\"corn");
        project.write("models/sales.sql", "select ${literal(env_var('WAREHOUSE_SECRET_SALT'))} as salt, 1 as n");
        chart("type: bar, x: salt, y: n");
        project.succeeds("build");

        project.succeeds("docs");

        assertThat(data()).contains("[[\"*****\",\"1\"]]");
        try (Stream<Path> files = Files.walk(project.file("./target"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                assertThat(Files.readString(file, ISO_8859_1).contains("pepper"))
                        .as("a secret in %s", file)
                        .isFalse();
            }
        }
    }

    @Test
    void nineteenInTwentyOfTheExamplesColumnsAreTraced(@TempDir Path folder) {
        var example = new TestProject(folder, TestEngine.DUCKDB);
        example.copyFrom(Path.of("../../example-project"));

        MatchResult traced = Pattern.compile("Traced (\\d+) of (\\d+) columns")
                .matcher(example.succeeds("docs").replace(",", ""))
                .results()
                .findFirst()
                .orElseThrow();

        assertThat(Double.parseDouble(traced.group(1)) / Double.parseDouble(traced.group(2)))
                .isGreaterThanOrEqualTo(0.95);
    }

    @Test
    void aSlowTestOfTwoModelsIsOnTheCriticalPath(@TempDir Path other) {
        var slow = new TestProject(other, TestEngine.DUCKDB);
        slow.write("models/a.sql", "select 1 as id");
        slow.write("models/b.sql", "select 1 as id");
        slow.write("models/after.sql", "select * from ${ref('a')}");
        slow.write("tests/both.sql", "select * from ${ref('a')} except select * from ${ref('b')}");
        slow.succeeds("build");
        slow.sql(
                "update analytics__state.node_runs set millis = case when node_id like '%.both' then 13000 when node_id like '%.a' then 9 else 1 end");
        slow.succeeds("docs");
        assertThat(slow.read("./target/warehouse/site/data.js"))
                .contains("\"criticalPath\":[\"model/a\",\"test/both\",\"model/after\"]");
    }
}
