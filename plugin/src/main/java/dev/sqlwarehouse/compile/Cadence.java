package dev.sqlwarehouse.compile;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import dev.sqlwarehouse.project.Mapping;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Optional;
import java.util.function.Function;

/** When {@code watch} runs a node again. */
@FunctionalInterface
public interface Cadence {
    Instant nextAfter(Instant lastStart);

    /** Reads {@code refresh_interval}: a duration, or a cron expression of five fields in UTC. */
    static Optional<Cadence> of(Mapping config) {
        String key = "refresh_interval";
        Optional<String> text = config.text(key);
        if (text.filter(written -> written.contains("*") || written.split("\\s+", -1).length > 2)
                .isEmpty()) {
            return config.duration(key).map(interval -> start -> start.plus(interval));
        }
        try {
            ExecutionTime times =
                    ExecutionTime.forCron(new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX))
                            .parse(text.orElseThrow()));
            Function<Instant, Optional<Instant>> next =
                    start -> times.nextExecution(start.atZone(ZoneOffset.UTC)).map(ZonedDateTime::toInstant);
            if (next.apply(Instant.EPOCH).isEmpty()) {
                throw config.invalid(key, "name a day that exists");
            }
            return Optional.of(start -> next.apply(start).orElseThrow());
        } catch (IllegalArgumentException unreadable) {
            throw config.invalid(key, "write a duration such as 5m, or five cron fields such as \"0 6 * * 1-5\"");
        }
    }
}
