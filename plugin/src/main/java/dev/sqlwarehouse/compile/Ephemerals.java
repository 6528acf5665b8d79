package dev.sqlwarehouse.compile;

import static dev.sqlwarehouse.sql.SqlText.quote;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.graph.Dag;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.sql.Token;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Inlines ephemeral models, as CTEs, into the queries that read them. */
public final class Ephemerals {
    private static final String WRAPPED = " as __query";
    private static final int LONGEST_PLAIN_NAME = 50;
    // Each query repeats all that it inlines, so a chain costs the square of its length.
    private static final int MOST_INLINED = 200;

    private final Map<String, Rendering> byId = new HashMap<>();

    Ephemerals(Collection<Rendering> renderings) {
        renderings.stream()
                .filter(Rendering::isEphemeral)
                .forEach(model -> byId.put(model.draft().id(), model));
    }

    public static String cteName(String model) {
        boolean fits = model.getBytes(StandardCharsets.UTF_8).length <= LONGEST_PLAIN_NAME;
        return quote("__cte__" + (fits ? model : Fingerprint.of(model)));
    }

    /** The query is nested and not edited, so that its own WITH clause stays whatever it is. */
    static String wrap(List<String> ctes, String sql) {
        return ctes.isEmpty()
                ? sql
                : "with " + String.join(",\n", ctes) + "\nselect * from " + SqlText.nested(sql) + WRAPPED;
    }

    /** The query that was wrapped, in which ephemeral models look like tables. */
    public static String unwrap(String sql) {
        if (!sql.endsWith(WRAPPED)) {
            return sql;
        }
        int depth = 0;
        int lastOpened = 0;
        for (Token token : SqlScanner.tokens(sql)) {
            lastOpened = depth == 0 && token.is("(") ? token.start() : lastOpened;
            depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
        }
        return sql.substring(lastOpened, sql.length() - WRAPPED.length());
    }

    /** The CTEs that a query with these parents needs, each after those that it reads. */
    List<String> ctes(Collection<String> parents, Location reader) {
        return needed(parents, reader).stream()
                .map(model -> cteName(model.draft().name()) + " as " + SqlText.nested(model.sql()))
                .toList();
    }

    String timelessSql(Collection<String> parents, Location reader) {
        return needed(parents, reader).stream().map(Rendering::timelessSql).collect(joining("\n"));
    }

    private List<Rendering> needed(Collection<String> parents, Location reader) {
        Map<String, Set<String>> graph = new LinkedHashMap<>();
        Deque<String> open = new ArrayDeque<>(parents);
        while (!open.isEmpty()) {
            Rendering model = byId.get(open.remove());
            if (model != null && graph.putIfAbsent(model.draft().id(), model.parents()) == null) {
                open.addAll(model.parents());
            }
            if (graph.size() > MOST_INLINED) {
                throw new WarehouseException(
                        reader,
                        "the query would inline more than the limit of " + MOST_INLINED + " ephemeral models",
                        "make some of them views or tables");
            }
        }
        return new Dag(graph)
                .order().stream().map(id -> requireNonNull(byId.get(id))).toList();
    }
}
