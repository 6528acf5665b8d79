package dev.sqlwarehouse.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestProject;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Changes two sources at random, and holds dynamic tables of many shapes to the views of the same queries. */
final class RefreshSimulation {
    /** {@code incremental} says whether it is refreshed by its changes when rows are added to {@code t}. */
    record Case(boolean incremental, String sql) {}

    /** T and U stand for the sources, each with the columns k, g, v and seen. */
    static final List<Case> CORE = List.of(
            new Case(
                    true,
                    "select k, v, count(*) over (partition by k order by v) as n, rank() over (partition by k, g order by v) as r from T"),
            new Case(
                    true,
                    "select t.k, count(distinct u.v) as n, sum(t.v) as total from T t left join U u on u.k = t.k group by t.k"),
            new Case(true, "select cast(seen as date) as day, count(distinct k) as users from T group by 1"),
            new Case(false, "select k, v, sum(v) over () as total from T"));

    static final List<Case> MORE = List.of(
            new Case(true, "select * from T where v > 1"),
            new Case(true, "select distinct k, g from T"),
            new Case(
                    true,
                    "with a as (select k as who, max(v) as top from T group by k) select who, top, t.g from a join T t on t.k = a.who and t.v = a.top"),
            new Case(true, "select k, v from T union all select k, v from U"),
            new Case(true, "select k, v from T except select k, v from U"),
            new Case(true, "select k, count(*) as n from T join U using (k) group by k having count(*) > 1"),
            new Case(
                    true,
                    "select t.k, t.v from T t where not exists (select 1 from T o where o.k = t.k and o.v > t.v)"),
            new Case(true, "select t.k, (select max(v) from U where k = t.k) as top from T t"),
            new Case(true, "select t.k, u.v from T t, U u where t.g = u.g and t.k = u.k"),
            new Case(true, "select k, v - (select min(v) from U) as above from T"),
            new Case(true, "select k, sum(v) over w as running from T window w as (partition by k order by v)"),
            new Case(true, "select x as k, n from (select k, count(*) from T group by k) as c(x, n)"),
            new Case(
                    true,
                    "select case when k < 3 then 0 else k end as bucket, sum(v) as total from T group by case when k < 3 then 0 else k end"),
            new Case(true, "select k, g, sum(v) over (partition by g) as total from T"),
            new Case(
                    true,
                    "with d as (select cast(seen as date) as day, v from T) select day, max(v) over (partition by day) as top from d"),
            new Case(true, "select k, v from T union all select 1, count(*) from U"),
            new Case(true, "select k,\n\n\n-- it's\nmax(v) as top\n\n\nfrom T group by k"),
            // These only look as if they split by k, and need stages or signed rows.
            new Case(
                    true,
                    "select t.k, sum(v) over (partition by \"t.k\") as total from (select k, g as \"t.k\", v from T) as t"),
            new Case(true, "select count(*) as n, max(k) as k from T"),
            new Case(true, "select k, v from T order by v, k limit 3"),
            new Case(true, "select k, v from T\n\n\norder by v, k limit 3"),
            new Case(true, "select * from (select k, v from T order by v, k limit 3) as first_three"),
            new Case(true, "select k, v from U union all select k, v from T order by 2, 1 limit 4"),
            new Case(true, "select k, sum(v) as total from T group by rollup (k)"),
            new Case(true, "select k, sum(v) as total from T group by grouping sets ((k), ())"),
            new Case(true, "select k, sum(v) as total, sum(sum(v)) over () as everything from T group by k"),
            new Case(true, "select k, v from T where v >= (select avg(v) from T)"),
            new Case(true, "select k, v from T where k in (select g from T)"),
            new Case(true, "select a.k, max(b.v) as top from T a join T b on a.g = b.g group by a.k"),
            new Case(true, "select a.k, count(*) as n from T a join T b on a.k = b.k or a.v = b.v group by a.k"),
            new Case(
                    true,
                    "with s as (select k, v from T) select k, sum(v) - (select sum(v) from s) as gap from s group by k"),
            new Case(true, "select t.k, count(*) as n from U u left join T t on t.g = u.g group by t.k"),
            new Case(true, "select t.k, count(*) as n from T t right join U u on t.k = u.k group by t.k"),
            new Case(true, "select k, count(*) as n from T full join U using (k) group by k"),
            new Case(true, "select g as k, sum(v) over (partition by k) as total from T"),
            new Case(true, "select k, sum(v) over (partition by k % 2) as total from T"),
            new Case(false, "select k, sum(v) over (partition by k) as a, sum(v) over (partition by g) as b from T"),
            new Case(
                    true,
                    "select k, count(*) as n from (select k from T union all select g from T) as sides group by k"),
            new Case(
                    true,
                    "select k, count(*) as n from (select k from T union all select max(v) from T) as sides group by k"),
            new Case(
                    true,
                    "select k + day as k, sum(v) as total from (select k, g as day, v from T) as d group by k + day"),
            new Case(true, "select k + g as k, sum(v) as total from T group by k + g"),
            new Case(
                    false,
                    "with recursive r(k) as (select k from T union select k + 1 from r where k < 7) select k from r"),
            new Case(
                    false,
                    "select t.k, n from T t, lateral (select count(*) as n from T o where o.v < t.v) as smaller"),
            new Case(true, "select t.k from T t where exists (select 1 from T o where o.k = o.g and o.v > t.v)"));

    private final TestProject project;
    private final List<Case> cases;
    private final Random random;
    private int sequence;

    /** With {@code appendOnly}, T is read through a view with a join, by cursor. Each case also feeds a second table. */
    RefreshSimulation(TestProject project, List<Case> cases, long seed, boolean appendOnly) {
        this.project = project;
        this.cases = cases;
        this.random = new Random(seed);
        project.write(
                "models/sources.yml",
                "sources: [{name: raw, tables: [{name: u}, {name: labels}, {name: t"
                        + (appendOnly ? ", change_tracking: append_only, cursor: seq" : "") + "}]}]");
        project.write(
                "models/events.sql",
                "select coalesce(l.new_k, t.k) as k, t.g, t.v, t.seen from ${source('raw', 't')} t left join ${source('raw', 'labels')} l on l.k = t.k");
        String columns = " (k int, g int, v int, seen timestamp, seq int); ";
        project.sql("create table raw.t" + columns + "create table raw.u" + columns
                + "create table raw.labels (k int, new_k int); insert into raw.labels values (5, 1)");
        for (int index = 0; index < cases.size(); index++) {
            String sql = cases.get(index)
                    .sql()
                    .replaceAll("\\bT\\b", appendOnly ? "\\${ref('events')}" : "\\${source('raw', 't')}")
                    .replaceAll("\\bU\\b", "\\${source('raw', 'u')}");
            project.write("models/d" + index + ".sql", "<@config materialized='dynamic'/> " + sql);
            project.write("models/v" + index + ".sql", sql);
        }
        project.write(
                "models/same_key.sql",
                "<@config materialized='dynamic'/> select k, sum(n) as n from ${ref('d0')} group by k");
        project.write(
                "models/other_key.sql",
                "<@config materialized='dynamic'/> select v, sum(r) as r from ${ref('d0')} group by v");
        insert("t", 12);
        insert("u", 8);
        project.succeeds("run");
    }

    void addRowsAndExpectTheStrategies() {
        insert("t", 2);
        String log = refreshAndCompare("run -Dselect=config.materialized:dynamic");
        for (int index = 0; index < cases.size(); index++) {

            assertThat(log.lines().filter(Pattern.compile(" d" + index + " ").asPredicate()))
                    .as(cases.get(index).sql())
                    .singleElement()
                    .asString()
                    .containsPattern(cases.get(index).incremental() ? "incremental|unchanged" : "full: ");
        }
        assertThat(log)
                .containsPattern("same_key .* incremental by k(?!,)")
                .containsPattern("other_key .* incremental by v(?!,)");
    }

    /** Updates would break the promise of an append-only source; deletes, which the plugin notices, are made anyway. */
    void changeAtRandom(boolean updates) {
        for (int change = random.nextInt(3); change >= 0; change--) {
            String table = random.nextInt(4) == 0 ? "u" : "t";
            String some = " where " + List.of("k", "g", "v").get(random.nextInt(3))
                    + (random.nextInt(5) == 0 ? " is null" : " = " + random.nextInt(5));
            switch (random.nextInt(updates ? 7 : 4)) {
                case 0, 1 -> insert(table, 1 + random.nextInt(3));
                case 2 -> project.sql("delete from raw." + table + some);
                case 3 ->
                    project.sql(
                            random.nextBoolean()
                                    ? "update raw.labels set new_k = " + value()
                                    : "delete from raw.u" + some);
                case 4 -> project.sql("update raw." + table + " set k = " + value() + some);
                case 5 -> project.sql("update raw." + table + " set v = g, g = v" + some);
                default -> project.sql("insert into raw.%1$s select * from raw.%1$s%2$s".formatted(table, some));
            }
        }
        if (random.nextInt(3) == 0) {
            // The tables below it then have more than one version to catch up on.
            project.succeeds("run -Dselect=d0");
            insert("t", 1);
        }
        refreshAndCompare("run -Dselect=config.materialized:dynamic");
    }

    private String refreshAndCompare(String goal) {
        String log = project.succeeds(goal);
        Map<String, String> expected = new LinkedHashMap<>();
        IntStream.range(0, cases.size())
                .forEach(index -> expected.put("d" + index, "select * from analytics.v" + index));
        expected.put("same_key", "select k, sum(n) from analytics.v0 group by k");
        expected.put("other_key", "select v, sum(r) from analytics.v0 group by v");
        project.withSession(session -> {
            expected.forEach((table, query) -> assertThat(session.query("select * from analytics." + table))
                    .as("%s after:%n%s", table, log)
                    .containsExactlyInAnyOrderElementsOf(session.query(query)));
            return expected;
        });
        return log;
    }

    private void insert(String table, int rows) {
        project.sql(Stream.generate(() -> "(%s, %s, %s, timestamp '2024-01-0%d 1%d:00:00', %d)"
                        .formatted(value(), value(), value(), 1 + random.nextInt(3), random.nextInt(2), ++sequence))
                .limit(rows)
                .collect(joining(", ", "insert into raw." + table + " values ", "")));
    }

    private String value() {
        int value = random.nextInt(7);
        return value == 6 ? "null" : String.valueOf(value);
    }
}
