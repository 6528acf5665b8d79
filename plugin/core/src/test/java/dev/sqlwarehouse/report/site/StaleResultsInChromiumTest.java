package dev.sqlwarehouse.report.site;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.Chromium;
import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.nio.file.Path;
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
        assertThat(page("")).contains("2 / 3", "Stale: base has been edited since it was built");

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
}
