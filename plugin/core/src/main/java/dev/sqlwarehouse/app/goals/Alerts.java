package dev.sqlwarehouse.app.goals;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.Secrets;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.report.Json;
import dev.sqlwarehouse.run.NodeResult;
import java.io.IOException;
import java.io.StringWriter;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Posts failures and recoveries to {@code warehouse.alertUrl}. An alert that cannot be sent is a warning. */
public final class Alerts {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    private final String project;
    private final Clock clock;
    private final Secrets secrets;
    private final Log log;
    private final Goal goal;
    private final Optional<URI> address;
    private @Nullable HttpClient client;

    /** Without a URL, nothing is sent. */
    public Alerts(Optional<String> url, String project, Goal goal, Clock clock, Secrets secrets, Log log) {
        this.address = url.map(Alerts::parse);
        this.project = project;
        this.goal = goal;
        this.clock = clock;
        this.secrets = secrets;
        this.log = log;
    }

    private static URI parse(String url) {
        try {
            return HttpRequest.newBuilder(URI.create(url)).build().uri();
        } catch (IllegalArgumentException unusable) {
            throw new WarehouseException("warehouse.alertUrl is not a URL", "write it as https://HOST/PATH");
        }
    }

    public void failed(String summary, List<NodeResult> results) {
        address.ifPresent(uri -> post(uri, "failed", summary, results));
    }

    public void recovered(String summary) {
        address.ifPresent(uri -> post(uri, "recovered", summary, List.of()));
    }

    private void post(URI uri, String event, String summary, List<NodeResult> results) {
        if (client == null) {
            client = HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .connectTimeout(TIMEOUT)
                    .build();
        }
        try {
            HttpRequest request = HttpRequest.newBuilder(uri)
                    .timeout(TIMEOUT)
                    .header("Content-Type", "application/json")
                    .POST(HttpRequest.BodyPublishers.ofString(body(event, summary, results)))
                    .build();
            int status =
                    client.send(request, HttpResponse.BodyHandlers.discarding()).statusCode();
            if (status / 100 != 2) {
                log.warn("warehouse.alertUrl answered the alert with status " + status);
            }
        } catch (IOException failure) {
            log.warn("The alert could not be sent to warehouse.alertUrl: " + failure);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    // Chat services show the field "text". Sample rows are left out, since they are data.
    private String body(String event, String summary, List<NodeResult> results) {
        var text = new StringWriter();
        Json.write(
                text,
                secrets,
                json -> json.name("event", event)
                        .name("project", project)
                        .name("goal", goal.toString())
                        .name("at", clock.instant().toString())
                        .text("text", project + " " + event + ": " + summary)
                        .objects(
                                "failures",
                                results.stream()
                                        .filter(result -> result.status().isFailure())
                                        .toList(),
                                (entry, result) -> entry.name(
                                                "node", result.node().id())
                                        .text(
                                                "message",
                                                StringUtils.removeEnd(
                                                        result.outcome().message(), ":"))));
        return text.toString();
    }
}
