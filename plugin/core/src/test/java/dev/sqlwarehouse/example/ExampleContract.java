package dev.sqlwarehouse.example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestEngine;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the example project computes, on any engine. */
abstract class ExampleContract {
    static final String EVENT_DOMAINS = "-Dselect=\"tag:attribution tag:product\"";

    Example example;

    abstract TestEngine engine();

    @BeforeEach
    void copyTheExample(@TempDir Path folder) {
        example = new Example(folder, engine());
    }

    Example example() {
        return example;
    }

    @Test
    void theSampleGivesItsTables() throws IOException {
        SampleBuild built = SampleBuild.on(engine());
        Example sample = built.example();

        assertThat(built.log()).doesNotContain("[WARN]", "cannot read it");
        sample.assertTablesOf("sample");
        sample.assertRows("ads_creative_search", "channel,creative_id", "douyin,cr_d1", "douyin,cr_d2");
        sample.assertRows(
                "ads_attribution_roas where attribution_model = 'last_touch'",
                "campaign_id,credited_revenue,conversions_without_value,roas",
                "camp_001,459,0,0.0092",
                "camp_002,1299,1,0.0162",
                "camp_003,2579,0,0.0215",
                "camp_004,0,0,0");
        sample.assertRows(
                "business__campaign_daily_rpt where report_date = date '2024-01-01'"
                        + " and campaign_id in ('120210000000101', '120210000000201', '1786000000000001', '5012')",
                "normalized_campaign_name,spend_usd,revenue_usd,roi_pct",
                "Spring Promo,141.55,322,127.48",
                "Retargeting,87.89,500.83,469.84",
                "Spring Promo,60.60,182,200.33",
                "New Year Newsletter,0,0,");
        sample.assertRows(
                "business__campaign_performance_rpt where campaign_id = '20145000001'",
                "order_date,orders,net_revenue_usd",
                "2024-01-01,2,179.5",
                "2024-01-02,1,48");
        sample.assertRows(
                "business__last_30_days_rpt where platform_source = 'bing_ads'",
                "first_day,last_day",
                "2024-01-01,2024-01-02");
    }

    @Test
    void theHardDataGivesItsTables() throws IOException {
        example.useDataOf("hard");

        example.build(EVENT_DOMAINS);

        example.assertTablesOf("hard");
        example.assertRows(
                "ads_attribution_comparison",
                "campaign_id,channel,budget,first_touch_conversions,first_touch_cost_per_conversion",
                "camp_001,google,50000,5,10000",
                "camp_002,wechat,80000,0,",
                "camp_003,douyin,120000,3,40000",
                "camp_004,weibo,30000,1,30000",
                "camp_009,,,1,",
                ",unattributed,,1,");
        example.assertRows(
                "gold_ab_health", "experiment_id,reassigned_users", "exp_checkout_v2,2", "exp_homepage_banner,0");
    }

    @Test
    @Tag("slow")
    void newFilesRefreshOnlyTheirUsersAndEqualARebuild() throws IOException {
        example.build(EVENT_DOMAINS);
        example.project().write("./landing/ad_events/late.csv", """
                event_id,user_id,channel,event_type,event_time,campaign_id,creative_id,platform,region
                e020,u005,douyin,conversion,2024-01-01 17:00:00,camp_003,cr_d1,app,cn-west
                e021,u005,weibo,click,2024-01-01 07:00:00,camp_004,cr_wb1,web,cn-west
                e022,u006,google,conversion,2024-01-02 07:00:00,camp_001,cr_g1,web,cn-west
                """);
        example.project().write("./landing/product_events/late.csv", """
                user_id,session_id,event_name,event_time,page_url,properties
                U001,S001,search,2026-05-10 10:00:30,/search,{}
                """);
        example.appendToData("ab_assignments.csv", "U007,exp_homepage_banner,control,2026-05-09 09:00:00\n");

        assertThat(example.build(EVENT_DOMAINS))
                .containsPattern("dwd_user_journey .* incremental by user_id: 2 keys")
                .containsPattern("dwd_attribution_credit .* incremental by user_id: 2 keys")
                .containsPattern("silver_user_sessions .* incremental by user_id: 1 key")
                .containsPattern("silver_user_funnel .* incremental by user_id: 1 key")
                .containsPattern("gold_funnel_daily .* incremental by event_date: 1 key")
                .containsPattern("ab_wide_table .* 1 row .* merge");

        example.project().succeeds("audit " + EVENT_DOMAINS);
        example.assertRows(
                "dwd_attribution_credit where user_id > 'u004' and first_touch_credit = 1",
                "conversion_id,attributed_channel",
                "e020,weibo",
                "e022,unattributed");
        assertThat(example.rows("count(*), count(distinct ingest_time)", "ods_ad_events"))
                .containsExactly("23|2");
        assertThat(example.project().succeeds("freshness")).contains("2 tests passed");
    }

    @Test
    @Tag("slow")
    void emptyFilesBuild() throws IOException {
        for (String name : example.dataFileNames()) {
            example.refillData(name, "");
        }

        example.build("");

        example.assertRows("gold_funnel_summary", "visitors,purchasers,overall_cvr_pct", "0,0,");
        assertThat(example.rows("*", "ads_attribution_comparison")).isEmpty();
    }

    @Test
    @Tag("slow")
    void gapsAndRepeatsWarnAndLoseNothing() throws IOException {
        example.appendToData("bronze_campaign_meta.csv", """
                camp_001,Google Search Spring Promo,google,50000,2024-01-01,2024-01-31,cr_g1,text
                camp_005,Unused,weibo,1000,,,cr_wb2,image
                """);
        example.appendToData("bronze_ad_events.csv", """
                e101,,google,conversion,2024-01-01 12:00:00,camp_001,cr_g1,,
                e102,u020,google,conversion,,camp_001,cr_g1,,
                ,u021,,click,2024-01-01 12:00:00,,,,
                ,u021,,conversion,2024-01-01 13:00:00,,,,
                """);
        example.appendToData("product_users.csv", "U001,2026-04-01,CN,Web\n");
        example.appendToData("product_events.csv", """
                ,,page_view,2026-05-10 10:00:00,,
                U001,S090,purchase,,/order/done,not json
                U001,S091,search,2026-05-10 12:00:00,/search,"{""price"":""free""}"
                """);

        String output = example.build(EVENT_DOMAINS);

        assertThat(output).contains("[WARN]");
        example.assertRows(
                "ads_attribution_comparison where campaign_id is null or campaign_id in ('camp_001', 'camp_005')",
                "campaign_id,is_unattributed,budget,linear_conversions",
                "camp_001,false,50000,1.5",
                "camp_005,false,1000,0",
                ",false,,1",
                ",true,,2");
        example.assertRows("gold_funnel_summary", "visitors,purchasers", "10,6");
    }

    @Test
    @Tag("slow")
    void creditEqualsASlowComputationUnderEachWindow() throws IOException {
        var events = new RandomAdEvents(1);
        example.replaceData("bronze_ad_events.csv", events.csv());

        example.build("-Dselect=+dwd_attribution_credit");
        example.assertRows("dwd_attribution_credit", RandomAdEvents.COLUMNS, events.credit(30, 30, false));

        example.build("-Dselect=dwd_attribution_credit -Dvar.lookback_days=15 -Dvar.impression_lookback_days=5");
        example.assertRows("dwd_attribution_credit", RandomAdEvents.COLUMNS, events.credit(15, 5, false));

        example.build("-Dselect=dwd_attribution_credit -Dvar.conversion_resets_path=true");
        example.assertRows("dwd_attribution_credit", RandomAdEvents.COLUMNS, events.credit(30, 30, true));
    }

    @Test
    void theOrderedFunnelEqualsAnExhaustiveSearch() throws IOException {
        var events = new RandomProductEvents(1);
        example.replaceData("product_events.csv", events.csv());

        example.build("-Dselect=+silver_user_funnel");

        List<List<String>> expected = events.stepsInOrder();
        assertThat(expected.stream().map(row -> row.get(1))).contains("2", "3", "4", "5");
        example.assertRows("silver_user_funnel", List.of("user_id", "steps_in_order"), expected);
    }

    @Test
    void aLateAssignmentReplacesOnlyAnOlderOne() throws IOException {
        example.build("-Dselect=+ab_wide_table");
        example.refillData("ab_assignments.csv", """
                U001,exp_checkout_v2,control,2026-05-08 08:00:00
                U002,exp_checkout_v2,control,2026-05-11 08:00:00
                U002,exp_checkout_v2,other,2026-05-10 08:00:00
                """);

        example.build("-Dselect=+ab_wide_table");

        example.assertRows(
                "ab_wide_table where experiment_id = 'exp_checkout_v2' and user_id in ('U001', 'U002', 'U003')",
                "user_id,variant",
                "U001,treatment",
                "U002,control",
                "U003,treatment");
    }

    @Test
    void statisticsHoldAtTheirExtremes() throws IOException {
        var assignments = new StringBuilder();
        var events = new StringBuilder();
        for (int user = 0; user < 2000; user++) {
            assignments.append("U" + user + ",decisive," + (user < 1000 ? "control" : "b") + ",2026-01-01 00:00:00\n");
            assignments.append("U" + user + ",lopsided," + (user < 1074 ? "control" : "b") + ",2026-03-01 00:00:00\n");
            assignments.append("U" + user + ",uneven," + (user < 1073 ? "control" : "b") + ",2026-03-01 00:00:00\n");
            events.append(
                    "U" + user + ",S1," + (user < 1000 ? "page_view" : "purchase") + ",2026-02-01 00:00:00,/,{}\n");
        }
        example.refillData("ab_assignments.csv", assignments.toString());
        example.refillData("product_events.csv", events.toString());

        example.build("-Dselect=+gold_ab_significance");

        // Chi-squared is 10.952 for 1,074 of 2,000 and 10.658 for 1,073; the limit is 10.828.
        example.assertRows(
                "gold_ab_significance",
                "experiment_id,z_score,p_value,small_sample,sample_ratio_alarm",
                "decisive,44.7214,0,false,false",
                "lopsided,,,true,true",
                "uneven,,,true,false");
    }

    /** Every row would be a new version, or a changed key, if the engine's text for a value were not steady. */
    @Test
    @Tag("slow")
    void aSecondBuildAddsNoHistory() {
        SampleBuild built = SampleBuild.on(engine());
        String log = built.example().build("-DasOf=2024-01-04 -Dexclude=resource_type:test");

        assertThat(log.lines().filter(line -> line.contains(" dynamic ")))
                .isNotEmpty()
                .allMatch(line -> line.endsWith("unchanged"));
        assertThat(log.lines().filter(line -> line.contains(" snapshot ")))
                .hasSize(15)
                .allMatch(line -> line.endsWith("0 new, 0 changed, 0 deleted"));
    }
}
