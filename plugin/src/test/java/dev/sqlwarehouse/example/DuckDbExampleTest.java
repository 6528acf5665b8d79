package dev.sqlwarehouse.example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.KafkaBroker;
import dev.sqlwarehouse.testing.TestEngine;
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
    void checkPassesWithNoDatabaseAndHoldsTheRoiContract() {
        example().project().succeeds("check");
        String model = "models/attribution/ads/ads_campaign_roi.sql";
        example().project().write(model, example().project().read(model).replace("as unique_users", "as users"));

        assertThat(example().project().fails("check -Dselect=+ads_campaign_roi"))
                .contains("the contract has a column 'unique_users'");
    }
}
