package dev.sqlwarehouse.contract.queries;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.sql.TimeZones;
import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Sources that change at random, under dynamic tables that are held to their own queries. The seed also decides whether the main source has a cursor, or triggers, or is read through an incremental model, and whether it counts as large. The clock moves too.
 */
final class ChangingWarehouse {
    /** What the queries may read: sources, a view, and two dynamic tables. */
    static final List<String> TABLES = List.of("@t", "@t", "@t", "@t", "@u", "@u", "@d", "#seen", "#totals", "#ranked");

    private static final Pattern NAME = Pattern.compile("([@#])(\\w+)");

    private final TestProject project;
    private final SplittableRandom random;
    private final boolean hasCursor;
    private final String run;
    private final Map<String, String> models = new TreeMap<>();
    private final boolean isMerged;
    private int day = 1;
    private int sequence;

    ChangingWarehouse(TestProject project, TestEngine engine, long seed) {
        this.project = project;
        this.random = new SplittableRandom(seed);
        this.hasCursor = seed % 2 == 0 && seed % 8 != 6;
        this.isMerged = seed % 8 == 6;
        String tracking = hasCursor
                ? ", change_tracking: append_only, cursor: seq"
                : seed % 3 == 0 ? ", change_tracking: triggers" : "";
        this.run = "run -Dwarehouse.threads=2" + (seed % 4 < 2 ? "" : " -Dwarehouse.largeInput=20");
        project.write(
                "models/sources.yml",
                "sources: [{name: raw, tables: [{name: u}, {name: d}, {name: caseless}, {name: t" + tracking + "}]}]");
        if (isMerged) {
            project.write(
                    "models/merged.sql",
                    "<@config materialized='incremental' unique_key='seq' incremental_strategy='delete+insert'/> select * from ${source('raw', 't')} <#if is_incremental()> where seq in (select seq from (select * from ${source('raw', 't')} except all select * from ${this}) as r) </#if>");
        }
        project.sql("""
                create schema if not exists raw;
                create table raw.t (k int, g int, s varchar, x decimal(8, 2), seq int);
                create table raw.u (k bigint, g smallint, s varchar, x double precision, seq int);
                create table raw.d (k int, g int, s varchar, x int, seq int)""");
        project.sql(switch (engine) {
                    case DUCKDB -> "create table raw.caseless (name varchar collate nocase, x int)";
                    case POSTGRES ->
                        "create collation caseless (provider = icu, locale = 'und-u-ks-level2', deterministic = false);"
                                + " create table raw.caseless (name text collate caseless, x int)";
                    case TRINO -> "create table raw.caseless (name varchar, x int)";
                }
                + "; insert into raw.caseless values ('A', 1), ('b', 2)");
        insert("t", 24);
        insert("u", 8);
        insert("d", 5);
        project.write(
                "models/seen.sql",
                template(
                        "select coalesce(d.g, t.k) as k, t.g, t.s, t.x from @t as t left join (select k, min(g) as g from @d group by k) as d on d.k = t.k"));
        add("totals", "select k, g, max(s) as s, sum(x) as x from @t group by k, g");
        add("ranked", "select k, rank() over (partition by k order by x) as g, s, x from @t");
    }

    void add(String name, String query) {
        models.put(name, query);
        project.write("models/" + name + ".sql", "<@config materialized='dynamic'/> " + template(query));
    }

    private String template(String query) {
        return NAME.matcher(spelled(query, "${sql.today()}", "${sql.now()}"))
                .replaceAll(name -> name.group(1).equals("@") ? "\\${source('raw', '$2')}" : "\\${ref('$2')}");
    }

    private String spelled(String query, String today, String now) {
        return (isMerged ? query.replaceAll("@t\\b", "#merged") : query)
                .replace("$day", "extract(day from $today)")
                .replace("$today", today)
                .replace("$now", now);
    }

    private String run() {
        return run + " -DasOf=2024-01-0" + day + "T08:00:00Z";
    }

    /** Updates would break the promise of an append-only source; deletes, which the plugin notices, are made anyway. */
    void change() {
        day = Math.max(1, day + random.nextInt(4) - 1);
        for (int change = random.nextInt(3); change >= 0; change--) {
            String table = List.of("t", "t", "u", "d").get(random.nextInt(4));
            String some = " where k " + (random.nextInt(6) == 0 ? "is null" : "= " + random.nextInt(6))
                    + (table.equals("t") ? " and coalesce(g, 0) <> " + random.nextInt(4) : "");
            switch (random.nextInt(table.equals("t") && hasCursor ? 1 : 5) + (random.nextInt(12) == 0 ? 5 : 0)) {
                case 0 -> insert(table, 1 + random.nextInt(3));
                case 1 -> project.sql("update raw." + table + " set k = " + number(6) + some);
                case 2 ->
                    project.sql("update raw." + table + " set x = x + 1, s = " + text() + ", g = " + number(4) + some);
                case 3 -> project.sql("insert into raw.%1$s select * from raw.%1$s%2$s".formatted(table, some));
                default -> project.sql("delete from raw." + table + some);
            }
        }
        if (random.nextInt(10) == 0) {
            // Totals and outer joins have rules of their own for no rows at all.
            project.sql("delete from raw." + List.of("t", "u", "d").get(random.nextInt(3)));
        }
        if (random.nextInt(4) == 0) {
            // Their readers then have more than one version to catch up on.
            project.succeeds(run() + " -Dselect=\"totals ranked\"");
            project.sql("update raw.caseless set x = x + 1");
            insert("t", 1);
        }
    }

    /** Returns what the log says of each table. */
    Map<String, String> refresh() {
        return Pattern.compile("OK +(\\w+) +dynamic .*?s +((?:full|incremental|unchanged).*)")
                .matcher(project.succeeds(run()))
                .results()
                .collect(toMap(line -> line.group(1), line -> line.group(2)));
    }

    /** How each table that is wrong differs from its query. */
    Map<String, String> differences() {
        Map<String, String> wrong = new TreeMap<>();
        return project.withSession(session -> {
            models.forEach((name, query) -> {
                List<String> expected = rows(
                        session,
                        NAME.matcher(spelled(
                                        query,
                                        "date '2024-01-0" + day + "'",
                                        session.dialect()
                                                .instant(
                                                        Instant.parse("2024-01-0" + day + "T08:00:00Z"),
                                                        TimeZones.UTC)))
                                .replaceAll(table -> table.group(1).equals("@") ? "raw.$2" : "analytics.$2"));
                List<String> actual = rows(session, "select * from analytics." + name);
                if (!actual.equals(expected)) {
                    wrong.put(name, "it has " + actual + " and not " + expected);
                }
            });
            return wrong;
        });
    }

    private static List<String> rows(Session session, String query) {
        return session.query(query).stream()
                .map(row -> row.cells().stream()
                        .map(cell -> String.valueOf(cell)
                                .replaceFirst("(\\.\\d*?)0+$", "$1")
                                .replaceFirst("\\.$", ""))
                        .collect(joining("|")))
                .sorted()
                .toList();
    }

    private void insert(String table, int rows) {
        project.sql(Stream.generate(() -> "(%s, %s, %s, %s, %d)"
                        .formatted(
                                number(6),
                                "cast(" + number(4) + " as smallint)",
                                text(),
                                table.equals("d") ? number(4) : number(12) + " * 0.25",
                                ++sequence))
                .limit(rows)
                .collect(joining(", ", "insert into raw." + table + " values ", "")));
    }

    private String number(int bound) {
        return random.nextInt(8) == 0 ? "cast(null as int)" : String.valueOf(random.nextInt(bound));
    }

    private String text() {
        return List.of("'a'", "'b'", "'B'", "''", "null").get(random.nextInt(5));
    }
}
