package dev.sqlwarehouse.compile.config;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.manifest.config.Cadence;
import dev.sqlwarehouse.manifest.config.NodeConfig;
import dev.sqlwarehouse.manifest.config.UniqueKey;
import dev.sqlwarehouse.project.schema.Key;
import dev.sqlwarehouse.project.value.Mapping;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Optional;

/** Reads the keys that several kinds of node take. */
public final class NodeConfigReader {
    static final Key UNIQUE_KEY = Key.texts("unique_key", "The columns that identify a row");
    static final Key DEDUPE_BY = Key.text("dedupe_by", "An ORDER BY that picks one of the rows that share a key");
    static final Key REFRESH_INTERVAL =
            Key.text("refresh_interval", "How often watch runs it: a duration, or five cron fields");

    private NodeConfigReader() {}

    public static NodeConfig read(Mapping config) {
        return new NodeConfig(
                config.texts("tags"),
                config.text("description"),
                config.text("event_time"),
                config.texts("unique_key"),
                cadence(config),
                config.flag("full_refresh"),
                config.text("renamed_from").filter(name -> !name.isBlank()),
                ExportReader.read(config),
                ExportReader.withoutCredentials(config));
    }

    /** Reads {@code refresh_interval}: a duration, or a cron expression of five fields in the run's time zone. */
    private static Optional<Cadence> cadence(Mapping config) {
        String key = "refresh_interval";
        Optional<String> text = config.text(key);
        if (text.filter(written -> written.contains("*") || written.split("\\s+", -1).length > 2)
                .isEmpty()) {
            return config.duration(key).map(Cadence.Interval::new);
        }
        try {
            ExecutionTime times =
                    ExecutionTime.forCron(new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX))
                            .parse(text.orElseThrow()));
            if (times.nextExecution(Instant.EPOCH.atZone(ZoneOffset.UTC)).isEmpty()) {
                throw config.invalid(key, "name a day that exists");
            }
            return Optional.of(
                    new Cadence.Cron(time -> times.nextExecution(time).orElseThrow()));
        } catch (IllegalArgumentException unreadable) {
            throw config.invalid(key, "write a duration such as 5m, or five cron fields such as \"0 6 * * 1-5\"");
        }
    }

    static UniqueKey uniqueKey(Mapping config) {
        var key = new UniqueKey(config.texts("unique_key"), config.text("dedupe_by"));
        if (key.columns().isEmpty() && key.dedupeBy().isPresent()) {
            throw new WarehouseException(config.locationOf("dedupe_by"), "dedupe_by needs a unique_key", "add one");
        }
        return key;
    }
}
