package dev.sqlwarehouse.report.site;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.analysis.lineage.ColumnId;
import dev.sqlwarehouse.analysis.lineage.Origin;
import dev.sqlwarehouse.api.Status;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.lineage.ColumnCatalog;
import dev.sqlwarehouse.lineage.ColumnLineage;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Check;
import dev.sqlwarehouse.manifest.DataTest;
import dev.sqlwarehouse.manifest.Exposure;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.NodeInfo;
import dev.sqlwarehouse.manifest.Pipe;
import dev.sqlwarehouse.manifest.Query;
import dev.sqlwarehouse.manifest.Snapshot;
import dev.sqlwarehouse.manifest.Source;
import dev.sqlwarehouse.manifest.UnitTest;
import dev.sqlwarehouse.manifest.config.SnapshotConfig;
import dev.sqlwarehouse.project.ChartDefinition;
import dev.sqlwarehouse.report.Json;
import dev.sqlwarehouse.run.queue.Schedule;
import dev.sqlwarehouse.state.RunHistory;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Writes what the site's scripts read. A node's key, such as {@code model/orders}, is also the address of its page. {@code manifest} is the {@code compiled} one with the SQL that was last rendered. */
record SiteJson(
        Manifest compiled,
        Manifest manifest,
        WarehouseFacts facts,
        ColumnCatalog catalog,
        Map<String, List<Chart>> chartsByNode) {
    private static final Set<String> SHOWN_ELSEWHERE = Set.of("description", "tags", "materialized", "enabled");

    void write(Json json, String engine, Instant now) {
        json.name("project", manifest.project())
                .name("engine", engine)
                .name("writtenAt", now.toString())
                .text("lack", facts.lack())
                .objects("nodes", manifest.nodes().values(), this::node);
        facts.history()
                .map(RunHistory::lastRun)
                .filter(run -> !run.entries().isEmpty())
                .ifPresent(run -> json.object("run", entry -> run(entry, run)));
    }

    private String key(String id) {
        Node node = manifest.node(id);
        if (node instanceof UnitTest test
                && manifest.all(UnitTest.class).stream()
                                .filter(other -> other.name().equals(test.name()))
                                .count()
                        > 1) {
            return "unit_test/" + manifest.node(test.owner().orElseThrow()).name() + "." + test.name();
        }
        return node.info().resourceType() + "/" + node.name();
    }

    private List<String> keys(Collection<String> ids) {
        return ids.stream().map(this::key).toList();
    }

    private void node(Json json, Node node) {
        NodeInfo info = node.info();
        json.name("key", key(node.id()))
                .name("name", node.name())
                .name("kind", node.kind().word())
                .name("path", info.location().path())
                .text("description", info.description())
                .texts("tags", info.tags())
                .names("parents", keys(manifest.dag().parentsOf(node.id())))
                .objects("columns", catalog.columnsOf(node.id()), this::column)
                .objects("charts", chartsByNode.getOrDefault(node.id(), List.of()), SiteJson::chart)
                .text(
                        "template",
                        node.queries().isEmpty()
                                ? ""
                                : node.queries().get(0).template().text())
                .objects(
                        "compiled",
                        node.queries(),
                        (entry, query) ->
                                entry.name("label", labelOf(query, node)).text("sql", query.listing()));
        facts.marks()
                .ifPresent(marks -> json.text("stale", marks.ofResult(node).orElse(null))
                        .names(
                                "heldBy",
                                keys(marks.holding(node).stream().map(Node::id).toList()))
                        .texts("chartNotes", info.properties().charts().isEmpty() ? List.of() : marks.ofChart(node)));
        if (node instanceof Exposure exposure) {
            json.object("exposure", entry -> exposure(entry, exposure));
        }
        // A pipe's settings may hold a broker's credentials.
        if (!(node instanceof Pipe)) {
            json.value("config", info.config().written().filter(key -> !SHOWN_ELSEWHERE.contains(key)));
        }
        if (node instanceof Source source) {
            json.name("relation", source.relation().toString());
        } else if (node instanceof Buildable built && !built.isEphemeral()) {
            json.name("relation", built.relation().toString());
        }
        if (node instanceof Check check) {
            json.object("check", entry -> check(entry, check));
        }
        if (ColumnLineage.hasColumns(node)) {
            json.object(
                    "rowOrigin",
                    entry -> origin(entry, catalog.lineage().of(node.id()).rows()));
        }
        facts.history()
                .flatMap(history -> history.latest(node.id()))
                .ifPresent(last -> json.object("last", entry -> result(entry, last)));
        facts.history()
                .flatMap(history -> history.lastSuccess(node.id()))
                .ifPresent(built -> json.number("builtAt", built.started().toEpochMilli()));

        if (node instanceof Snapshot snapshot) {
            json.object("snapshot", entry -> snapshot(entry, snapshot.config()));
        }
        if (node instanceof UnitTest test) {
            json.objects(
                            "fixtures",
                            test.givens(),
                            (entry, given) -> fixture(entry, "Given " + given.input(), given.rows()))
                    .object("expected", entry -> fixture(entry, "Expected", test.expected()));
        }
    }

    private String labelOf(Query query, Node node) {
        String label = query.provisional()
                ? "Compiled without the warehouse"
                : compiled.node(node.id()).queries().contains(query) ? "Compiled" : "As last rendered for a run";
        return node.queries().indexOf(query) == 0 ? label : label + ", incremental";
    }

    private static void exposure(Json json, Exposure exposure) {
        json.name("type", exposure.type().word())
                .text("label", exposure.label().orElse(null))
                .name(
                        "maturity",
                        exposure.maturity().map(Exposure.Maturity::word).orElse(null))
                .text("url", exposure.url().orElse(null))
                .texts(
                        "owner",
                        Stream.concat(exposure.ownerName().stream(), exposure.ownerEmail().stream())
                                .toList());
    }

    private void check(Json json, Check check) {
        check.owner().ifPresent(owner -> json.name("owner", key(owner)));
        if (check instanceof DataTest test) {
            test.generic()
                    .ifPresent(generic -> json.name("generic", generic.name())
                            .name(
                                    "column",
                                    generic.column()
                                            .map(name -> name.toLowerCase(Locale.ROOT))
                                            .orElse(null)));
        }
    }

    private void column(Json json, ColumnCatalog.Entry column) {
        json.name("id", column.id().column())
                .name("name", column.name())
                .name("type", column.type())
                .text("description", column.description())
                .object("origin", entry -> origin(entry, column.origin()));
        if (!column.describedAt().equals(column.id())) {
            json.names("describedAt", address(column.describedAt()));
        }
    }

    private void origin(Json json, Origin origin) {
        json.name("kind", origin.kind().name().toLowerCase(Locale.ROOT))
                .rows(
                        "inputs",
                        origin.inputs().stream().sorted().map(this::address).toList());
    }

    private List<String> address(ColumnId column) {
        return List.of(key(column.node()), column.column());
    }

    private static void chart(Json json, Chart chart) {
        ChartDefinition definition = chart.definition();
        json.name("type", definition.type().toString())
                .text("title", definition.title())
                .text("description", definition.description())
                .number("frontPage", definition.frontPage().orElse(null))
                .text("lack", chart.lack())
                .flag("truncated", chart.truncated())
                .names("header", chart.header())
                .object("roles", roles -> chart.columns().forEach((role, names) -> roles.names(role.key(), names)))
                .rows("rows", chart.rows().stream().map(Row::cells).toList());
    }

    private static Json result(Json json, RunHistory.Entry entry) {
        return json.name("status", entry.status().word())
                .number("started", entry.started().toEpochMilli())
                .number("millis", entry.took().toMillis())
                .number("rows", entry.rows() < 0 ? null : entry.rows())
                .object(
                        "phases",
                        phases -> entry.phases()
                                .forEach((phase, time) ->
                                        phases.number(phase.name().toLowerCase(Locale.ROOT), time.toMillis())))
                .text("detail", entry.detail().lines().findFirst().orElse(""))
                .text("message", entry.detail().lines().skip(1).collect(joining("\n")));
    }

    private void run(Json json, RunHistory.Run run) {
        List<RunHistory.Entry> entries = run.entries().stream()
                .filter(entry -> manifest.nodes().containsKey(entry.nodeId()))
                .toList();
        Schedule schedule = Schedule.of(
                manifest, entries.stream().map(RunHistory.Entry::nodeId).collect(toSet()));
        // These run while their node is being built, so their time is part of its own.
        Set<String> within = schedule.ownTests().values().stream()
                .flatMap(List::stream)
                .map(Check::id)
                .collect(toSet());
        Map<String, Duration> durations = entries.stream()
                .filter(entry -> !within.contains(entry.nodeId()))
                .filter(entry -> entry.status() != Status.SKIPPED)
                .collect(toMap(RunHistory.Entry::nodeId, RunHistory.Entry::took, Duration::plus));
        List<RunHistory.Entry> withoutPage = run.entries().stream()
                .filter(entry -> (entry.status().isFailure() || entry.kind().equals(RunHistory.HOOK))
                        && !manifest.nodes().containsKey(entry.nodeId()))
                .toList();
        json.name("goal", run.goal())
                .objects(
                        "others",
                        withoutPage,
                        (other, entry) -> other.name(
                                        "name",
                                        entry.nodeId().substring(entry.nodeId().lastIndexOf('.') + 1))
                                .flag("removed", !entry.kind().equals(RunHistory.HOOK))
                                .object("last", last -> result(last, entry)))
                .names("criticalPath", keys(CriticalPath.of(schedule.order(), durations)))
                .objects("steps", entries, (step, entry) -> result(step.name("key", key(entry.nodeId())), entry));
    }

    private static void snapshot(Json json, SnapshotConfig config) {
        json.names("key", config.key().columns())
                .flag(
                        "checksAll",
                        config.strategy() == SnapshotConfig.Strategy.CHECK
                                && config.checkColumns().isEmpty())
                .names(
                        "checked",
                        config.strategy() == SnapshotConfig.Strategy.CHECK
                                ? config.checkColumns()
                                : config.updatedAt().stream().toList())
                .names("own", config.meta().all());
    }

    private static void fixture(Json json, String title, UnitTest.Fixture fixture) {
        json.text("title", title)
                .text("sql", fixture.sql().orElse(null))
                .objects("rows", fixture.rows(), (entry, row) -> entry.value("cells", row));
    }
}
