package dev.sqlwarehouse.report;

import dev.sqlwarehouse.manifest.DataTest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.Query;
import dev.sqlwarehouse.manifest.Snapshot;
import dev.sqlwarehouse.manifest.UnitTest;
import dev.sqlwarehouse.project.NodePath;
import dev.sqlwarehouse.stored.Fingerprint;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;

/** Writes each node's SQL under {@code compiled/}, at its template's path. */
public final class CompiledSql {
    public static final String FOLDER = "compiled";
    private static final int LONGEST_FILE_NAME = 80;
    private static final Pattern EXTENSION = Pattern.compile("(?i)\\.sql(\\.ftl)?$");

    private CompiledSql() {}

    public static void write(OutputFolder output, Collection<Node> nodes) {
        for (Node node : nodes) {
            List<Query> queries = node.queries();
            for (int index = 0; index < queries.size(); index++) {
                String path = EXTENSION.matcher(pathOf(node)).replaceFirst(index == 0 ? ".sql" : ".incremental.sql");
                output.write(FOLDER + "/" + path, queries.get(index).listing() + "\n");
            }
        }
    }

    /** A generic test lies in a folder named after its YAML file, as in dbt. */
    static String pathOf(Node node) {
        String path = node.info().location().path();
        if (node instanceof DataTest test && test.generic().isPresent()) {
            boolean portable = node.name().length() <= LONGEST_FILE_NAME
                    && node.name().chars().allMatch(c -> c < 128);
            return path + "/" + (portable ? node.name() : Fingerprint.of(node.name())) + ".sql";
        }
        // A dbt project may have several snapshots in a file, or one in YAML.
        if (node instanceof Snapshot
                && !(EXTENSION.matcher(path).find() && NodePath.of(path).name().equals(node.name()))) {
            return EXTENSION.matcher(path).replaceFirst("") + "/" + node.name() + ".sql";
        }
        return node instanceof UnitTest ? path + "/" + Fingerprint.of(node.id()) + ".sql" : path;
    }
}
