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
import org.openqa.selenium.interactions.Actions;

@Tag("chromium")
@Execution(ExecutionMode.SAME_THREAD)
class SiteInChromiumTest {
    private static final int LAPTOP = 1366;
    private static final int PHONE = 390;
    private static final String MARKUP = "<script>window.ran=1</script><img src=x onerror=window.ran=1>";

    private static Chromium browser;
    private static TestProject example;
    private String site;

    @BeforeAll
    static void buildTheExample(@TempDir Path folder) {
        browser = new Chromium();
        example = new TestProject(folder, TestEngine.DUCKDB);
        example.copyFrom(Path.of("../../example-project"));
        example.succeeds("build");
        example.succeeds("docs");
    }

    @AfterAll
    static void closeTheBrowser() {
        if (browser != null) {
            browser.close();
        }
    }

    @AfterEach
    void nothingWentWrongOrLeftTheSite() {
        List<String> requests = browser.takeRequests();
        assertThat(browser.takeConsole()).isEmpty();
        assertThat(requests)
                .contains(site + "data.js")
                .allMatch(url -> url.startsWith(site) || url.startsWith("data:"));
    }

    private void open(TestProject project, String address, int width) {
        site = project.file("./target/warehouse/site").normalize().toUri().toString();
        browser.open(site + "index.html" + address, width, 800);
    }

    @Test
    void theFrontPageDrawsTheExamplesReports() {
        open(example, "", LAPTOP);

        assertThat(browser.texts(".chart h3"))
                .containsExactly(
                        "Conversions by channel",
                        "Cost per conversion, in CNY",
                        "Users at each step",
                        "A/B lift in purchase rate",
                        "Campaign history",
                        "Budget history");
        assertThat(browser.texts(".chart:nth-child(1) svg text")).contains("douyin", "google", "wechat");
        assertThat(browser.texts(".chart:nth-child(1) .legend > span")).contains("first touch", "time decay");
        assertThat(browser.texts(".chart.funnel svg text")).contains("page_view", "purchase");
        assertThat(browser.texts(".chart:nth-child(4) svg text")).contains("exp_checkout_v2");
        assertThat(browser.texts(".chart.timeline svg text")).anyMatch(label -> label.startsWith("Spring Promo"));

        open(example, "#/model/business__campaign_daily_rpt", LAPTOP);
        assertThat(browser.texts(".chart.line svg text")).contains("1 Jan", "2024");
        String top =
                "[...document.querySelectorAll('.chart.line svg text')].find(text => text.textContent == '%s').getBoundingClientRect().top";
        assertThat(browser.evaluate(top.formatted("2024") + " - " + top.formatted("1 Jan") + " >= 12"))
                .as("the year has a line of its own")
                .isEqualTo(true);
    }

    @Test
    void theExamplesLiftShowsItsSampleAndWarningAndItsBudgetsTheirCurrency() {
        open(example, "", LAPTOP);

        assertThat(browser.texts(".chart:nth-child(4) .notes li"))
                .first()
                .asString()
                .contains("variant users 5", "control users 5", "small sample");
        assertThat(
                        example.rows(
                                "select lift_low_points >= -100, lift_high_points <= 100 from analytics_product.gold_ab_significance"))
                .containsExactly("true|true", "true|true");
        assertThat(browser.texts(".chart:nth-child(6) svg text"))
                .anyMatch(label -> label.matches("200.00.*USD.*DAILY"));
    }

    @ParameterizedTest
    @ValueSource(ints = {LAPTOP, PHONE})
    void aDiagramsNamesStayReadableAndWhatIsOutOfViewIsCounted(int width) {
        open(example, "#/graph?focus=model/dwd_attribution_credit", width);
        browser.element("[aria-label='Zoom out']").click();
        browser.element("[aria-label^='Fit']").click();

        assertThat(((Number) browser.evaluate("13 * document.querySelector('.box .title').getScreenCTM().a"))
                        .doubleValue())
                .isGreaterThan(10);
        long outside = (Long) browser.evaluate("""
                (frame => [...document.querySelectorAll('.box rect')].map(box => box.getBoundingClientRect())
                    .filter(box => box.left < frame.left || box.right > frame.right || box.top < frame.top || box.bottom > frame.bottom)
                    .length)(document.querySelector('.diagram svg').getBoundingClientRect())""");
        assertThat(browser.texts(".unseen"))
                .containsExactly(outside == 0 ? "" : outside + " out of view: drag, or zoom out");
    }

    @Test
    void searchLeadsToAModelAndItsColumnLeadsUpstream() {
        open(example, "", LAPTOP);

        browser.element("#search").sendKeys("attribution summary", Keys.ENTER);
        browser.awaitHeading("ads_attribution_summary");
        assertThat(browser.element("main").getText()).contains("success", "decimal(38,2)", "${ref(");
        browser.driver().findElement(By.xpath("//button[. = 'Compiled']")).click();
        assertThat(browser.element(".sql").getText()).contains("\"ads_attribution_comparison\"");

        browser.element("a.column[href$='/linear']").click();
        browser.awaitHeading("ads_attribution_summary.linear");
        assertThat(browser.texts(".box title")).contains("linear_credit (dwd_attribution_credit)");
        browser.element("#comes-from a").click();
        browser.awaitHeading("ads_attribution_comparison.linear_conversions");
        assertThat(browser.texts("#feeds a")).contains("ads_attribution_summary.linear");

        browser.driver().navigate().refresh();
        browser.awaitHeading("ads_attribution_comparison.linear_conversions");
    }

    @Test
    void theGraphFocusesZoomsAndColoursByStatus() {
        open(example, "#/graph?focus=model/ads_attribution_summary&up=1&colour=status", LAPTOP);
        assertThat(browser.texts(".box[data-tone=success] .title"))
                .containsExactlyInAnyOrder("ads_attribution_summary", "ads_attribution_comparison");

        String before = browser.element(".diagram g[transform]").getDomAttribute("transform");
        browser.element("[aria-label='Zoom in']").click();
        assertThat(browser.element(".diagram g").getDomAttribute("transform")).isNotEqualTo(before);

        browser.element(".box:not(.focus)").click();
        browser.awaitHeading("Around ads_attribution_comparison");
        assertThat(browser.texts(".box .title")).contains("dws_campaign_credit");
    }

    @Test
    void aModelShowsTheSqlThatRanAndLeadsToItsExposure() {
        open(example, "#/model/paid_media__campaign_daily_fct", LAPTOP);

        browser.driver()
                .findElement(By.xpath("//button[. = 'As last rendered for a run']"))
                .click();
        assertThat(browser.element(".sql").getText()).contains("\"impressions\", \"clicks\"");

        browser.element("td a[href^='#/exposure/']").click();
        browser.awaitHeading("weekly_marketing_review");
        assertThat(browser.element("main").getText()).contains("Marketing analytics", "dashboard");
    }

    @Test
    void theLastRunMarksItsCriticalPath() {
        open(example, "#/run", LAPTOP);

        assertThat(browser.texts(".step.critical > a")).containsExactlyInAnyOrderElementsOf(browser.texts(".chain a"));
        assertThat(browser.texts(".step:not(.critical) > a")).hasSizeGreaterThan(100);
    }

    @Test
    void noPageIsWiderThanAPhone() {
        open(example, "", PHONE);
        browser.element(".chart.timeline svg");
        for (String page :
                List.of("", "graph", "run", "model/dwd_attribution_credit", "model/dwd_user_journey/user_id")) {
            browser.driver()
                    .executeAsyncScript(
                            "addEventListener('hashchange', () => arguments[1](), {once: true}); location.hash = arguments[0]",
                            "#/" + page);
            browser.await("document.querySelector('main article')");
            assertThat((Long) browser.evaluate("document.documentElement.scrollWidth"))
                    .as(page)
                    .isLessThanOrEqualTo(PHONE);
        }
        browser.element("#browse").click();
        assertThat(browser.element("#tree [aria-current]").getText()).isEqualTo("dwd_user_journey");
    }

    @Test
    void aLargeProjectWithoutADatabaseShowsANeighbourhoodAndSaysWhatItLacks(@TempDir Path folder) {
        var project = new TestProject(folder, TestEngine.DUCKDB);
        project.write("models/m0.sql", "select 1 as id");
        for (int index = 1; index < 400; index++) {
            project.write("models/m" + index + ".sql", "select id from ${ref('m" + (index - 1) / 9 + "')}");
        }
        project.succeeds("docs");

        open(project, "#/graph", LAPTOP);
        assertThat(browser.texts(".box")).hasSizeBetween(10, 60);
        assertThat(browser.element("#showing").getText()).contains("of 400 nodes");
        browser.element("#project").click();
        assertThat(browser.element(".note").getText()).contains("Nothing has been built yet");
    }

    @Test
    void markupInNamesDescriptionsAndDataStaysText(@TempDir Path folder) {
        var project = new TestProject(folder, TestEngine.DUCKDB);
        project.write("models/m.sql", "select 'MARKUP' as \"MARKUP\", 1 as n".replace("MARKUP", MARKUP));
        project.write("models/m.yml", """
                models:
                  - name: m
                    description: "**Bold** MARKUP [link](javascript:window.ran=1) ![image](https://example.invalid/a.png)"
                    columns: [{name: "MARKUP", description: "MARKUP"}]
                    charts: [{title: "MARKUP", type: bar, x: "MARKUP", series: "MARKUP", y: n}]
                """.replace("MARKUP", MARKUP));
        project.succeeds("build");
        project.succeeds("docs");

        open(project, "#/model/m", LAPTOP);
        assertThat(browser.element(".prose").getText()).contains("Bold " + MARKUP, "[link](javascript:");
        assertThat(browser.element(".prose strong").getText()).isEqualTo("Bold");
        assertThat(browser.element(".chart h3").getText()).isEqualTo(MARKUP);
        assertThat(browser.element(".sql").getText()).contains(MARKUP);
        new Actions(browser.driver())
                .moveToElement(browser.element(".plot svg"), 50, -10)
                .perform();
        assertThat(browser.texts(".tooltip strong")).containsExactly(MARKUP);
        browser.element(".chart summary").click();
        assertThat(browser.texts(".chart td")).containsExactly(MARKUP, "1");
        assertNoMarkupTookEffect();

        browser.element("#search").sendKeys("<script>");
        assertThat(browser.texts("#results .name")).contains("m." + MARKUP);
        assertNoMarkupTookEffect();
        browser.element("#results a").click();
        browser.awaitHeading("m." + MARKUP);
        assertNoMarkupTookEffect();
    }

    private static void assertNoMarkupTookEffect() {
        assertThat(browser.evaluate("window.ran")).isNull();
        assertThat(browser.evaluate("document.body.querySelectorAll('script, img').length"))
                .isEqualTo(0L);
    }

    @ParameterizedTest
    @CsvSource({
        "google campaign stg, google_ads__campaign_stg",
        "linear credits, .linear_credit",
        "linear-credit, .linear_credit"
    })
    void aNameWithAllTheWordsComesFirst(String typed, String first) {
        open(example, "", LAPTOP);
        browser.element("#search").sendKeys(typed);
        assertThat(browser.texts("#results .name").get(0)).endsWith(first);
    }
}
