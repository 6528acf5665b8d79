package dev.sqlwarehouse.change;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.DataTest;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Snapshot;
import dev.sqlwarehouse.manifest.config.Constraint;
import dev.sqlwarehouse.materialize.schema.ValueComparison;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/**
 * Compares two relations in one query that writes nothing. Equal rows cancel, one for one, and what is left is paired by
 * key. Windows do both, so NULLs and repeated keys need no care of their own.
 */
public final class RowComparison {
    private static final int SAMPLES = 5;
    private static final int LONGEST_VALUE = 1000;

    /** Represents a column of both sides, under the name {@code c} and its number. */
    private record Shared(int number, Column before, Column after, ValueComparison values) {
        SqlType type() {
            return values.type();
        }

        String now() {
            return "c" + number;
        }

        String was() {
            return "b" + number;
        }

        String differs() {
            return "d" + number;
        }
    }

    private final Session session;
    private final Dialect dialect;
    private final Manifest manifest;
    private final Buildable node;

    public RowComparison(Session session, Manifest manifest, Buildable node) {
        this.session = session;
        this.dialect = session.dialect();
        this.manifest = manifest;
        this.node = node;
    }

    public TableDiff with(Optional<Relation> base) {
        List<Column> after = columnsOf(node.relation());
        List<ColumnChange> pairs = ColumnChange.pair(
                base.map(this::columnsOf).orElse(after), after, base.isPresent() ? node.describedColumns() : List.of());
        boolean noisy = ValueComparison.mayHaveNoise(manifest, node);
        List<Shared> shared = new ArrayList<>();
        pairs.forEach(pair -> pair.before()
                .ifPresent(old -> pair.after()
                        .ifPresent(now -> shared.add(new Shared(
                                shared.size(),
                                old,
                                now,
                                new ValueComparison(dialect, old.type(), now.type(), noisy))))));
        List<ColumnChange> columns =
                pairs.stream().filter(pair -> pair.differs(dialect)).toList();
        if (base.isEmpty() || shared.isEmpty()) {
            return new TableDiff(
                    node,
                    base,
                    columns,
                    List.of(),
                    List.of(),
                    count(node.relation()),
                    base.map(this::count).orElse(0L),
                    0,
                    Map.of(),
                    List.of());
        }
        List<Shared> key = keyAmong(shared);
        return read(session.query(query(base.get(), shared, key)), base, columns, shared, key);
    }

    private List<Column> columnsOf(Relation relation) {
        return session.describe("select * from " + dialect.name(relation));
    }

    private long count(Relation relation) {
        return session.query("select count(*) from " + dialect.name(relation))
                .get(0)
                .count(0);
    }

    /** Returns the first key that both sides have: the config's, a primary key's, or a unique test's. */
    private List<Shared> keyAmong(List<Shared> shared) {
        List<String> configured = new ArrayList<>(node.info().config().uniqueKey());
        if (node instanceof Snapshot snapshot) {
            configured.add(snapshot.config().meta().validFrom());
        }
        Stream<List<String>> constrained = node.storage().contract().constraints().stream()
                .filter(rule -> rule.type() == Constraint.Type.PRIMARY_KEY)
                .map(Constraint::columns);
        Stream<List<String>> tested = manifest.dag().childrenOf(node.id()).stream()
                .sorted()
                .flatMap(id -> manifest.node(id) instanceof DataTest test
                                && test.owner().equals(Optional.of(node.id()))
                        ? test.generic().stream()
                        : Stream.empty())
                .map(RowComparison::uniqueColumns);
        return Stream.of(Stream.of(configured), constrained, tested)
                .<List<String>>flatMap(Function.identity())
                .filter(names -> !names.isEmpty())
                .flatMap(names -> Stream.of(shared.stream()
                                .filter(column -> names.stream()
                                        .anyMatch(name -> name.replace("\"", "")
                                                .equalsIgnoreCase(column.after().name())))
                                .toList())
                        .filter(found -> found.size() == names.size()))
                .findFirst()
                .orElse(List.of());
    }

    private static List<String> uniqueColumns(DataTest.Generic test) {
        if (test.name().endsWith("unique_combination_of_columns")) {
            return test.arguments().texts("combination_of_columns");
        }
        return test.name().equals("unique") ? test.column().stream().toList() : List.of();
    }

    private String query(Relation base, List<Shared> shared, List<Shared> key) {
        String all = list(shared, Shared::now);
        // Without a key, rows still pair up if they differ only by floating-point noise.
        List<Shared> pairedBy = key.isEmpty()
                ? shared.stream()
                        .filter(column -> !column.values().isApproximate())
                        .toList()
                : key;
        String byKey = pairedBy.stream().map(column -> column.now() + ", ").collect(joining());
        String pair = "over (partition by " + byKey + "__place order by __side)";
        String anyDiffers = shared.stream().map(Shared::differs).collect(joining(" + ", "(", ") > 0"));
        return """
                with both_sides as (%1$s union all %2$s),
                netted as (
                  select %3$s, sum(__side) over (partition by %3$s) as __net, row_number() over (partition by %3$s) as __copy from both_sides),
                unequal as (select %3$s, case when __net > 0 then 1 else -1 end as __side from netted where __copy <= abs(__net)),
                numbered as (select r.*, row_number() over (partition by %4$s__side order by %3$s) as __place from unequal as r),
                paired as (select %3$s, __side, count(*) over (partition by %4$s__place) as __sides, %5$s from numbered),
                compared as (select r.*, %6$s from paired as r where __sides = 1 or __side > 0),
                judged as (
                  select r.*, case when __sides = 2 then 0 else __side end as __kind from compared as r where __sides = 1 or %7$s),
                counted as (
                  select r.*, row_number() over (partition by __kind order by %4$s%3$s) as __rank,
                    count(*) over (partition by __kind) as __total, %8$s
                  from judged as r)
                select __kind, __total, %9$s from counted where __rank <= %10$s order by __kind desc, __rank""".formatted(
                side(base, shared, Shared::before, -1),
                side(node.relation(), shared, Shared::after, 1),
                all,
                byKey,
                list(shared, column -> "lag(" + column.now() + ") " + pair + " as " + column.was()),
                list(
                        shared,
                        column -> "case when __sides = 2 and " + column.values().differs(column.now(), column.was())
                                + " then 1 else 0 end as " + column.differs()),
                anyDiffers,
                list(
                        shared,
                        column -> "sum(" + column.differs() + ") over (partition by __kind) as n" + column.number()),
                list(
                        shared,
                        column -> String.join(
                                ", ",
                                shown(column, column.now()),
                                shown(column, column.was()),
                                column.differs(),
                                "n" + column.number())),
                SAMPLES);
    }

    private static String list(List<Shared> columns, Function<Shared, String> text) {
        return columns.stream().map(text).collect(joining(", "));
    }

    private String side(Relation relation, List<Shared> shared, Function<Shared, Column> own, int side) {
        return "select " + list(shared, column -> column.values().converted(own.apply(column)) + " as " + column.now())
                + ", " + side + " as __side from " + dialect.name(relation);
    }

    /** One huge value must not fill the heap. The cut is marked as {@link Excerpt} marks one, so that the start of a secret is still masked. */
    private static String shown(Shared column, String name) {
        return column.type().equals(SqlType.TEXT)
                ? "case when length(%1$s) > %2$s then substr(%1$s, 1, %2$s) || '...' else %1$s end"
                        .formatted(name, LONGEST_VALUE)
                : name;
    }

    private TableDiff read(
            List<Row> rows,
            Optional<Relation> base,
            List<ColumnChange> columns,
            List<Shared> shared,
            List<Shared> key) {
        Map<Long, Long> totals = new HashMap<>();
        Map<String, Long> byColumn = new LinkedHashMap<>();
        List<TableDiff.Sample> samples = new ArrayList<>();
        for (Row row : rows) {
            long kind = row.count(0);
            totals.put(kind, row.count(1));
            IntFunction<Optional<Row>> cells = offset -> Optional.of(new Row(shared.stream()
                    .map(column -> row.cells().get(2 + 4 * column.number() + offset))
                    .toList()));
            if (kind != 0) {
                samples.add(
                        kind > 0
                                ? new TableDiff.Sample(Optional.empty(), cells.apply(0), List.of())
                                : new TableDiff.Sample(cells.apply(0), Optional.empty(), List.of()));
            } else if (key.isEmpty()) {
                samples.add(new TableDiff.Sample(cells.apply(1), Optional.empty(), List.of()));
                samples.add(new TableDiff.Sample(Optional.empty(), cells.apply(0), List.of()));
            } else {
                samples.add(new TableDiff.Sample(
                        cells.apply(1),
                        cells.apply(0),
                        names(shared.stream()
                                .filter(column -> row.count(4 + 4 * column.number()) > 0)
                                .toList())));
                shared.stream()
                        .filter(column -> row.count(5 + 4 * column.number()) > 0)
                        .forEach(column -> byColumn.put(column.after().name(), row.count(5 + 4 * column.number())));
            }
        }
        long paired = totals.getOrDefault(0L, 0L);
        long replaced = key.isEmpty() ? paired : 0;
        return new TableDiff(
                node,
                base,
                columns,
                names(key),
                names(shared),
                totals.getOrDefault(1L, 0L) + replaced,
                totals.getOrDefault(-1L, 0L) + replaced,
                paired - replaced,
                byColumn,
                samples);
    }

    private static List<String> names(List<Shared> columns) {
        return columns.stream().map(column -> column.after().name()).toList();
    }
}
