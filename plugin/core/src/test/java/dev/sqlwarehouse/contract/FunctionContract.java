package dev.sqlwarehouse.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Each {@code sql.*} helper gives these results on every engine. */
interface FunctionContract extends OnEngine {
    default void assertResults(String... callsAndResults) {
        List<String> calls = Stream.of(callsAndResults)
                .map(pair -> pair.split(" => ", -1)[0])
                .toList();
        model(
                "m",
                "materialized='table'",
                IntStream.range(0, calls.size())
                        .mapToObj(index -> "${sql." + calls.get(index) + "} as c" + index)
                        .collect(joining(",\n", "select ", " from " + """
                        (select timestamp '2023-12-31 23:59:59.25' as sunday, date '2024-01-01' as monday, cast(null as varchar) as nothing,
                          '{"a": {"b c": [1, "x"]}, "n": null, "t": true}' as doc) as given""")));
        succeeds("run");
        List<String> results =
                List.of(project().rows("select * from analytics.m").get(0).split("\\|", -1));
        assertThat(IntStream.range(0, calls.size()).mapToObj(index -> calls.get(index) + " => " + results.get(index)))
                .containsExactly(callsAndResults);
    }

    @Test
    default void datesAndTimes() {
        assertResults(
                "date_diff('sunday', 'monday', 'second') => 1",
                "date_diff('sunday', 'monday', 'hour') => 1",
                "date_diff('monday', 'sunday', 'day') => -1",
                "date_diff('sunday', 'monday', 'week') => 1",
                "date_diff('sunday', \"date '2024-03-31'\", 'month') => 3",
                "date_diff('sunday', 'monday', 'quarter') => 1",
                "date_diff('sunday', 'monday', 'year') => 1",
                "date_add('month', 2, 'sunday') => 2024-02-29 23:59:59.25",
                "date_add('quarter', -1, 'monday') => 2023-10-01 00:00:00",
                "date_add('hour', '1 + 1', 'monday') => 2024-01-01 02:00:00",
                "date_trunc('week', 'sunday') => 2023-12-25 00:00:00",
                "last_day('monday', 'quarter') => 2024-03-31",
                "epoch_seconds('sunday') => 1704067199.25");
    }

    @Test
    default void numbersAndText() {
        assertResults(
                "safe_divide(1, 4) => 0.25",
                "safe_divide(1, '2 - 2') => NULL",
                "round('cast(2.675 as double precision)', 2) => 2.68",
                "round('-2.5', 0) => -3",
                "concat(['1', \"'-'\", 'monday', \"' '\", 'sunday', '1 = 1']) => 1-2024-01-01 2023-12-31 23:59:59.25true",
                "concat(\"'a'\", 'nothing') => NULL",
                "hash(\"'é'\") => 66ddcd97cfdeabb2f6fb8a999b4bc76f",
                "split_part(\"'a/b'\", \"'/'\", 2) => b",
                "split_part(\"'a/b'\", \"'/'\", 3) => ",
                "split_part('nothing', \"'/'\", 1) => NULL",
                "regexp_extract(\"'customers/41/x'\", r'/(\\d+)/', 1) => 41",
                "regexp_extract(\"'abc'\", r'\\d') => NULL",
                "json_text('doc', '$.a.\"b c\"[1]') => x",
                "json_text('doc', 't') => true",
                "json_text('doc', 'a') => NULL",
                "json_text('doc', 'n') => NULL",
                "match_all(\"'Short-VIDEO_ads für Ärzte'\", 'ärzte Video') => true",
                "match_all(\"'videos'\", 'video') => false",
                "match_all('nothing', 'video') => NULL");
    }

    @Test
    default void keysListsAndSeries() {
        model("k", "", """
                select ${sql.surrogate_key(['a', 'b'])} as k
                from (values ('a|vb', 'c'), ('a', 'b|vc'), (null, 'x'), ('', 'x'), ('n', 'x')) as t(a, b)""");
        model(
                "l",
                "",
                "select ${sql.listagg('n', \"' > '\", 'order by n desc')} as path from ${sql.series(1, 3)} as s");
        model("none", "", "select n from ${sql.series(1, 0)} as s");
        succeeds("run");

        assertThat(project().rows("select k from analytics.k"))
                .doesNotHaveDuplicates()
                .contains("1f24836e4a41e76eb3474eef6c6efe4a");
        assertRows("select path from analytics.l", "3 > 2 > 1");
        assertRows("select n from analytics.none");
    }
}
