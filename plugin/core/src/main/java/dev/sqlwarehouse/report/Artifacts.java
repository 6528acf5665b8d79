package dev.sqlwarehouse.report;

import dev.sqlwarehouse.api.Status;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Check;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.artifact.NodeEntries;
import dev.sqlwarehouse.run.NodeResult;
import dev.sqlwarehouse.run.Outcome;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.UUID;

/** Writes the files that other tools read: dbt's manifest and run results, and a JUnit report of the tests. */
public record Artifacts(OutputFolder output, Dialect dialect, Instant generatedAt) {

    public void writeManifest(Manifest manifest) {
        output.writeJson("manifest.json", json -> {
            json.object(
                    "metadata",
                    metadata -> metadata(metadata, "manifest/v12", manifest)
                            .name("project_name", manifest.project())
                            .name("adapter_type", dialect.engine())
                            .flag("send_anonymous_usage_stats", false));
            new ManifestJson(new NodeEntries(manifest, dialect)).write(json);
        });
    }

    public void write(Manifest manifest, String goal, List<NodeResult> results, Duration took) {
        writeManifest(manifest);
        output.writeJson(
                "run_results.json",
                json -> json.object("metadata", metadata -> metadata(metadata, "run-results/v6", manifest))
                        .objects(
                                "results",
                                results,
                                (entry, result) -> result(
                                        entry.name(
                                                "unique_id",
                                                manifest.provenance().idOf(result.node(), manifest)),
                                        result))
                        .number("elapsed_time", seconds(took))
                        .object("args", args -> args.name("which", goal)));
        if (goal.equals("freshness")) {
            output.writeJson(
                    "sources.json",
                    json -> json.object("metadata", metadata -> metadata(metadata, "sources/v3", manifest))
                            .objects("results", results, new SourcesJson(manifest, generatedAt)::write)
                            .number("elapsed_time", seconds(took)));
        }
        List<NodeResult> checks = results.stream()
                .filter(result -> result.node() instanceof Check || goal.equals("audit") || goal.equals("freshness"))
                .toList();
        if (!checks.isEmpty()) {
            output.write(
                    "reports/TEST-" + manifest.project() + ".xml",
                    new JUnitReport(output.secrets()).of(manifest, checks));
        }
    }

    public void writeCatalog(Manifest manifest, Session session) {
        output.writeJson(
                "catalog.json",
                json -> new CatalogJson(manifest, session)
                        .write(json.object("metadata", metadata -> metadata(metadata, "catalog/v1", manifest))));
    }

    private Json metadata(Json json, String schema, Manifest manifest) {
        return json.name("dbt_schema_version", "https://schemas.getdbt.com/dbt/" + schema + ".json")
                .name("dbt_version", NodeEntries.DBT_VERSION)
                .name("generated_at", generatedAt.toString())
                .name(
                        "invocation_id",
                        manifest.provenance()
                                .invocationId()
                                .orElseGet(() -> UUID.nameUUIDFromBytes(
                                                (manifest.project() + generatedAt).getBytes(StandardCharsets.UTF_8))
                                        .toString()))
                .object("env", none -> {});
    }

    private void result(Json json, NodeResult result) {
        Node node = result.node();
        Outcome outcome = result.outcome();
        boolean check = node instanceof Check && result.status() != Status.SKIPPED && result.status() != Status.ERROR;
        json.name("status", result.status().toString())
                .objects("timing", List.of(result), Artifacts::timing)
                .name("thread_id", result.thread())
                .number("execution_time", seconds(result.took()))
                .object("adapter_response", response -> {
                    response.text("_message", outcome.detail());
                    response.object(
                            "phases",
                            phases -> result.phases()
                                    .forEach((phase, time) ->
                                            phases.number(phase.name().toLowerCase(Locale.ROOT), seconds(time))));
                    outcome.rows().ifPresent(rows -> response.number("rows_affected", rows));
                })
                .text("message", outcome.message().isEmpty() ? outcome.detail() : outcome.message())
                .number("failures", check ? outcome.rows().orElse(0) : null)
                .flag("compiled", !node.queries().isEmpty())
                .text(
                        "compiled_code",
                        node.queries().isEmpty() ? null : node.queries().get(0).text())
                .name("relation_name", node instanceof Buildable built ? dialect.name(built.relation()) : null);
    }

    static void timing(Json json, NodeResult result) {
        json.name("name", "execute")
                .name("started_at", result.started().toString())
                .name("completed_at", result.started().plus(result.took()).toString());
    }

    static BigDecimal seconds(Duration took) {
        return BigDecimal.valueOf(took.toMillis(), 3);
    }
}
