package dev.sqlwarehouse.run;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.diagnostic.Excerpt;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.Query;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.regex.Matcher;

/** Words a failure so that it points into the user's file. */
public final class FailureMessages {
    private static final int LONGEST_LINE = 200;

    private FailureMessages() {}

    static String warnings(Node node, List<String> warnings) {
        return warnings.stream()
                .map(warning -> new Problem(node.info().location(), warning, "").toString())
                .collect(joining("\n"));
    }

    static String describe(Node node, WarehouseException failure) {
        String own = describe(node.info().location(), node.queries(), failure);
        return node instanceof Buildable built && failure instanceof DatabaseException
                ? built.storage().contract().constraints().stream()
                        .filter(rule -> own.contains('"' + rule.nameOn(built.relation()) + '"'))
                        .map(rule -> "\n" + new Problem(rule.location(), "that constraint is " + rule.describe(), ""))
                        .collect(joining("", own, ""))
                : own;
    }

    public static String describe(Location file, List<Query> queries, WarehouseException failure) {
        if (failure instanceof DatabaseException rejected) {
            for (Query query : queries) {
                OptionalInt above = rejected.linesAbove(query.text());
                if (above.isPresent()) {
                    return inQuery(file, query, rejected.line() - above.getAsInt(), rejected.getMessage());
                }
            }
        }
        return failure.problems().stream()
                .map(problem -> problem.location().path().isEmpty()
                        ? new Problem(file, problem.cause(), problem.fix())
                        : problem)
                .map(Problem::toString)
                .collect(joining("\n"));
    }

    private static String inQuery(Location file, Query query, int reportedLine, String message) {
        List<String> lines = query.text().lines().toList();
        if (reportedLine < 1) {
            return new Problem(file, message, "").toString();
        }
        // A query that ends too early is noticed only in the text that follows it.
        int line = Math.min(reportedLine, lines.size());
        var excerpt = new StringBuilder("\nin the compiled SQL:");
        for (int shown = Math.max(1, line - 1); shown <= Math.min(lines.size(), line + 1); shown++) {
            String text = lines.get(shown - 1);
            excerpt.append(String.format(Locale.ROOT, "\n%s%4d | ", shown == line ? ">" : " ", shown))
                    .append(Excerpt.of(text, LONGEST_LINE));
        }
        Location origin = query.sql().originOf(line);
        // FreeMarker holds back what <#compress> or <#assign> encloses, and that is traced only to the directive.
        List<String> written =
                query.template().text().lines().map(String::strip).toList();
        int found = written.indexOf(lines.get(line - 1).strip());
        if (origin.path().equals(query.template().path())
                && found >= 0
                && found == written.lastIndexOf(written.get(found))) {
            origin = origin.atLine(found + 1);
        }
        boolean own = origin.path().equals(file.path());
        String elsewhere = own || origin.path().isEmpty() ? "" : " (in " + origin + ")";
        return new Problem(
                        own ? origin : file,
                        message.replaceFirst("(?m)$", Matcher.quoteReplacement(elsewhere)) + excerpt,
                        "")
                .toString();
    }
}
