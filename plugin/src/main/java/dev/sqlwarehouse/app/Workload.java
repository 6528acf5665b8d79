package dev.sqlwarehouse.app;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.compile.Buildable;
import dev.sqlwarehouse.compile.Manifest;
import dev.sqlwarehouse.compile.Node;
import dev.sqlwarehouse.compile.Pipe;
import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.report.PriorManifest;
import dev.sqlwarehouse.run.Survey;
import dev.sqlwarehouse.sql.Relation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The nodes that a goal will work on. Those that are {@code deferred} belong to another warehouse, and are never built. */
record Workload(Manifest manifest, Set<String> ids, Set<String> deferred) {
    private static final int MOST_NAMED = 10;

    List<Node> nodes() {
        return manifest.inOrder(ids);
    }

    /** Recompiles, so that ancestors that were never built here are read from where {@code -Dstate} has them. */
    Workload deferring(Workspace workspace, Survey survey) {
        PriorManifest prior = workspace
                .priorManifest()
                .orElseThrow(() -> new WarehouseException(
                        "-Ddefer needs a manifest to defer to", "pass -Dstate=DIR, a folder with manifest.json"));
        Map<String, Relation> elsewhere = new HashMap<>();
        missing(survey)
                .forEach(node -> prior.relation(node.id()).ifPresent(relation -> elsewhere.put(node.id(), relation)));
        if (elsewhere.isEmpty()) {
            return this;
        }
        workspace.log().info("Reading from the deferred warehouse: " + names(manifest.inOrder(elsewhere.keySet())));
        return new Workload(workspace.compileDeferring(elsewhere), ids, elsewhere.keySet());
    }

    /** {@code onlyRehearsed} lifts the refusal to start, in passing, what reaches beyond this warehouse. */
    Workload withMissingAncestors(Survey survey, boolean onlyRehearsed, Log log) {
        List<Buildable> missing = missing(survey);
        var problems = new Problems();
        missing.stream()
                .filter(node -> node.storage().deliberate() && !onlyRehearsed)
                .forEach(node -> problems.add(
                        node.info().location(),
                        node.relation() + " does not exist yet, and "
                                + (node instanceof Pipe
                                        ? "a pipe that consumes its input"
                                        : "a snapshot with a target_schema")
                                + " is never started in passing",
                        "run mvn warehouse:" + (node instanceof Pipe ? Goal.INGEST : Goal.SNAPSHOT) + " -Dselect="
                                + node.name()));
        problems.throwIfAny();
        if (!missing.isEmpty()) {
            log.info((onlyRehearsed ? "Including" : "First building") + " what does not exist yet: " + names(missing));
        }
        return new Workload(
                manifest,
                Stream.concat(ids.stream(), missing.stream().map(Node::id)).collect(toSet()),
                deferred);
    }

    private List<Buildable> missing(Survey survey) {
        return manifest.stored(manifest.dag().withAncestors(ids, Integer.MAX_VALUE)).stream()
                .filter(node -> !ids.contains(node.id())
                        && !deferred.contains(node.id())
                        && survey.kindOf(node.relation()).isEmpty())
                .toList();
    }

    static String names(List<? extends Node> nodes) {
        return nodes.stream().limit(MOST_NAMED).map(Node::name).collect(joining(", "))
                + (nodes.size() > MOST_NAMED ? " and " + (nodes.size() - MOST_NAMED) + " more" : "");
    }
}
