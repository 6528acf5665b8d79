package dev.sqlwarehouse.report.site;

import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.libraries.Libraries;
import dev.sqlwarehouse.lineage.ColumnCatalog;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.report.Json;
import dev.sqlwarehouse.report.OutputFolder;
import dev.sqlwarehouse.run.WarehouseState;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Holds a project's site, gathered and ready to be written. */
public final class DocsSite {
    private static final String FOLDER = "site";

    private final SiteJson content;

    private DocsSite(SiteJson content) {
        this.content = content;
    }

    public static DocsSite withDatabase(Manifest compiled, Session session, String stateSchema) {
        WarehouseState warehouse = WarehouseState.read(session, compiled, stateSchema);
        Manifest manifest = warehouse.lastSql().restore(compiled);
        return gather(compiled, manifest, WarehouseFacts.read(session, manifest, warehouse), Optional.of(session));
    }

    public static DocsSite withoutDatabase(Manifest manifest) {
        return gather(manifest, manifest, WarehouseFacts.UNREACHABLE, Optional.empty());
    }

    private static DocsSite gather(
            Manifest compiled, Manifest manifest, WarehouseFacts facts, Optional<Session> session) {
        var catalog = new ColumnCatalog(manifest, facts.columnsByNode());
        var problems = new Problems();
        Map<String, List<Chart>> charts = new HashMap<>();
        for (Node node : manifest.nodes().values()) {
            var reader = new ChartReader(
                    node, catalog.lineage().of(node.id()), facts.columnsByNode().getOrDefault(node.id(), List.of()));
            charts.put(
                    node.id(),
                    node.info().properties().charts().stream()
                            .flatMap(chart ->
                                    problems
                                            .attempt(() -> reader.read(chart, session, facts.isBehind(node, manifest)))
                                            .stream())
                            .toList());
        }
        problems.throwIfAny();
        return new DocsSite(new SiteJson(compiled, manifest, facts, catalog, charts));
    }

    public ColumnCatalog columns() {
        return content.catalog();
    }

    /** Returns what the site lacks for want of a database, in a sentence that may be empty. */
    public String lack() {
        return content.facts().lack();
    }

    /** Returns the charts that could not be drawn from the rows that are there. */
    public List<String> faults() {
        return content.chartsByNode().values().stream()
                .flatMap(List::stream)
                .filter(Chart::isFaulty)
                .map(chart -> chart.definition().location() + ": " + chart.lack())
                .sorted()
                .toList();
    }

    /** Replaces any earlier site, and returns the page to open. {@code selecting} is the start of a command that lists a selection. */
    public Path write(OutputFolder output, Libraries libraries, String engine, String selecting, Instant now) {
        SiteAssets.fetch(libraries);
        output.delete(FOLDER);
        Path site = output.directory().resolve(FOLDER);
        try {
            SiteAssets.copyTo(site);
            // A script, because a page that is opened from disk may not fetch JSON.
            try (Writer out = Files.newBufferedWriter(site.resolve("data.js"))) {
                out.write("const DATA = ");
                Json.write(
                        out, output.secrets(), json -> content.write(json.name("selecting", selecting), engine, now));
            }
        } catch (IOException | UncheckedIOException failure) {
            throw new WarehouseException("cannot write " + site + ": " + failure, "");
        }
        return site.resolve(SiteAssets.PAGE);
    }
}
