package dev.sqlwarehouse.materialize.schema;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.dialect.RowKey;
import dev.sqlwarehouse.manifest.config.UniqueKey;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.StagingArea;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.sql.Token;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Enforces a node's {@code unique_key}. */
public record KeyChecks(BuildTarget target, UniqueKey config) {
    private static final int SAMPLES = 5;
    private static final int SAMPLED_ROWS = 10_000;

    public List<Column> in(List<Column> columns) {
        return target.columnsNamed("unique_key", config.columns(), columns);
    }

    /** Returns the query with one winner for each key, where {@code dedupe_by} is set. */
    public String deduplicated(String query) {
        if (config.dedupeBy().isEmpty()) {
            return query;
        }
        StagingArea staging = target.staging();
        List<Column> columns = staging.describe(query);
        // The other columns settle a tie, or an unchanged source could seem to change from run to run.
        // Text comes last, since not every type has an order, and a collation may take different values for equal.
        Stream<String> tieBreakers = Stream.concat(
                columns.stream()
                        .filter(column -> !(column.type() instanceof SqlType.Other))
                        .map(staging.dialect()::name),
                columns.stream()
                        .filter(column ->
                                column.type() instanceof SqlType.Other || column.type() instanceof SqlType.Text)
                        .map(staging.dialect()::comparableText));
        String order = Stream.concat(terms(config.dedupeBy().get()).stream(), tieBreakers)
                .map(term -> term.matches("(?is).*\\bnulls\\s+(first|last)\\s*") ? term : term + " nulls last")
                .collect(joining(", "));
        return "select %s from (select q.*, row_number() over (partition by %s order by %s) as __rank from %s as q) as ranked where __rank = 1"
                .formatted(
                        staging.dialect().names("", columns),
                        staging.dialect().names("", in(columns)),
                        order,
                        SqlText.nested(query));
    }

    private static List<String> terms(String orderBy) {
        List<String> terms = new ArrayList<>();
        int depth = 0;
        int start = 0;
        for (Token token : SqlScanner.tokens(orderBy)) {
            depth += token.is("(") || token.is("[") ? 1 : token.is(")") || token.is("]") ? -1 : 0;
            if (depth == 0 && token.is(",")) {
                terms.add(orderBy.substring(start, token.start()));
                start = token.end();
            }
        }
        terms.add(orderBy.substring(start));
        return terms;
    }

    /** Notes which key columns hold NULLs, since the others can be joined more cheaply. */
    public static RowKey observe(StagingArea staging, String from, List<Column> key) {
        String counts = key.stream()
                .map(column -> "count(*) - count(" + staging.dialect().name(column) + ")")
                .collect(joining(", "));
        Row nulls =
                staging.query("select " + counts + " from " + from + " as t").get(0);
        return new RowKey(
                key,
                IntStream.range(0, key.size())
                        .filter(index -> nulls.count(index) > 0)
                        .mapToObj(index -> key.get(index).name())
                        .collect(toSet()));
    }

    /** Returns the column by which a few rows are found soonest, judging by some of them. */
    public static Optional<Column> finest(StagingArea staging, String table, List<Column> columns) {
        List<Column> keys = columns.stream()
                .filter(column -> staging.dialect().comparesExactly(column.type())
                        && !(column.type() instanceof SqlType.Floating))
                .toList();
        if (keys.size() < 2) {
            return keys.stream()
                    .findFirst()
                    .or(() -> columns.stream()
                            .filter(column -> staging.dialect().comparesExactly(column.type()))
                            .findFirst());
        }
        Row counts = staging.query(keys.stream()
                        .map(column -> "count(distinct " + staging.dialect().name(column) + ")")
                        .collect(joining(
                                ", ",
                                "select ",
                                " from (select * from " + table + " limit " + SAMPLED_ROWS + ") as r")))
                .get(0);
        return IntStream.range(0, keys.size())
                .boxed()
                .min(Comparator.comparingLong(index -> -counts.count(index)))
                .map(keys::get);
    }

    public void refuseDuplicates(String from, List<Column> key) {
        duplicates(target.staging(), from, key).ifPresent(found -> {
            throw target.refusal(
                    "unique_key",
                    "the query gives " + found + "; nothing was written",
                    "make the key unique, or pick a winner with dedupe_by=\"updated_at desc\"");
        });
    }

    /** Says how many keys stand more than once, and names a few. */
    public static Optional<String> duplicates(StagingArea staging, String from, List<Column> key) {
        String names = staging.dialect().names("", key);
        List<Row> rows = staging.query(
                "select %1$s, count(*), count(*) over () from %2$s as t group by %1$s having count(*) > 1 order by %3$s desc, 1 limit %4$s"
                        .formatted(names, from, key.size() + 1, SAMPLES));
        if (rows.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(Spelling.count(rows.get(0).count(key.size() + 1), "duplicate key") + ": "
                + rows.stream()
                        .map(row -> show(key, row) + " (" + Spelling.count(row.count(key.size()), "row") + ")")
                        .collect(joining(", ")));
    }

    /** Says how many rows meet the condition, and names a few of their keys. */
    public static Optional<String> sample(StagingArea staging, String from, List<Column> key, String condition) {
        List<Row> rows = staging.query("select %s, count(*) over () from %s as s where %s%s limit %s"
                .formatted(
                        staging.dialect().names("", key),
                        from,
                        condition,
                        staging.dialect().comparesExactly(key.get(0).type()) ? " order by 1" : "",
                        SAMPLES));
        return rows.stream()
                .findFirst()
                .map(first -> Spelling.count(first.count(key.size()), "row") + " ("
                        + rows.stream().map(row -> show(key, row)).collect(joining(", ")) + ")");
    }

    /** Returns the key held in a row's first cells. */
    public static String show(List<Column> key, Row row) {
        String pairs = IntStream.range(0, key.size())
                .mapToObj(index -> key.get(index).name() + "=" + row.text(index).replace("\n", "\\n"))
                .collect(joining(", "));
        return key.size() > 1 ? "(" + pairs + ")" : pairs;
    }
}
