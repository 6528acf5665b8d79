package dev.sqlwarehouse.report.site;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.Chromium;
import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs after which a site could look better than the warehouse is. */
@Tag("chromium")
@Execution(ExecutionMode.SAME_THREAD)
class StaleResultsInChromiumTest {
    private static Chromium browser;
    private TestProject project;

    @BeforeAll
    static void openTheBrowser() {
        browser = new Chromium();
    }

    @AfterAll
    static void closeTheBrowser() {
        if (browser != null) {
            browser.close();
        }
    }

    @BeforeEach
    void build(@TempDir Path folder) {
        project = new TestProject(folder, TestEngine.DUCKDB);
        project.write("models/base.sql", "<@config materialized='table'/> select 1 as id");
        project.write("models/seen.sql", "select id from ${ref('base')}");
        project.write("models/report.sql", "<@config materialized='table'/> select id from ${ref('seen')}");
        project.write("models/all.yml", """
                models:
                  - {name: seen, columns: [{name: id, data_tests: [unique]}]}
                  - {name: report, charts: [{title: Ids, type: bar, x: id, y: id, front_page: 1}]}
                unit_tests:
                  - {name: basic, model: base, expect: {rows: [{id: 1}]}}
                  - {name: basic, model: seen, given: [{input: "ref('base')", rows: []}], expect: {rows: []}}
                """);
        project.succeeds("build");
    }

    @AfterEach
    void noScriptFailed() {
        assertThat(browser.takeConsole()).isEmpty();
    }

    private String page(String address) {
        project.succeeds("docs");
        browser.open(
                project.file("./target/warehouse/site/index.html").normalize().toUri() + address, 1366, 800);
        return String.join("", browser.texts("main"));
    }

    @Test
    void aChangeAboveMakesTestsAndChartsStaleUntilTheyRunAgain() {
        assertThat(page("")).contains("3 / 3").doesNotContain("Stale");

        project.write("models/base.sql", "<@config materialized='table'/> select 2 - 1 as id");
        assertThat(page(""))
                .contains(
                        "2 / 3tests pass",
                        "1 / 3tests are stale",
                        "Stale: base was built from other SQL, config or vars");

        project.succeeds("run -Dselect=base");
        assertThat(page("")).contains("1 / 3", "Stale: base was changed since report was built");
        assertThat(page("#/test/unique_seen_id")).contains("base was built since");

        project.succeeds("build");
        assertThat(page("")).contains("3 / 3").doesNotContain("Stale");
    }

    @Test
    void unitTestsOfOneNameKeepTheirOwnResults() {
        project.write("models/base.sql", "<@config materialized='table'/> select 2 as id");
        project.fails("test");

        assertThat(page("#/run")).contains("Failed");
        assertThat(browser.element(".trouble a").getDomAttribute("href")).isEqualTo("#/unit_test/base.basic");
        assertThat(page("#/unit_test/seen.basic")).contains("pass").doesNotContain("fail");
    }

    @ParameterizedTest
    @CsvSource({"on-run-start, Skipped because of it (6), 3 built", "on-run-end, 3 / 3, only on-run-end failed"})
    void aHookOfTheProjectIsAFailureToo(String hook, String others, String retried) {
        project.write("warehouse.yml", hook + ": [select * from nope]");
        project.fails("build");

        assertThat(page("")).contains(hook + " error", "warehouse.yml:1", "nope", others);
        assertThat(page("#/run")).contains(hook + " error", "1 error");

        project.write("warehouse.yml", "");
        assertThat(project.succeeds("retry")).contains(retried);
        project.succeeds("build");
        assertThat(page("")).doesNotContain("Failed");
    }

    @Test
    void aFailedModelThatHasSinceGoneIsStillNamed() {
        project.write("models/broken.sql", "select misspelt");
        project.fails("run -Dselect=broken");
        project.delete("models/broken.sql");

        assertThat(page("#/run")).contains("broken error", "no longer in the project", "misspelt");
    }

    private void base(String query) {
        project.write("models/base.sql", "<@config materialized='table'/> " + query);
    }

    @Test
    void aBuildThatPublishedNothingMarksNothing() {
        base("select misspelt as id");
        project.fails("build");
        assertThat(page("")).contains("Stale: report was skipped");
        base("select 1 as id");
        assertThat(page("")).contains("ran with other SQL").doesNotContain("Stale");
        project.succeeds("build -Dselect=base");
        assertThat(page(""))
                .contains("skipped for a failure that has since been mended")
                .doesNotContain("Stale", "base failed");
    }

    @Test
    void aRefreshThatWroteNothingLeavesItsTestsCurrent() {
        project.sql("create table main.t as select * from range(2) as r(id)");
        project.write("models/s.yml", "sources: [{name: main, tables: [{name: t}]}]");
        project.write("models/base.sql", "<@config materialized='dynamic'/> select id from ${source('main', 't')}");
        project.delete("models/report.sql");
        project.write("models/all.yml", "models: [{name: seen, columns: [{name: id, data_tests: [unique]}]}]");
        project.succeeds("build");
        project.succeeds("run");
        assertThat(page("")).contains("1 / 1tests pass");
        project.sql("delete from main.t where id = 1");
        project.succeeds("run");
        assertThat(page("")).contains("1 / 1tests are stale");
    }

    @Test
    void aChangeCountsFromTheBuildThatPublishedItAndReachesAChartThroughEachTable() {
        project.write("models/seen.sql", "<@config materialized='table'/> select id from ${ref('base')}");
        project.write("tests/small.sql", "select * from ${ref('base')} where id > 1");
        project.succeeds("build");
        base("select 1 as id union all select 2");
        project.fails("build -Dselect=base -Dexclude=test_type:unit");
        project.succeeds("run -Dselect=seen+");
        project.succeeds("run -Dselect=base");
        assertThat(page("")).contains("Stale: base was changed since report was built");
        project.succeeds("run -Dselect=report");
        project.succeeds("run -Dselect=seen");
        assertThat(page("")).contains("Stale: base was changed since report was built");
        project.succeeds("run -Dselect=report");
        project.succeeds("run -Dselect=seen");
        project.fails("test -Dselect=small");
        assertThat(page("")).contains("fail the test small").doesNotContain("Stale");
    }

    @Test
    void aVarThatDiffersIsNotCalledAnEditAndTestsThatNeverRanAreCounted() {
        base("select ${var('id', 1)} as id");
        project.write("tests/new.sql", "select 1 as n where false");
        project.succeeds("run -Dvar.id=5");
        assertThat(page(""))
                .contains("its run had var.id=5", "1 / 4tests never ran")
                .doesNotContain("edited");
        assertThat(page("#/model/base")).contains("Rows written1");
    }

    @Test
    void aFailedTestWarnsUnderItsChartUntilItPasses() {
        project.write("tests/large.sql", "select * from ${ref('report')} where id < 2");
        project.fails("test");
        project.write("warehouse.yml", "on-run-start: [select * from nope]");
        project.fails("build");
        assertThat(page("")).contains("fail the test large", "Stale: report was skipped");

        project.write("warehouse.yml", "");
        project.succeeds("run");
        assertThat(page("")).contains("earlier rows failed the test large").doesNotContain("Stale");
    }

    @Test
    void aPassIsStaleOnceItsTableIsEmptiedItsViewsClockMovesOrItsSnapshotIsRewound() {
        project.write(
                "models/kept.sql",
                "<@config materialized='incremental'/> select 1 as id where ${sql.today()} < date '2024-02-01'");
        project.write("models/day.sql", "select ${sql.today()} as id");
        project.write("snapshots/s.sql", "<@config unique_key='id' strategy='check' check_cols='all'/> select 1 as id");
        project.write("models/below.sql", "<@config materialized='table'/> select id from ${ref('s')}");
        List<String> tested = List.of("kept", "day", "s");
        tested.forEach(name ->
                project.write("tests/of_" + name + ".sql", "select * from ${ref('" + name + "')} where id is null"));
        project.succeeds("build -DasOf=2024-01-02");

        project.succeeds("run -Dselect=\"kept day\" -DfullRefresh -DasOf=2024-02-02");
        project.succeeds("rewind -Dselect=s -Dto=2024-01-01 -Dapply");

        assertThat(page("")).contains("3 / 6tests are stale");
        assertThat(page("#/model/below")).contains("s was changed since");
        assertThat(page("#/snapshot/s")).contains("it was rewound since");
        project.succeeds("build");
        project.succeeds("run -Dselect=kept");
        assertThat(page("")).contains("6 / 6tests pass");
    }

    @Test
    void aUnitTestsResultHoldsForTheSqlThatItRanOn() {
        base("select 2 - 1 as id");
        project.succeeds("test -Dselect=base");
        assertThat(page("#/unit_test/base.basic")).doesNotContain("has changed since");

        base("select 1 as id");
        assertThat(page("#/unit_test/base.basic")).contains("its model has changed since");
    }

    @Test
    void aSkipIsNotBlamedOnALaterFailure() {
        project.write("models/other.sql", "select 1 as id");
        project.write("models/both.sql", "select * from ${ref('base')} union all select * from ${ref('other')}");
        project.succeeds("run");
        base("select misspelt as id");
        project.fails("run -Dselect=base+");
        base("select 1 as id");
        project.succeeds("run -Dselect=base");
        project.write("models/other.sql", "select nonsense as id");
        project.fails("run -Dselect=other");

        assertThat(page("#/model/both")).contains("since been mended").doesNotContain("other failed");
    }

    @Test
    void aNodeBelowTwoFailuresIsListedUnderBoth() {
        base("select misspelt as id");
        project.write("models/other.sql", "select nonsense as id");
        project.write("models/both.sql", "select * from ${ref('base')} union all select * from ${ref('other')}");
        project.fails("run");
        assertThat(page("")).contains("Skipped because of it (3)", "Skipped because of it (1)");
        assertThat(page("#/model/both")).containsPattern("(base, other|other, base) failed");
    }

    @Test
    void sqlAndLineageAreThoseOfTodaysDefinition() {
        String text =
                "<@config materialized='incremental'/> select %s as id, ${columns(ref('base'))?size} as n from ${ref('base')} <#if is_incremental()>where false</#if>";
        project.write("models/late.sql", text.formatted("0"));
        project.succeeds("run");
        page("#/model/late");
        assertThat(browser.texts(".tabs [aria-pressed]"))
                .containsExactly("Source", "As last rendered for a run", "Compiled without the warehouse, incremental");
        project.write("models/late.sql", text.formatted("id"));
        page("#/model/base/id");
        assertThat(browser.element("#feeds").getText()).containsPattern("may read it:\\s+late");
    }

    @Test
    void aRunShowsItsHooksAndWhatEachNodeSpentItsTimeOn() {
        project.write("warehouse.yml", "on-run-start: [select 1]\non-run-end: [select 2]");
        project.succeeds("build");
        assertThat(
                        project.rows(
                                "select phases from analytics__state.node_runs where run_number = 2 and node_id like 'model%.seen'"))
                .singleElement()
                .asString()
                .contains("tests=");
        project.sql("""
      update analytics__state.node_runs set millis = 49000 where node_id like '%on-run-end';
      update analytics__state.node_runs set millis = 8100, phases = 'query=100 tests=8000' where node_id like 'model%.seen'""");
        assertThat(page("#/run"))
                .containsPattern("Took(49|5\\d)\\.\\d s")
                .contains("on-run-end49.0 s", "seen (tests 8.0 s)");
        assertThat(browser.texts(".step > span:first-child")).contains("on-run-start", "on-run-end");
        assertThat(page("#/model/seen")).contains("8.1 s (tests 8.0 s, query 100 ms)");
    }
}
