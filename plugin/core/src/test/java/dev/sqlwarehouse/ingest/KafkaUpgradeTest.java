package dev.sqlwarehouse.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.KafkaBroker;
import dev.sqlwarehouse.testing.PipeProject;
import dev.sqlwarehouse.testing.ZooKeeperKafka;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("kafka")
class KafkaUpgradeTest {
    private static final String TOPIC = "clicks";

    @Test
    void positionsOutliveTheUpgradeThatGivesATopicItsId(@TempDir Path folder, @TempDir Path data) throws Exception {
        try (var cluster = new ZooKeeperKafka(data, "2.7.2")) {
            KafkaBroker broker = cluster.clients();
            PipeProject pipes = PipeProject.onDuckDb(folder);
            pipes.table("id integer");
            pipes.pipe("kafka: {bootstrap_servers: '%s', topic: %s, timeout: 10m}".formatted(broker.address(), TOPIC));
            broker.createTopic(TOPIC, 2);
            send(broker, 0, 1);
            send(broker, 1, 2);
            pipes.ingest();
            assertThat(idOf(broker)).isEqualTo(Uuid.ZERO_UUID);

            cluster.upgradeTo("3.9.1");
            broker.awaitPartitions(TOPIC, 2);
            assertThat(idOf(broker)).isNotEqualTo(Uuid.ZERO_UUID);
            send(broker, 0, 3);
            pipes.ingest();
            send(broker, 1, 4);
            pipes.ingest();
            pipes.assertLanded("id", "1", "2", "3", "4");
            broker.admin().close();
        }
    }

    private static Uuid idOf(KafkaBroker broker) throws Exception {
        return broker.admin()
                .describeTopics(List.of(TOPIC))
                .allTopicNames()
                .get()
                .get(TOPIC)
                .topicId();
    }

    private static void send(KafkaBroker broker, int partition, int id) {
        try (var producer = broker.producer(Map.of())) {
            assertThat(producer.send(new ProducerRecord<>(TOPIC, partition, "", "{\"id\": " + id + "}")))
                    .succeedsWithin(Duration.ofMinutes(2));
        }
    }
}
