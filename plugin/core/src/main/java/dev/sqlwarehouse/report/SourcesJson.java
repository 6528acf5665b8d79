package dev.sqlwarehouse.report;

import dev.sqlwarehouse.api.Status;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Source;
import dev.sqlwarehouse.run.NodeResult;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Writes the results of {@code freshness} in dbt's schema v3. */
record SourcesJson(Manifest manifest, Instant now) {
    /** dbt gives this as the newest row of an empty table. */
    private static final Instant NEVER = Instant.parse("0001-01-01T00:00:00Z");

    void write(Json json, NodeResult result) {
        json.name("unique_id", manifest.provenance().idOf(result.node(), manifest));
        if (result.status() == Status.ERROR || result.status() == Status.SKIPPED) {
            json.text("error", result.outcome().message()).name("status", "runtime error");
            return;
        }
        Source.Freshness limits = ((Source) result.node()).freshness().orElseThrow();
        Instant newest = result.outcome().newestRow().orElse(NEVER);
        json.name("max_loaded_at", newest.toString())
                .name("snapshotted_at", now.toString())
                .number("max_loaded_at_time_ago_in_s", Artifacts.seconds(Duration.between(newest, now)))
                .name(
                        "status",
                        result.status() == Status.FAIL
                                ? "error"
                                : result.status().word())
                .object(
                        "criteria",
                        criteria -> criteria.object("warn_after", age -> age(age, limits.warnAfter()))
                                .object("error_after", age -> age(age, limits.errorAfter()))
                                .text("filter", limits.filter().equals("true") ? null : limits.filter()))
                .object("adapter_response", none -> {})
                .objects("timing", List.of(result), Artifacts::timing)
                .name("thread_id", result.thread())
                .number("execution_time", Artifacts.seconds(result.took()));
    }

    private static void age(Json json, Optional<Duration> limit) {
        long minutes = limit.map(Duration::toMinutes).orElse(0L);
        long unit = minutes % 1440 == 0 ? 1440 : minutes % 60 == 0 ? 60 : 1;
        json.number("count", limit.isEmpty() ? null : minutes / unit)
                .name("period", limit.isEmpty() ? null : unit == 1 ? "minute" : unit == 60 ? "hour" : "day");
    }
}
