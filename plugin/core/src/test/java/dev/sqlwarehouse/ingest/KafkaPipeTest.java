package dev.sqlwarehouse.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.KafkaBroker;
import dev.sqlwarehouse.testing.PipeProject;
import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("kafka")
class KafkaPipeTest {
    private final String topic = "t-" + UUID.randomUUID();
    private KafkaBroker broker;
    private PipeProject pipes;

    @BeforeEach
    void start(@TempDir Path folder) {
        broker = KafkaBroker.get();
        broker.createTopic(topic, 2);
        pipes = PipeProject.onDuckDb(folder);
        pipes.table("id integer");
        pipe("", "");
    }

    private void pipe(String kafkaKeys, String pipeKeys) {
        pipes.pipe("kafka: {bootstrap_servers: '%s', topic: %s%s, timeout: 10m}%s"
                .formatted(broker.address(), topic, kafkaKeys, pipeKeys));
    }

    /** A number stands for a record with that id. */
    private void send(int partition, String... values) {
        try (var producer = broker.producer(Map.of("compression.type", "zstd"))) {
            for (String value : values) {
                assertThat(producer.send(record(partition, value))).succeedsWithin(Duration.ofMinutes(2));
            }
        }
    }

    private ProducerRecord<String, String> record(int partition, String value) {
        return new ProducerRecord<>(
                topic, partition, value, value != null && value.matches("\\d+") ? "{\"id\": " + value + "}" : value);
    }

    private void expire(int partition, long before) throws Exception {
        broker.admin()
                .deleteRecords(Map.of(new TopicPartition(topic, partition), RecordsToDelete.beforeOffset(before)))
                .all()
                .get();
    }

    @Test
    void landsEachRecordOnceAndFindsANewPartition() throws Exception {
        pipes.table("id integer", "k varchar", "sent timestamp");
        pipe("", ", columns: {k: {metadata: kafka_key}, sent: {metadata: kafka_timestamp}}");
        send(0, "1", "2");
        send(1, "3");
        pipes.ingest();
        pipes.project().sql("delete from raw.t where id = 2");
        assertThat(pipes.ingestWithoutWriting()).contains("nothing new");

        broker.admin()
                .createPartitions(Map.of(topic, NewPartitions.increaseTo(3)))
                .all()
                .get();
        broker.awaitPartitions(topic, 3);
        send(2, "4");
        send(0, "5");
        pipes.ingest();

        pipes.assertLanded(
                "id, k, replace(_origin, '" + topic + "', ''), _position, _load_id, sent <= _loaded_at",
                "1|1|/0|0|1|true",
                "3|3|/1|0|1|true",
                "4|4|/2|0|2|true",
                "5|5|/0|2|2|true");
    }

    @Test
    void badRecordHoldsBackItsPartitionUntilItIsQuarantined() {
        send(0, "1", "{oops", null, "2");
        send(1, "3");
        assertThat(pipes.refusal()).contains(topic + "/0 at offset 1", "not JSON");
        assertThat(pipes.refusal()).contains("at offset 1");
        pipes.assertLanded("id", "1", "3");

        pipe("", ", on_error: quarantine");
        pipes.ingest();
        pipes.ingestWithoutWriting();

        pipes.assertLanded("id", "1", "2", "3");
        pipes.assertQuarantined("_position, _record", "1|{oops", "2|");
    }

    @Test
    void expiredOffsetsFailUntilTheyAreSkipped() throws Exception {
        send(0, "1", "2");
        expire(0, 1);
        pipes.ingest();
        send(1, "3", "4", "5");
        expire(1, 2);
        String loss = "offsets 0 to 1 of " + topic + "/1 expired";
        assertThat(pipes.refusal()).contains(loss, "on_expired");

        pipe(", on_expired: skip", "");
        assertThat(pipes.ingest()).contains(loss);
        pipe("", "");
        pipes.ingestWithoutWriting();

        pipes.assertLanded("id", "2", "5");
    }

    @Test
    void topicThatWasMadeAgainIsNoticed() throws Exception {
        send(0, "1");
        pipes.ingest();
        broker.admin().deleteTopics(List.of(topic)).all().get();
        broker.createTopic(topic, 1);
        send(0, "2", "3");
        assertThat(pipes.refusal()).contains("made again");

        pipe(", on_expired: skip", "");
        pipes.ingest();

        pipes.assertLanded("id", "1", "2", "3");
    }

    @Test
    void onlyCommittedTransactionsLand() throws Exception {
        try (var producer = broker.producer(Map.of("transactional.id", topic, "transaction.timeout.ms", "900000"))) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(record(0, "1")).get();
            producer.commitTransaction();
            producer.beginTransaction();
            producer.send(record(0, "2")).get();
            producer.abortTransaction();
            // The broker takes this only after it has marked the end of the transaction before.
            producer.beginTransaction();
            producer.send(record(0, "3")).get();

            pipes.ingest();
            assertThat(pipes.ingestWithoutWriting()).contains("open transaction");
        }
        pipes.assertLanded("id", "1");
    }

    @Test
    void mayStartAtTheEnd() {
        pipe(", start: latest", "");
        send(0, "1");
        pipes.ingest();
        send(0, "2");

        pipes.ingest();

        pipes.assertLanded("id", "2");
    }

    @Test
    void logsInAndKeepsThePasswordSecret() {
        String login =
                "kafka: {bootstrap_servers: '%s', topic: %s, timeout: 10m, properties: {security.protocol: SASL_PLAINTEXT, sasl.mechanism: PLAIN,"
                        + " sasl.jaas.config: 'org.apache.kafka.common.security.plain.PlainLoginModule required username=\"reader\" password=\"%s\";'}}";
        send(0, "1", "{\"id\": \"open-sesame\"}");
        pipes.pipe(login.formatted(broker.loginAddress(), topic, "mistyped"));
        assertThat(pipes.refusal()).contains("Authentication failed").doesNotContain("mistyped");

        pipes.pipe(login.formatted(broker.loginAddress(), topic, "open-sesame"));
        assertThat(pipes.refusal()).contains("at offset 1").doesNotContain("open-sesame");
        pipes.assertLanded("id", "1");
    }

    @Test
    void absentTopicIsAnErrorAndIsNotCreated() throws Exception {
        pipe("-absent", "");

        assertThat(pipes.refusal()).contains("pipes/p.yml:2", "there is no topic");
        assertThat(broker.admin().listTopics().names().get()).doesNotContain(topic + "-absent");
    }

    @Test
    @Tag("postgres")
    void faultBeforeTheLedgerRepeatsNothingWithTransactions(@TempDir Path folder) {
        faultBeforeTheLedger(TestEngine.POSTGRES, folder);
    }

    @Test
    @Tag("trino")
    void faultBeforeTheLedgerRepeatsNothingWithoutTransactions(@TempDir Path folder) {
        faultBeforeTheLedger(TestEngine.TRINO, folder);
    }

    private void faultBeforeTheLedger(TestEngine engine, Path folder) {
        pipes = new PipeProject(new TestProject(folder, engine));
        pipes.table("id integer");
        pipe("", ", on_error: quarantine");
        send(0, "1", "2", "bad");
        var landing = new AtomicBoolean();
        assertThat(pipes.diesAt(
                        "ingest",
                        statement -> landing.getAndSet(statement.matches("(?s)insert into \\S*\"raw\"\\.\"t\" .*"))))
                .isTrue();
        send(0, "3");

        pipes.ingest();

        pipes.assertLanded("id", "1", "2", "3");
        pipes.assertQuarantined("_position", "2");
    }

    @Test
    void aTombstoneKeepsItsKeyAndRegistryFramesAreReadOrNamed() {
        pipe("", ", on_error: quarantine");
        try (var producer = broker.producer(Map.of())) {
            assertThat(producer.send(new ProducerRecord<>(topic, 0, "gone-7", null)))
                    .succeedsWithin(Duration.ofMinutes(2));
        }
        send(0, "\0\0\0\0\7{\"id\": 1}\n", "\0\0\0\0\11\2\6abc");

        pipes.ingest();

        pipes.assertLanded("id", "1");
        pipes.assertQuarantined(
                "_record, _reason like '%tombstone%', _reason like '%schema 9%Avro and Protobuf%'",
                "gone-7|true|false", "base64:AAAAAAkCBmFiYw==|false|true");
    }

    @Test
    void aLogThatLostItsEndAndGrewAgainIsNoticed() throws Exception {
        send(0, "1", "2");
        pipes.ingest();
        // A broker cannot be told to lose records, so the ledger is made to take a new topic for the old one.
        broker.admin().deleteTopics(List.of(topic)).all().get();
        broker.createTopic(topic, 3);
        send(0, "1", "3", "4");
        Uuid id = broker.admin()
                .describeTopics(List.of(topic))
                .allTopicNames()
                .get()
                .get(topic)
                .topicId();
        pipes.project().relations("analytics__state").stream()
                .filter(name -> name.startsWith("loads_"))
                .forEach(ledger -> pipes.project()
                        .sql("update analytics__state." + ledger + " set origin_version = '" + id + "'"));
        send(1, "5");

        assertThat(pipes.refusal()).contains(topic + "/0 now has other records before offset 2", "on_expired");
        pipes.assertLanded("id", "1", "2", "5");
        pipe(", on_expired: skip", "");
        pipes.ingest();
        pipe("", "");
        pipes.ingestWithoutWriting();
        pipes.assertLanded("id", "1", "2", "4", "5");
    }
}
