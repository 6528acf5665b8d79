package dev.sqlwarehouse.contract.queries;

import dev.sqlwarehouse.testing.TestEngine;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * Makes queries from a seed. Each has the columns k and g (whole numbers), s (text) and x (a number), so that any can stand
 * within any other. None depends on the order of its rows, and all its numbers are exact in a double.
 */
record QueryGrammar(SplittableRandom random, TestEngine engine, List<String> tables) {
    private static final String ALL = "k, g, s, x";

    /** A query, in which {@code @name} is a source and {@code #name} a model, and the queries within it. */
    record Query(String sql, List<Query> parts) {
        Stream<Query> all() {
            return Stream.concat(Stream.of(this), parts.stream().flatMap(Query::all));
        }
    }

    Query query(int depth) {
        if (depth == 0) {
            return new Query("select " + ALL + " from " + pick(tables), List.of());
        }
        Query one = query(depth - 1);
        return switch (random.nextInt(27)) {
            case 0 -> of("select " + ALL + " from (%s) as a where " + condition(""), one);
            case 1 ->
                of(
                        "select " + key() + " as k, " + key() + " as g, " + text() + " as s, " + number()
                                + " as x from (%s) as a",
                        one);
            case 2, 3, 4, 5, 6 -> join(one, side());
            case 7, 8, 9, 10, 11 -> group(one);
            case 12, 13, 14 -> window(one);
            case 15, 16 ->
                of(
                        "(%s) " + pick("union all", "union all", "union", "except", "intersect") + " (%s)",
                        one,
                        query(random.nextInt(depth)));
            case 17, 18 -> subquery(one, side());
            case 19, 20 -> timed(one);
            case 21, 22 -> sets(one);
            case 23 -> unnested(one);
            case 24, 25 ->
                of(
                        "select " + ALL + " from (%s) as a order by "
                                + pick("x desc, k, g, s", "g, s desc, x, k", "k + g, 1, 2, 3, 4")
                                + pick(
                                        " limit 5",
                                        " limit 1",
                                        engine == TestEngine.TRINO ? " offset 2 limit 3" : " limit 3 offset 2"),
                        one);
            default -> rare(one);
        };
    }

    // Small, so that joins of joins stay small.
    private Query side() {
        return switch (random.nextInt(4)) {
            case 0 -> group(query(0));
            case 1 -> random.nextBoolean() ? window(query(0)) : query(0);
            default -> query(0);
        };
    }

    private Query join(Query left, Query right) {
        String values = "select %s as k, %s as g, %s as s, %s as x from "
                .formatted(
                        pick("a.k", "a.k", "b.k", "coalesce(a.k, b.k)"),
                        pick("a.g", "b.g"),
                        pick("a.s", "b.s"),
                        pick("a.x", "b.x", "a.x + b.x", "coalesce(b.x, 0)"));
        String on = pick(
                "a.k = b.k",
                "a.k = b.k",
                "b.k = a.g",
                "a.g = b.g and a.k = b.k",
                "a.s = b.s and a.g = b.g",
                "a.k + 1 = b.k",
                "a.k = b.k and a.x < b.x",
                "a.k = b.k and " + condition("b."));
        return switch (random.nextInt(10)) {
            case 0 -> of(values + "(%s) as a, (%s) as b where " + on + " and " + condition("a."), left, right);
            case 1 ->
                of(
                        "select k, a.g, b.s, a.x from (%s) as a " + pick("", "left", "right", "full")
                                + " join (%s) as b using (k)",
                        left,
                        right);
            case 2 ->
                of(
                        values + "(%s) as a " + pick("", "left")
                                + " join (%s) as b on a.k > b.k + 3 or (a.g = b.g and a.k = b.k)",
                        left,
                        right);
            case 3 ->
                of(
                        "with final as (%s) " + values
                                + "final as a left join (select k, max(g) as g, min(s) as s, sum(x) as x from final group by k) as b on a.g = b.k",
                        left);
            default ->
                of(
                        values + "(%s) as a " + pick("", "", "left", "left", "left", "right", "full")
                                + " join (%s) as b on " + on + pick("", "", " where " + condition(pick("a.", "b."))),
                        left,
                        right);
        };
    }

    private Query group(Query rows) {
        String whole = pick(
                "count(*)",
                "count(s)",
                "count(distinct s)",
                "count(distinct g)",
                "min(g)",
                "max(k)",
                "count(*) filter (where x > 1)",
                "count(distinct k) filter (where g > 1)");
        String number = pick(
                "sum(x)",
                "sum(x)",
                "sum(x) filter (where g <> 2)",
                "floor(avg(x))",
                "max(x)",
                "min(x) + count(*)",
                "sum(distinct g)",
                "sum(g) - coalesce(max(x), 0)",
                "case when bool_or(x > 1) then 1 else 0 end",
                "floor(var_pop(g) + 0.000001)");
        String having = pick("", "", "", " having count(*) > 1", " having sum(x) > 2 or min(s) = 'a'");
        String text = pick("min(s)", "max(s)", "'z'");
        return of(
                switch (random.nextInt(7)) {
                    case 0 ->
                        "select count(*) as k, %s as g, %s as s, %s as x from (%%s) as a"
                                .formatted(whole, text, number);
                    case 1 ->
                        "select k, g, %s as s, %s as x from (%%s) as a group by 1, 2%s".formatted(text, number, having);
                    case 2 ->
                        "select %s as k, g, s, %s as x from (%%s) as a group by s, g%s"
                                .formatted(whole, number, having);
                    case 3 ->
                        "select coalesce(k, g) as k, %s as g, %s as s, %s as x from (%%s) as a group by coalesce(k, g)"
                                .formatted(whole, text, number);
                    case 4 -> "select distinct k, g, " + pick("s, x", "'z' as s, 1 as x") + " from (%s) as a";
                    default ->
                        "select k, %s as g, %s as s, %s as x from (%%s) as a%s group by k%s"
                                .formatted(whole, text, number, pick("", " where " + condition("")), having);
                },
                rows);
    }

    private Query window(Query rows) {
        String partition = pick(
                "partition by k",
                "partition by k",
                "partition by g",
                "partition by s, k",
                "partition by coalesce(k, 0)",
                "");
        String total = partition + " order by " + pick("x, g, k, s", "g desc, s, x, k");
        return of(
                switch (random.nextInt(6)) {
                    case 0 ->
                        "select " + ALL + " from (select a.*, row_number() over (" + total
                                + ") as place from (%s) as a) as b where place <= " + pick("1", "2");
                    case 1 ->
                        "select k, rank() over (" + partition + " order by x) as g, s, sum(x) over (" + partition
                                + ") as x from (%s) as a";
                    case 2 ->
                        "select k, g, lag(s) over w as s, sum(x) over (" + total
                                + " rows between 1 preceding and current row) as x from (%s) as a window w as (" + total
                                + ")";
                    case 3 ->
                        "select k, count(*) over (partition by g) as g, s, max(x) over (" + partition
                                + ") as x from (%s) as a";
                    case 4 ->
                        "select k, g, min(s) as s, sum(sum(x)) over (partition by " + pick("k", "g")
                                + " order by k, g) as x from (%s) as a group by k, g";
                    default -> "select k, row_number() over (" + total + ") as g, s, x from (%s) as a";
                },
                rows);
    }

    private Query subquery(Query outer, Query inner) {
        String from = "select " + ALL + " from (%s) as a where ";
        return of(
                switch (random.nextInt(engine == TestEngine.TRINO ? 7 : 9)) {
                    case 7 ->
                        "select k, g, s, (select b.x from (%2$s) as b where b.k = a.k" + pick("", " and b.g <= a.g")
                                + " order by b.g desc, x limit 1) as x from (%1$s) as a";
                    case 8 -> from + "g < (select count(*) from (%s) as b where b.k > a.k)";
                    case 0, 1 ->
                        from + pick("", "not ") + "exists (select 1 from (%s) as b where b.k = a." + pick("k", "g")
                                + pick("", " and b.x > a.x", " and b.g > 1") + ")";
                    case 2 ->
                        from + pick("k", "g") + pick(" in", " in", " not in") + " (select k from (%s) as b where "
                                + condition("") + ")";
                    case 3 -> from + "x >= (select min(x) + 1 from (%s) as b)";
                    case 4 -> from + "g > 3 or exists (select 1 from (%s) as b where b.s = a.s and b.k = a.k)";
                    default ->
                        "select k, g, s, (select "
                                + pick(
                                        "sum(b.x)",
                                        "count(*)",
                                        "max(b.g)",
                                        "count(distinct b.s) + a.g",
                                        "floor(avg(b.x))",
                                        "coalesce(min(b.x), count(b.s) filter (where b.g > 1))")
                                + " from (%2$s) as b where b.k = a." + pick("k", "g")
                                + pick("", "", " and a.s = b.s", " and b.g <= a.g", " and b.x > 1")
                                + ") as x from (%1$s) as a";
                },
                outer,
                inner);
    }

    /** {@code $day} is the day of the month of the run. */
    private Query timed(Query rows) {
        return of(
                pick(
                        "select " + ALL + " from (%s) as a where "
                                + pick(
                                        "k >= $day",
                                        "k + g < $day",
                                        "g between $day - 2 and $day",
                                        "(x > $day or s = 'a')",
                                        "nullif(k, $day) > 1"),
                        "select " + ALL + " from (%s) as a where date '2024-01-01' + interval '1' day * k > "
                                + pick(
                                        "$today - interval '2' day",
                                        "$now",
                                        engine == TestEngine.TRINO
                                                ? "current_date - (current_date - date '2024-01-03')"
                                                : "current_date - cast(current_date - date '2024-01-03' as int)"),
                        "select k, case when g < $day then 0 else g end as g, s, " + pick("x", "x + $day")
                                + " as x from (%s) as a",
                        "select case when k < $day then 0 else 1 end as k, " + pick("count(*)", "$day")
                                + " as g, min(s) as s, sum(case when g >= $day then x end) as x from (%s) as a group by 1",
                        "select k, g, s, sum(x) over (partition by k, g < $day) as x from (%s) as a",
                        "select a.k, b.g, a.s, a.x from (%s) as a " + pick("", "left", "full")
                                + " join @d as b on a.k = b.k and a.g + b.g > $day"),
                rows);
    }

    private Query sets(Query rows) {
        return of(
                "select k, " + pick("g", "grouping(k, g)", "coalesce(g, -1)") + " as g, " + pick("min(s)", "'z'")
                        + " as s, "
                        + pick("sum(x)", "count(*)", "floor(avg(x))", "max(x) - count(s)", "count(distinct s)")
                        + " as x from (%s) as a group by "
                        + pick(
                                "rollup (k, g)",
                                "cube (k, g)",
                                "k, rollup (g)",
                                "grouping sets ((k, g), (g), (), ())",
                                "rollup ((k, g), s)")
                        + pick("", "", " having count(*) > 1"),
                rows);
    }

    private Query unnested(Query rows) {
        return of(
                switch (random.nextInt(engine == TestEngine.TRINO ? 3 : 5)) {
                    case 0 ->
                        "select k, n as g, s, x from (%s) as a, unnest(array[g, k, 1]) as b(n) where " + condition("");
                    case 1 ->
                        "select n as k, place as g, s, x from (%s) as a cross join unnest(array[k, k]) with ordinality as b(n, place)";
                    case 2 ->
                        "select k, n as g, s, x from (%s) as a left join unnest(case when g > 1 then array[g, 0] end) as b(n) on true";
                    case 3 -> "select unnest(array[k, g]) as k, g, s, x from (%s) as a";
                    default ->
                        "select a.k, c.g, a.s, c.x from (%s) as a, unnest(array[a.k, a.g]) as b(n), @d as c where c.k = b.n";
                },
                rows);
    }

    private Query rare(Query rows) {
        return of(
                switch (random.nextInt(engine == TestEngine.TRINO ? 3 : 5)) {
                    case 0, 1, 2 ->
                        "select a.k, a.g, a.s, a.x + b.n as x from (%s) as a join (values (1, 1), (2, 2), (2, 3)) as b(k, n) on a.k = b.k";
                    case 3 -> "select distinct on (k) " + ALL + " from (%s) as a order by k, x, g, s";
                    default -> "select a.k, a.g, a.s, c.x from (%s) as a join @caseless as c on c.name = a.s";
                },
                rows);
    }

    private String condition(String alias) {
        return pick(
                        "_x > 1",
                        "_g <> 2",
                        "_s is not null",
                        "_k is null",
                        "_k between 1 and 4",
                        "(_s = 'a' or _g in (1, 3))")
                .replace("_", alias);
    }

    private String key() {
        return pick("k", "g", "k + g", "cast(k as bigint)", "case when k < 3 then 0 else k end", "nullif(g, 1)");
    }

    private String text() {
        return pick("s", "upper(s)", "coalesce(s, 'a')", "cast(g as varchar)");
    }

    private String number() {
        return pick("x", "x * 2", "-x", "cast(x as double precision)", "g");
    }

    private static Query of(String pattern, Query... parts) {
        return new Query(pattern.formatted(Stream.of(parts).map(Query::sql).toArray()), List.of(parts));
    }

    private String pick(String... options) {
        return pick(List.of(options));
    }

    private String pick(List<String> options) {
        return options.get(random.nextInt(options.size()));
    }
}
