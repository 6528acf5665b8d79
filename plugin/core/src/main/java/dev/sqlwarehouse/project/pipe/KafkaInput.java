package dev.sqlwarehouse.project.pipe;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.CsvOptions;
import dev.sqlwarehouse.project.CsvSettings;
import dev.sqlwarehouse.project.schema.Key;
import dev.sqlwarehouse.project.schema.Keys;
import dev.sqlwarehouse.project.schema.Shape;
import dev.sqlwarehouse.project.value.Mapping;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Describes a topic of JSON records. {@code properties} go to the Kafka client. */
public record KafkaInput(
        Location location,
        String bootstrapServers,
        String topic,
        Map<String, String> properties,
        Start start,
        OnExpired onExpired,
        Duration timeout,
        CsvOptions text)
        implements RecordInput {
    static final Keys KEYS = Keys.of(
                    "a pipe's kafka",
                    Key.texts("bootstrap_servers", "The brokers, each as HOST:PORT")
                            .required(),
                    Key.text("topic", "One topic of JSON records").required(),
                    Key.of("properties", Shape.mapOf(Shape.Plain.TEXT), "Settings for the Kafka client"),
                    Key.choice("start", Start.class, "Where the first run begins; earliest by default"),
                    Key.choice(
                            "on_expired",
                            OnExpired.class,
                            "What to do when records went before they were read; fail by default"),
                    Key.of("timeout", Shape.Plain.DURATION, "How long to wait for a broker; 30s by default"))
            .and(CsvSettings.SPELLING);

    private static final List<String> OWN_PROPERTIES = List.of(
            "bootstrap.servers", "enable.auto.commit", "auto.offset.reset", "key.deserializer", "value.deserializer");

    /** Says where the first run begins. */
    public enum Start {
        EARLIEST,
        LATEST
    }

    /** Says what to do when records went away before they were read. */
    public enum OnExpired {
        FAIL,
        SKIP
    }

    static KafkaInput of(Mapping kafka) {
        KEYS.check(kafka);
        Mapping properties = kafka.mapping("properties");
        for (String own : OWN_PROPERTIES) {
            if (properties.keys().contains(own)) {
                throw new WarehouseException(
                        properties.locationOf(own),
                        "the pipe sets " + own + " itself",
                        "remove it; bootstrap_servers, start and on_expired say where to read");
            }
        }
        String servers = String.join(",", kafka.texts("bootstrap_servers"));
        if (servers.isBlank()) {
            throw kafka.missing("bootstrap_servers");
        }
        if (!kafka.requiredText("topic").matches("[\\w.-]{1,249}")) {
            throw kafka.invalid("topic", "name one topic, in letters, digits, '.', '_' and '-'");
        }
        Duration timeout = kafka.duration("timeout").orElse(Duration.ofSeconds(30));
        if (timeout.isZero() || timeout.toHours() > 24) {
            throw kafka.invalid("timeout", "use a time from 1ms to 1d");
        }
        return new KafkaInput(
                kafka.location(),
                servers,
                kafka.requiredText("topic"),
                kafka.textsByKey("properties"),
                kafka.choice("start", Start.class).orElse(Start.EARLIEST),
                kafka.choice("on_expired", OnExpired.class).orElse(OnExpired.FAIL),
                timeout,
                CsvSettings.read(kafka));
    }

    /** Leaves out the properties, which may hold passwords. */
    @Override
    public String toString() {
        return topic + " at " + bootstrapServers;
    }
}
