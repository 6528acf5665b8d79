package dev.sqlwarehouse.ingest.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import dev.sqlwarehouse.diagnostic.Secrets;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.ingest.records.BadRecord;
import dev.sqlwarehouse.ingest.records.JsonRecords;
import dev.sqlwarehouse.ingest.records.RecordShape;
import dev.sqlwarehouse.ingest.records.RecordSink;
import dev.sqlwarehouse.project.pipe.KafkaInput;
import dev.sqlwarehouse.project.pipe.PipeField;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteBufferDeserializer;
import org.jspecify.annotations.Nullable;

/** Reads by assigning and seeking. It joins no group and commits no offset, since positions live with the rows. */
final class KafkaTopic implements Topic {
    private static final int FRAME_BYTES = 5;
    private static final Duration MOMENT = Duration.ofMillis(200);
    private static final Pattern SECRET_NAME =
            Pattern.compile("(?i).*(password|secret|token|jaas\\.config|\\.key|user\\.info)");
    private static final Pattern JAAS_SECRET = Pattern.compile(
            "(?i)(?:password|secret|token)\\w*\\s*=\\s*(?:\"((?:[^\"\\\\]|\\\\.)*)\"|'([^']*)'|([^\\s;]+))");
    private static final String LOG_LEVEL = "org.slf4j.simpleLogger.log.org.apache.kafka";

    private record Reading(long end, boolean stopAtBad) {}

    private final KafkaInput input;
    private final JsonRecords records;
    private final KafkaConsumer<ByteBuffer, ByteBuffer> consumer;
    private final String id;
    private final List<Partition> partitions;
    private final long undecided;
    private final Map<TopicPartition, Reading> unfinished = new HashMap<>();
    private final Map<Integer, Long> positions = new HashMap<>();
    private final Map<Integer, ConsumerRecord<ByteBuffer, ByteBuffer>> lastRead = new HashMap<>();
    private Duration silence = Duration.ZERO;

    private KafkaTopic(KafkaInput input, JsonRecords records, Admin admin) {
        TopicDescription topic = await(
                input,
                requireNonNull(admin.describeTopics(List.of(input.topic()))
                        .topicNameValues()
                        .get(input.topic())));
        this.input = input;
        this.records = records;
        this.id = requireNonNullElse(topic.topicId(), Uuid.ZERO_UUID).toString();
        this.consumer = new KafkaConsumer<>(
                consumerProperties(input), new ByteBufferDeserializer(), new ByteBufferDeserializer());
        try {
            List<TopicPartition> all = topic.partitions().stream()
                    .map(partition -> new TopicPartition(input.topic(), partition.partition()))
                    .toList();
            // Asked first, so that records which arrive in between are not taken for held back.
            var written = await(
                    input,
                    admin.listOffsets(all.stream()
                                    .collect(toMap(partition -> partition, partition -> OffsetSpec.latest())))
                            .all());
            Map<TopicPartition, Long> first = consumer.beginningOffsets(all);
            Map<TopicPartition, Long> end = consumer.endOffsets(all);
            this.partitions = all.stream()
                    .map(partition -> new Partition(
                            partition.partition(),
                            requireNonNull(first.get(partition)),
                            requireNonNull(end.get(partition))))
                    .toList();
            this.undecided = all.stream()
                    .mapToLong(partition -> Math.max(
                            0, requireNonNull(written.get(partition)).offset() - requireNonNull(end.get(partition))))
                    .sum();
        } catch (KafkaException | WarehouseException failure) {
            consumer.close();
            throw failure;
        }
    }

    static Topic connect(KafkaInput input, RecordShape shape, Secrets secrets) {
        hideSecrets(input, secrets);
        // Left alone, the client prints its whole configuration and every retry on Maven's console, past the masking.
        System.getProperties().putIfAbsent(LOG_LEVEL, "off");
        var records = new JsonRecords(shape);
        try {
            Admin admin = Admin.create(properties(input));
            try {
                return new KafkaTopic(input, records, admin);
            } finally {
                admin.close(Duration.ZERO);
            }
        } catch (KafkaException | IllegalArgumentException failure) {
            throw refusal(input, failure);
        }
    }

    private static void hideSecrets(KafkaInput input, Secrets secrets) {
        input.properties().forEach((name, value) -> {
            if (SECRET_NAME.matcher(name).matches()) {
                secrets.add(value);
                JAAS_SECRET
                        .matcher(value)
                        .results()
                        .forEach(found -> Stream.of(1, 2, 3)
                                .map(found::group)
                                .filter(Objects::nonNull)
                                .forEach(secrets::add));
            }
        });
    }

    private static <T> T await(KafkaInput input, Future<T> answer) {
        try {
            return answer.get();
        } catch (ExecutionException failure) {
            throw refusal(input, failure);
        } catch (InterruptedException interrupted) {
            // This exception marks the thread as interrupted again.
            throw new InterruptException(interrupted);
        }
    }

    private static Properties properties(KafkaInput input) {
        var properties = new Properties();
        String millis = String.valueOf(input.timeout().toMillis());
        properties.putAll(Map.of(
                "bootstrap.servers",
                input.bootstrapServers(),
                "default.api.timeout.ms",
                millis,
                "request.timeout.ms",
                millis,
                "enable.metrics.push",
                "false",
                "metric.reporters",
                ""));
        properties.putAll(input.properties());
        return properties;
    }

    private static Properties consumerProperties(KafkaInput input) {
        Properties properties = properties(input);
        Map.of(
                        "enable.auto.commit",
                        "false",
                        "auto.offset.reset",
                        "none",
                        "allow.auto.create.topics",
                        "false",
                        "isolation.level",
                        "read_committed",
                        "max.poll.records",
                        "10000",
                        "fetch.max.bytes",
                        String.valueOf(8 << 20),
                        "fetch.max.wait.ms",
                        "50",
                        "receive.buffer.bytes",
                        "-1")
                .forEach(properties::putIfAbsent);
        return properties;
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public long behindOpenTransactions() {
        return undecided;
    }

    @Override
    public List<Partition> partitions() {
        return partitions;
    }

    @Override
    public boolean wasRewritten(Partition partition, LastRecord last, long position) {
        var assigned = new TopicPartition(input.topic(), partition.number());
        try {
            consumer.assign(Set.of(assigned));
            consumer.seek(assigned, Math.max(last.offset(), partition.first()));
            // Compaction may have removed the record, but it never puts another in its place.
            for (long before; (before = consumer.position(assigned)) < position; ) {
                List<ConsumerRecord<ByteBuffer, ByteBuffer>> polled =
                        consumer.poll(MOMENT).records(assigned);
                if (polled.stream()
                        .anyMatch(record ->
                                record.offset() < position && !describe(record).equals(last))) {
                    return true;
                }
                failAfterSilence(consumer.position(assigned) == before);
            }
            return false;
        } catch (KafkaException failure) {
            throw refusal(input, failure);
        }
    }

    @Override
    public Optional<LastRecord> lastRecord(Partition partition) {
        return Optional.ofNullable(lastRead.get(partition.number())).map(KafkaTopic::describe);
    }

    private static LastRecord describe(ConsumerRecord<ByteBuffer, ByteBuffer> record) {
        return LastRecord.of(record.offset(), record.timestamp(), record.key(), record.value());
    }

    private void failAfterSilence(boolean silent) {
        silence = silent ? silence.plus(MOMENT) : Duration.ZERO;
        if (silence.compareTo(input.timeout()) > 0) {
            throw new TimeoutException("no record arrived, though the topic has more");
        }
    }

    @Override
    public void start(Partition partition, long offset, boolean stopAtBad) {
        positions.put(partition.number(), offset);
        if (offset < partition.end()) {
            var assigned = new TopicPartition(input.topic(), partition.number());
            unfinished.put(assigned, new Reading(partition.end(), stopAtBad));
            consumer.assign(Set.copyOf(unfinished.keySet()));
            consumer.seek(assigned, offset);
        }
    }

    @Override
    public boolean hasMore() {
        return !unfinished.isEmpty();
    }

    @Override
    public long poll(IntFunction<RecordSink> sinkOfPartition) {
        try {
            Map<Integer, Long> before = Map.copyOf(positions);
            ConsumerRecords<ByteBuffer, ByteBuffer> polled = consumer.poll(MOMENT);
            long bytes = 0;
            for (TopicPartition partition : List.copyOf(unfinished.keySet())) {
                bytes += read(partition, polled.records(partition), sinkOfPartition.apply(partition.partition()));
            }
            failAfterSilence(polled.isEmpty() && before.equals(positions));
            return bytes;
        } catch (KafkaException failure) {
            throw refusal(input, failure);
        }
    }

    private long read(TopicPartition partition, List<ConsumerRecord<ByteBuffer, ByteBuffer>> polled, RecordSink sink) {
        Reading reading = requireNonNull(unfinished.get(partition));
        long end = reading.end();
        long bytes = 0;
        for (ConsumerRecord<ByteBuffer, ByteBuffer> record : polled) {
            if (record.offset() >= end) {
                break;
            }
            bytes += Math.max(0, record.serializedValueSize());
            if (!read(record, sink) && reading.stopAtBad()) {
                end = record.offset();
            } else {
                lastRead.put(partition.partition(), record);
            }
        }
        // Transaction markers and compaction leave gaps, so only the consumer knows how far it has come.
        long position = Math.min(consumer.position(partition), end);
        positions.put(partition.partition(), position);
        if (position == end) {
            unfinished.remove(partition);
            consumer.pause(List.of(partition));
        }
        return bytes;
    }

    /** Returns whether the record was good. */
    private boolean read(ConsumerRecord<ByteBuffer, ByteBuffer> record, RecordSink sink) {
        ByteBuffer value = record.value();
        if (value == null) {
            sink.reject(
                    record.offset(),
                    keyOf(record),
                    new BadRecord("the record is a tombstone, which has only a key", "read a topic without deletions"));
            return false;
        }
        // Schema Registry puts a zero and the schema's id before the value.
        boolean framed = value.remaining() > FRAME_BYTES && value.get(value.position()) == 0;
        ByteBuffer document = framed ? value.duplicate().position(value.position() + FRAME_BYTES) : value;
        if (framed && !isJsonText(document)) {
            sink.reject(
                    record.offset(),
                    JsonRecords.base64(value),
                    new BadRecord(
                            "the record is framed for Schema Registry (schema " + value.getInt(value.position() + 1)
                                    + ") and is not JSON; Avro and Protobuf cannot be read",
                            "produce JSON, with or without the frame"));
            return false;
        }
        return records.read(record.offset(), document, fact -> metadata(record, fact), sink);
    }

    private static boolean isJsonText(ByteBuffer bytes) {
        String text =
                StandardCharsets.ISO_8859_1.decode(bytes.duplicate()).toString().strip();
        return (text.startsWith("{") && text.endsWith("}")) || (text.startsWith("[") && text.endsWith("]"));
    }

    private String keyOf(ConsumerRecord<ByteBuffer, ByteBuffer> record) {
        try {
            return requireNonNullElse(metadata(record, PipeField.Metadata.KAFKA_KEY), "");
        } catch (BadRecord notText) {
            return JsonRecords.base64(record.key());
        }
    }

    private @Nullable String metadata(ConsumerRecord<ByteBuffer, ByteBuffer> record, PipeField.Metadata fact)
            throws BadRecord {
        if (fact == PipeField.Metadata.KAFKA_KEY) {
            return record.key() == null
                    ? null
                    : records.text(record.key().duplicate()).toString();
        }
        return record.timestamp() < 0
                ? null
                : Instant.ofEpochMilli(record.timestamp()).toString();
    }

    @Override
    public long position(Partition partition) {
        return requireNonNull(positions.get(partition.number()));
    }

    private static WarehouseException refusal(KafkaInput input, Exception failure) {
        Throwable cause = failure;
        while (cause.getCause() != null) {
            cause = cause.getCause();
        }
        if (cause instanceof UnknownTopicOrPartitionException) {
            return new WarehouseException(
                    input.location(), "there is no topic " + input, "create it, or correct the name");
        }
        String fix = cause instanceof OffsetOutOfRangeException
                ? "run again, which says what has expired"
                : cause instanceof TimeoutException
                        ? "check that the brokers run, and bootstrap_servers and the security properties; or raise timeout"
                        : "check bootstrap_servers and properties";
        return new WarehouseException(
                input.location(), "cannot read the topic " + input + ": " + cause.getMessage(), fix);
    }

    @Override
    public void close() {
        consumer.close();
    }
}
