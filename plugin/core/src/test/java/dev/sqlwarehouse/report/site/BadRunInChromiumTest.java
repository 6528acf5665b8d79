package dev.sqlwarehouse.report.site;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.Chromium;
import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.Rectangle;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.interactions.Actions;

/** The site of a project whose second build really fails, and of data that is awkward to draw. */
@Tag("chromium")
@Execution(ExecutionMode.SAME_THREAD)
class BadRunInChromiumTest {
    private static Chromium browser;
    private static TestProject project;

    @BeforeAll
    static void buildTwice(@TempDir Path folder) {
        browser = new Chromium();
        project = new TestProject(folder, TestEngine.DUCKDB);
        String table = "<@config materialized='table'/>\n";
        project.write("models/base.sql", table + "select 1 as id");
        project.write(
                "models/report.sql", table + "select id, 74074073 as big, true as small_sample from ${ref('base')}");
        project.write("models/checked.sql", "select 'private value' as v");
        project.write("models/unreadable.sql", "select cast('x' || random() as int) as n, 'a' as k");
        project.write(
                "models/days.sql",
                "select date '2024-01-01' + n::int as day, n % 2 as side, n, 2019 + n % 4 as year from range(80) as r(n)");
        project.write("models/gaps.sql", """
                select * from (values (date '2024-01-01', 'a', 1), (date '2024-01-03', 'a', 2), (date '2024-01-05', 'a', 3), (date '2024-01-06', 'a', null),
                    (date '2024-01-02', 'b', 1), (date '2024-01-04', 'b', 5), (null, 'b', 9)) as t(day, side, n)""");
        project.write("models/odd.sql", """
                select *, date '2024-01-01' as since, null::date as until, 'k' as k
                from (values (202311, 1000), (202312, 1004), (202313, null), (202314, 9007199254740993)) as t(step, n)""");
        project.write("models/steps.sql", "select * from (values ('seen', 100000), ('bought', 400)) as t(step, n)");
        project.write(
                "models/lanes.sql",
                "select n, 'v' as label, date '2020-01-01' + (n % 2 * 100000)::int as since, null::date as until from range(120) as r(n)");
        project.write(
                "snapshots/history.sql",
                "<@config unique_key='step' strategy='check' check_cols=['n']/> select *, 1 as idle from ${ref('steps')}");
        project.write("tests/edited.sql", "select * from ${ref('steps')} where n < 0");
        project.write("seeds/currency.csv", "order status,n\nopen,1\n");
        project.write(
                "models/tally.sql",
                "select \"order status\", n + count(*) over () as n, count(*) over () as c from ${ref('currency')}");
        project.write("models/sums.sql", "select \"order status\", n + c as total from ${ref('tally')}");
        project.write("models/years.sql", """
    select 'k' as k, label, since, lead(since) over (order by since) as until from (values ('long', now() - interval 9 year),
      ('brief', now() - interval 5 year), ('after', now() - interval 5 year + interval 1 minute), ('last', now() - interval 1 day)) as t(label, since)""");
        project.write("tests/doubtful.sql", "<@config severity='warn'/> select * from ${ref('days')} where n < 2");
        for (int index = 0; index < 100; index++) {
            project.write(
                    "models/wide/reader_" + index + ".sql",
                    "select step from ${ref('" + (index < 70 ? "steps" : "reader_" + (index - 1)) + "')}");
        }
        project.write("models/all.yml", """
                models:
                  - {name: report, charts: [{title: Big, type: bar, x: id, y: big, note: big, warning: small_sample, front_page: 1}]}
                  - {name: unreadable, charts: [{title: Unreadable, type: bar, x: k, y: n, front_page: 2}]}
                  - {name: checked, columns: [{name: v, data_tests: [{accepted_values: {values: ["${var('v', 'private value')}"]}}]}]}
                  - name: days
                    charts:
                      - {title: Alternating, type: line, x: day, y: n, series: side}
                      - {title: Years, type: line, x: year, y: n, aggregate: sum}
                      - {title: Many, type: line, x: day, y: n, series: n, where: n < 10}
                  - {name: gaps, charts: [{title: Gaps, type: line, x: day, y: n, series: side, order_by: n desc}]}
                  - name: odd
                    charts:
                      - {title: Steps, type: funnel, x: step, y: n, order_by: step}
                      - {title: Months, type: line, x: step, y: n}
                      - {title: Overlaps, type: timeline, key: k, label: step, from: since, to: until}
                  - {name: years, charts: [{title: Years, type: timeline, key: k, label: label, from: since, to: until}]}
                  - {name: steps, charts: [{title: Steps, type: funnel, x: step, y: n}]}
                  - {name: lanes, charts: [{title: Lanes, type: timeline, key: n, label: label, from: since, to: until}]}
                unit_tests:
                  - {name: passes_on, model: reader_0, given: [{input: "ref('steps')", rows: [{step: given}]}], expect: {rows: [{step: given}]}}
                """);
        project.succeeds("build");
        project.write("models/base.sql", table + "select\nmisspelt as id");
        project.write("models/checked.sql", "select reverse('terces') as v");
        project.fails("build");
        project.write("tests/edited.sql", "select * from ${ref('steps')} where n < 1");
        project.succeeds("docs");
    }

    @AfterAll
    static void closeTheBrowser() {
        if (browser != null) {
            browser.close();
        }
    }

    @AfterEach
    void noScriptFailed() {
        assertThat(browser.takeConsole()).isEmpty();
    }

    private static void open(String address) {
        browser.open(
                project.file("./target/warehouse/site/index.html").normalize().toUri() + address, 1366, 800);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "#/run"})
    void failuresComeFirstWithTheConsolesMessage(String page) {
        open(page);
        assertThat(browser.texts("h2")).startsWith("Failed", "Warnings");
        assertThat(browser.texts(".trouble li"))
                .anyMatch(text -> text.startsWith("doubtful") && text.contains("2 bad rows"));
        assertThat(browser.texts(".trouble .message"))
                .anyMatch(text -> text.contains("models/base.sql:3") && text.contains("misspelt"))
                .anyMatch(text -> text.endsWith("found 1 bad row"));
        browser.driver().findElement(By.xpath("//li[a[. = 'base']]//summary")).click();
        assertThat(browser.texts(".trouble details a")).containsExactly("report");
        assertThat(project.read("./target/warehouse/site/data.js")).doesNotContain("secret");
    }

    @Test
    void whatIsStaleOrUnreadableSaysSo() {
        open("");
        assertThat(browser.texts(".chart .note"))
                .satisfiesExactly(
                        stale -> assertThat(stale)
                                .startsWith("Stale: report was skipped")
                                .contains("Last built"),
                        unread -> assertThat(unread).contains("could not be read", "Conversion Error"));
        open("#/model/steps");
        assertThat(browser.texts("td .badge")).contains("stale").doesNotContain("pass");
    }

    @Test
    void chartsShowWhatTheRowsSay() {
        open("#/model/days");
        assertThat(browser.texts(".chart:nth-child(2) svg text")).contains("2019", "2022");
        assertThat(
                        browser.evaluate(
                                "[...document.querySelectorAll('.chart:first-child path[fill=none]')].filter(line => line.getAttribute('d').split('L').length == 40).length"))
                .isEqualTo(2L);
        open("#/model/steps");
        assertThat(browser.texts(".chart svg text")).contains("400 (0.4%)", "lost 99,600, >99%");
        open("#/model/lanes");
        assertThat(browser.texts(".chart svg text")).contains("0", "61", "119");
        assertThat(browser.texts(".chart .legend > span")).containsExactly("current", "future");
        assertThat(browser.element(".plot").getSize().height).isGreaterThan(120 * 30);
        open("#/model/report");
        WebElement label = browser.driver().findElement(By.xpath("//*[name() = 'text'][. = '74,074,073']"));
        Rectangle plot = browser.element(".plot").getRect();
        assertThat(label.getRect().x + label.getRect().width).isLessThanOrEqualTo(plot.x + plot.width);
        assertThat(browser.texts(".notes li")).containsExactly("1: big 74074073 small sample");
    }

    @Test
    void awkwardRowsAreDrawnTrueOrSaidToBeLeftOut() {
        open("#/model/gaps");
        assertThat(browser.texts(".chart .note")).containsExactly("Not drawn: 1 row where day is NULL.");
        assertThat(browser.texts(".chart svg text")).containsSequence("3 Jan", "2024");
        assertThat(browser.evaluate("""
                [...document.querySelectorAll('.chart path[fill=none][stroke-width="2"]')].map(line => line.getAttribute('d'))
                    .filter(d => d.includes('L')).map(d => d.match(/[ML][\\d.]+/g).map(step => Number(step.slice(1))))
                    .map(xs => xs.length + ' ' + xs.every((x, index) => index == 0 || x > xs[index - 1])).sort()""")).isEqualTo(List.of("2 true", "3 true"));
        open("#/model/odd");
        assertThat(browser.texts(".chart.funnel svg text"))
                .contains("1,004 (>100%)", "NULL")
                .anyMatch(text -> text.startsWith("≈9,007"));
        assertThat(browser.texts(".chart.line svg text")).contains("202312");
        assertThat(browser.texts(".chart.timeline svg text"))
                .filteredOn("k"::equals)
                .hasSize(4);
        open("#/model/days");
        browser.element(".chart:nth-child(3) .dot[style]");
        assertThat(
                        browser.evaluate(
                                "new Set([...document.querySelectorAll('.chart:nth-child(3) .legend .dot')].map(dot => dot.style.cssText)).size"))
                .isEqualTo(10L);
    }

    @Test
    void labelsFollowASwitchToDarkMode() {
        open("#/model/steps");
        browser.element(".plot text[fill='#1c2430']");
        try {
            browser.prefer("dark");
            assertThat(browser.texts(".plot text[fill='#e3e8ef']")).contains("seen");
        } finally {
            browser.prefer("light");
        }
    }

    @Test
    void snapshotsAndUnitTestsShowTheirRules() {
        open("#/snapshot/history");
        assertThat(browser.texts("td:first-child:has(.badge)")).containsExactly("step key", "n checked");
        open("#/unit_test/passes_on");
        assertThat(browser.texts("section:has(table.plain)"))
                .containsExactly("Given stepsstepgiven", "Expectedstepgiven");
    }

    @Test
    void whatIsNotDrawnCanBeListed() {
        open("#/graph?focus=model/steps");
        assertThat(browser.element("#showing").getText()).contains("found no room", "Show 29 relatives further away");
        browser.element(".folded summary").click();
        browser.element(".folded .more").click();
        assertThat(browser.texts(".folded a")).hasSize(101).contains("reader_99");
        open("#/model/reader_99/step");
        assertThat(browser.element("main").getText()).contains("warehouse ls '--select=column:reader_99.step+'");
        browser.driver()
                .findElement(By.xpath("//summary[starts-with(., 'Counts and constants')]"))
                .click();
        assertThat(browser.texts(".folded a")).containsExactly("steps.step");
        assertThat(browser.texts(".unseen")).containsExactly("");
        open("#/graph?focus=model/absent");
        assertThat(browser.element("main").getText()).contains("The project has no absent");
    }

    @Test
    void aDiagramIsOneTabStopAndKeepsItsFocusInView() {
        open("#/graph?focus=model/steps");
        assertThat(browser.texts(".box[tabindex='0']")).hasSize(1);
        browser.evaluate("document.querySelector('.box.focus').focus()");
        var keys = new Actions(browser.driver()).sendKeys(Keys.ARROW_RIGHT);
        IntStream.range(0, 40).forEach(unused -> keys.sendKeys(Keys.ARROW_DOWN));
        keys.perform();
        assertThat(browser.evaluate("document.activeElement.matches('.box:not(.focus)')"))
                .isEqualTo(true);
        String inView =
                "(({x, y}) => document.activeElement.contains(document.elementFromPoint(x + 20, y + 20)))(document.activeElement.getBoundingClientRect())";
        assertThat(browser.evaluate(inView)).isEqualTo(true);
        browser.resize(1300, 800);
        assertThat(browser.evaluate(inView)).isEqualTo(true);
    }

    @Test
    void backReturnsToWhereOneWas() {
        open("#/run?show=all");
        browser.evaluate("scrollTo(0, 900), location.hash = '#/model/base'");
        browser.awaitHeading("base");
        browser.driver().navigate().back();
        browser.awaitHeading("Last run");
        browser.await("scrollY == 900");
        assertThat(browser.evaluate("scrollY")).isEqualTo(900L);
    }

    @Test
    void searchKeepsItsQueryAndShowsMore() {
        open("");
        WebElement search = browser.element("#search");
        search.sendKeys("readers");
        browser.element("#results .more").click();
        assertThat(browser.texts("#results a")).hasSizeGreaterThan(100);
        search.sendKeys(Keys.TAB);
        assertThat(browser.element("#results").isDisplayed()).isFalse();
        assertThat(search.getDomProperty("value")).isEqualTo("readers");
    }

    @Test
    void aBriefVersionShowsInALongHistoryWhoseAxisEndsAtThePresent() {
        open("#/model/years");
        assertThat(browser.texts(".chart .legend")).singleElement().asString().contains("1 short version");
        String plot = "echarts.getInstanceByDom(document.querySelector('.plot'))";
        assertThat(browser.evaluate("(" + plot + ".getOption().xAxis[0].max - Date.now()) / 86400000 < 365 / 2"))
                .isEqualTo(true);
        assertThat(browser.evaluate("""
      [...document.querySelectorAll('.plot path[fill="#6b7686"]')].map(bar => [bar, bar.getBoundingClientRect()])
        .filter(([bar, {x, y, width, height}]) => width >= 4 && document.elementFromPoint(x + width / 2, y + height / 2) == bar).length""")).isEqualTo(3L);
    }

    @Test
    void aFolderKeepsTheEdgesThatLeaveIt() {
        open("#/graph?folder=snapshots");
        assertThat(browser.texts(".box.outside .title")).containsExactly("steps");
        assertThat(browser.texts(".edge")).hasSize(1);
    }

    @Test
    void aColumnsPageNamesOnlySourcesAsSourcesAndGivesACommandThatWorks() {
        open("#/model/sums/total");
        browser.driver()
                .findElement(By.xpath("//summary[starts-with(., 'Source columns')]"))
                .click();
        assertThat(browser.texts(".folded a")).containsExactly("currency.n");
        open("#/model/tally/order%20status");
        String selector =
                browser.element(".facts div:last-child code").getText().replaceAll(".*=|'", "");
        assertThat(project.succeeds("ls -Doutput=name -Dselect=" + selector).lines())
                .containsExactly("tally", "sums");
    }

    @Test
    void backOpensAgainWhatWasOpenAndADropDownKeepsTheFocus() {
        open("#/graph?focus=model/steps");
        browser.element(".folded summary").click();
        browser.element(".folded .more").click();
        browser.driver().findElement(By.linkText("reader_99")).click();
        browser.awaitHeading("reader_99");
        browser.driver().navigate().back();
        assertThat(browser.texts(".folded[open] a")).hasSize(101);

        browser.element("select[name='Colour by']").sendKeys(Keys.ARROW_DOWN);
        browser.await("document.querySelector('.box[data-tone=success]')");
        assertThat(browser.evaluate("document.activeElement.name")).isEqualTo("Colour by");
    }

    @Test
    void oneFingerOnADiagramIsLeftToScrollThePage() {
        browser.driver().executeCdpCommand("Emulation.setTouchEmulationEnabled", Map.of("enabled", true));
        try {
            open("#/graph?focus=model/steps");
            String swallows = """
        (count => ['touchstart', 'touchmove', 'touchend'].map((type, step) => {
          const target = document.querySelector('.diagram svg');
          const touches = d3.range(count).map(identifier => new Touch({identifier, target, clientX: 400 + 90 * identifier, clientY: 500 - 40 * step}));
          return !target.dispatchEvent(new TouchEvent(type, {touches, changedTouches: touches, cancelable: true, bubbles: true}));
        })[1])""";
            assertThat(browser.evaluate("[1, 2].map(" + swallows + ")")).isEqualTo(List.of(false, true));
        } finally {
            browser.driver().executeCdpCommand("Emulation.setTouchEmulationEnabled", Map.of("enabled", false));
        }
    }

    @ParameterizedTest
    @CsvSource({"currencies, currency", "statuses, currency.order status"})
    void aPluralFindsItsSingular(String typed, String found) {
        open("");
        browser.element("#search").sendKeys(typed);
        assertThat(browser.texts("#results a .name")).contains(found);
    }
}
