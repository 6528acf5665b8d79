package dev.sqlwarehouse.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.sqlwarehouse.api.Level;
import dev.sqlwarehouse.api.Listener;
import dev.sqlwarehouse.api.NodeResult;
import dev.sqlwarehouse.api.Status;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.UUID;

/** Prints the log as dbt's JSON events, one on a line, with the fields that orchestrators read. */
record DbtEvents(PrintWriter out, Level threshold, UUID invocation) implements Listener {
    private interface Fields {
        void write(JsonGenerator json) throws IOException;
    }

    @Override
    public void message(Level level, String text) {
        print(
                "Note",
                level,
                level == Level.DEBUG ? text : Terminal.inOwnWords(text),
                json -> json.writeStringField("msg", text));
    }

    @Override
    public void nodeFinished(NodeResult result) {
        String type = result.uniqueId().substring(0, result.uniqueId().indexOf('.'));
        String event = result.status() == Status.SKIPPED
                ? "SkippingDetails"
                : switch (type) {
                    case "seed" -> "LogSeedResult";
                    case "snapshot" -> "LogSnapshotResult";
                    case "test", "unit_test" -> "LogTestResult";
                    case "source" -> "LogFreshnessResult";
                    case "function" -> "LogFunctionResult";
                    default -> "LogModelResult";
                };
        print(
                event,
                result.status().isFailure() ? Level.ERROR : result.status() == Status.WARN ? Level.WARN : Level.INFO,
                result.status().name() + " " + result.name(),
                json -> {
                    json.writeStringField("status", result.status().word());
                    json.writeNumberField("execution_time", result.took().toMillis() / 1000.0);
                    if (event.equals("LogTestResult")) {
                        json.writeNumberField("num_failures", result.rows().orElse(0));
                    }
                    json.writeObjectFieldStart("node_info");
                    json.writeStringField("unique_id", result.uniqueId());
                    json.writeStringField("node_name", result.name());
                    json.writeStringField("resource_type", type);
                    json.writeStringField("materialized", result.kind());
                    json.writeStringField("node_status", result.status().word());
                    json.writeStringField("node_started_at", inUtc(result.started()));
                    json.writeStringField(
                            "node_finished_at", inUtc(result.started().plus(result.took())));
                    json.writeEndObject();
                });
    }

    private static String inUtc(Instant instant) {
        return DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS", Locale.ROOT)
                .format(instant.atOffset(ZoneOffset.UTC));
    }

    private void print(String event, Level level, String message, Fields data) {
        var line = new StringWriter();
        try (JsonGenerator json = new JsonFactory().createGenerator(line)) {
            json.writeStartObject();
            json.writeObjectFieldStart("data");
            data.write(json);
            json.writeEndObject();
            json.writeObjectFieldStart("info");
            json.writeStringField("name", event);
            json.writeStringField("level", level.name().toLowerCase(Locale.ROOT));
            json.writeStringField("msg", message);
            json.writeStringField("ts", inUtc(Instant.now()) + "Z");
            json.writeStringField("invocation_id", invocation.toString());
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        synchronized (out) {
            out.println(line);
            out.flush();
        }
    }
}
