package dev.sqlwarehouse.example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.KafkaBroker;
import dev.sqlwarehouse.testing.TestEngine;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class DuckDbExampleTest extends ExampleContract {
    @Override
    TestEngine engine() {
        return TestEngine.DUCKDB;
    }

    @Test
    @Tag("kafka")
    void aVarAddsTheKafkaTopicsToTheFiles() throws ExecutionException, InterruptedException {
        KafkaBroker broker = KafkaBroker.get();
        broker.createTopic("ad_clickstream", 1);
        broker.createTopic("product_events", 1);
        try (var producer = broker.producer(Map.of())) {
            producer.send(new ProducerRecord<>("ad_clickstream", """
                    {"event_id": "k1", "user_id": "u005", "channel": "weibo", "event_time": "2024-01-01T07:00:00Z"}""")).get();
            producer.send(new ProducerRecord<>("product_events", """
                    {"user_id": "U001", "session_id": "K1", "event_name": "purchase",
                     "event_time": "2026-05-12T10:00:00Z", "properties": {"amount": 12.5}}""")).get();
        }

        example().build("-Dselect=\"+dwd_user_journey +silver_user_sessions\" -Dvar.kafka_servers=" + broker.address());

        example()
                .assertRows(
                        "dwd_user_journey where user_id = 'u005'",
                        "event_id,event_type,touch_seq",
                        "k1,click,1",
                        "e019,click,2",
                        "e020,conversion,3");
        example().assertRows("silver_user_sessions where session_id = 'K1'", "amount", "12.5");
    }

    @Test
    void noPipeWritesToTheUsersOwnTables() {
        assertThat(example().project().succeeds("ls -Dvar.event_schema=mine -Dvar.kafka_servers=unused"))
                .contains("dwd_user_journey")
                .doesNotContain("_files", "_topic");
    }

    @Test
    @Tag("slow")
    void checkPassesWithNoDatabaseAndHoldsTheRoiContract() {
        example().project().succeeds("check");
        String model = "models/attribution/ads/ads_campaign_roi.sql";
        example().project().write(model, example().project().read(model).replace("as unique_users", "as users"));

        assertThat(example().project().fails("check -Dselect=+ads_campaign_roi"))
                .contains("the contract has a column 'unique_users'");
    }

    @Test
    @Tag("slow")
    void runAndSnapshotWorkWithNoDatabase() {
        example.project().succeeds("snapshot");
        example.project().succeeds("run");

        assertThat(example.rows("count(*)", "dwd_user_journey where event_time is not null"))
                .containsExactly("20");
    }

    @Test
    @Tag("slow")
    void anExportThatLostRowsIsHeldBack() throws IOException {
        example.build("-Dselect=+silver_user_sessions");
        example.refillData("product_events.csv", "U001,S001,page_view,2026-05-10 10:00:00,/home,{}\n");

        assertThat(example.project().fails("build -Dselect=+silver_user_sessions"))
                .contains("rows dropped from 52 to 1, by more than 10%");
        assertThat(example.rows("count(*)", "silver_user_sessions")).containsExactly("52");
    }

    @Test
    @Tag("slow")
    void spendCountedOnceForEachActionFailsTheReconciliation() {
        String model = "models/paid_media/intermediate/meta_ads__ad_daily_int.sql";
        example.project()
                .write(model, example.project().read(model).replace("group by ad_id,", "group by action_type, ad_id,"));

        assertThat(example.project().fails("build -Dselect=+business__campaign_daily_rpt"))
                .containsPattern("FAIL +spend_reconciles_with_raw_reports");
    }

    @Test
    void theOutcomesReportHasNoPaidMediaUpstream() {
        assertThat(example.project().succeeds("ls -Dselect=+business__campaign_performance_rpt"))
                .contains("business__order_stg")
                .doesNotContain("_ads__", "rtb_house__", "insider__", "paid_media__");
    }

    @Test
    @Tag("slow")
    void theExamplePageRunsAsPrinted() throws IOException {
        Transcript.follow("example.md", example.project());
    }

    @Test
    @Tag("slow")
    void thePaidMediaWalkThroughRunsAsPrinted() throws IOException {
        Transcript.follow("example-paid-media.md", example.project());
    }

    @Test
    @Tag("slow")
    void aChangeSeenAfterMidnightInUtcBelongsToTheDayBeforeInNewYork() {
        example.build("-Dselect=+business__campaign_daily_rpt -DasOf=2024-01-02T23:00:00");
        example.build("-Dselect=+business__campaign_daily_rpt -DasOf=2024-01-03T04:59:59 -Dvar.export=_day2");

        example.assertRows(
                "business__campaign_daily_rpt where campaign_id = '485100002'",
                "report_date,campaign_status",
                "2024-01-01,Active",
                "2024-01-02,DELETED",
                "2024-01-03,DELETED");
    }

    @Test
    void theIdentityMapJoinsAPersonsPaths() throws IOException {
        example.appendToData("ad_identity_map.csv", "u005,u003\n");

        example.build("-Dselect=+dwd_attribution_credit");

        example.assertRows(
                "dwd_attribution_credit where conversion_id = 'e020' and first_touch_credit = 1",
                "user_id,touch_id",
                "u003,e010");
    }

    @Test
    @Tag("slow")
    void collidingIdsStayApartAndUnknownCampaignsKeepTheirSpend() throws IOException {
        example.editData("rtb_house_campaigns.csv", "f3Tn8Qw1Rz5C", "20145000001");
        example.editData("rtb_house_stats.csv", "f3Tn8Qw1Rz5C", "20145000001");
        example.editData("rtb_house_stats.csv", "u6Hd0Vs4Ye2J", "neverSeen");

        example.build("-Dselect=+business__campaign_daily_rpt");

        example.assertRows(
                "business__campaign_daily_rpt where report_date = date '2024-01-01'"
                        + " and campaign_id in ('20145000001', 'neverSeen')",
                "platform_source,normalized_campaign_name,spend_usd",
                "google_ads,Spring Promo,164.5",
                "rtb_house,Retargeting,73.656",
                "rtb_house,,12.177");
    }
}
