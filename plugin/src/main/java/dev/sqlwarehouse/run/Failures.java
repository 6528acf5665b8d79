package dev.sqlwarehouse.run;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.compile.Node;
import dev.sqlwarehouse.compile.Query;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.project.TextFile;
import dev.sqlwarehouse.sql.SqlScanner;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Words a failure so that it points into the user's file. */
public final class Failures {
    private static final int LONGEST_LINE = 200;

    private Failures() {}

    static String warnings(Node node, List<String> warnings) {
        return warnings.stream()
                .map(warning -> new Problem(node.info().location(), warning, "").toString())
                .collect(joining("\n"));
    }

    static String describe(Node node, WarehouseException failure) {
        return describe(node.info().location(), node.queries(), failure);
    }

    public static String describe(Location file, List<Query> queries, WarehouseException failure) {
        if (failure instanceof DatabaseException rejected) {
            for (Query query : queries) {
                int offset = rejected.statement().indexOf(query.sql());
                if (offset >= 0) {
                    int line = rejected.line() - SqlScanner.lineAt(rejected.statement(), offset) + 1;
                    return inQuery(file, query, rejected.line() == 0 ? 0 : line, rejected.getMessage());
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
        List<String> lines = query.sql().lines().toList();
        if (reportedLine < 1) {
            return new Problem(file, message, "").toString();
        }
        // A query that ends too early is noticed only in the text that follows it.
        int line = Math.min(reportedLine, lines.size());
        var excerpt = new StringBuilder("\nin the compiled SQL:");
        for (int shown = Math.max(1, line - 1); shown <= Math.min(lines.size(), line + 1); shown++) {
            String text = lines.get(shown - 1);
            excerpt.append(String.format(Locale.ROOT, "\n%s%4d | ", shown == line ? ">" : " ", shown))
                    .append(text, 0, Math.min(LONGEST_LINE, text.length()));
        }
        return new Problem(sourceOf(lines.get(line - 1), query.template(), file), message + excerpt, "").toString();
    }

    /** The template's line, where exactly one could have produced the compiled line. */
    private static Location sourceOf(String compiled, TextFile template, Location file) {
        List<String> lines = template.text().lines().toList();
        List<Integer> matches = IntStream.range(0, lines.size())
                .filter(index -> couldProduce(lines.get(index), compiled))
                .boxed()
                .toList();
        return matches.size() == 1 ? file.atLine(matches.get(0) + 1) : file;
    }

    private static boolean couldProduce(String templateLine, String compiled) {
        List<String> fixedParts = Stream.of(templateLine.split("\\$\\{[^}]*}|</?[#@][^>]*>", -1))
                .map(String::strip)
                .toList();
        if (fixedParts.size() == 1) {
            return !compiled.isBlank()
                    && fixedParts.get(0).replaceFirst(";$", "").equals(compiled.strip());
        }
        int position = 0;
        for (String part : fixedParts) {
            position = compiled.indexOf(part, position);
            if (position < 0) {
                return false;
            }
            position += part.length();
        }
        return position > 0 && compiled.strip().startsWith(fixedParts.get(0));
    }
}
