package dev.sqlwarehouse.ingest;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.sqlwarehouse.testing.PipeProject;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A file from a seed, with a table and a pipe for it. Most are clean, and the rest have one or two things that people's files have. */
final class RandomFile {
    /** A type, with values that it takes, and others that it may not. */
    private record Kind(String type, List<String> usual, List<String> odd) {}

    private static final List<Kind> KINDS = List.of(
            kind(
                    "integer",
                    "0|7|-12|123456789",
                    "2147483647|2147483648|007|+5|-0|1.0|1.5| 3 |1e3|1,000|1 000|-|x|NULL"),
            kind("smallint", "1|-9999", "32767|40000"),
            kind("bigint", "1|-900719925474099312", "9223372036854775807|9223372036854775808"),
            kind("decimal(6,2)", "0|19.99|-0.5|1234.5", "1.005|1.500|12345.6|.5|5.|1,5|1.234|-0.00|1e2"),
            kind("decimal(3,3)", "0.123", "0|1|-0.001"),
            kind(
                    "double precision",
                    "0.1|-3|123456.789",
                    "0.30000000000000004|0.12345678901234567890|1e400|NaN|-inf|-0|1.234|9007199254740993"),
            kind("real", "0.5|123.456", "16777217|0.1234567"),
            kind("boolean", "true|false", "TRUE|t|0|yes|maybe| true"),
            kind(
                    "date",
                    "2024-02-29|1999-12-31",
                    "2023-02-29|2024-13-01|0000-01-01|0099-01-01|2024-01-02 00:00:00|2024-01-02 03:00:00|01/02/2024|2024-1-2"),
            kind(
                    "timestamp",
                    "2024-01-02 03:04:05|2024-01-02T23:59:59.123456|2024-01-02T03:04:05Z",
                    "2024-01-02|2024-01-02 24:00:00|2024-01-02 03:04:60|2024-01-02 03:04:05.1234567|2024-01-02T03:04:05+08:00|2024-01-02 03:04|2024-01-02 03:04:05."),
            kind("timestamp with time zone", "2024-01-02 03:04:05|2024-06-02T03:04:05.5Z", "2024-01-02T03:04:05-07:00"),
            kind(
                    "varchar",
                    "a|two words|Größe 你好|a,b;c|say \"hi\"|line\nbreak|\\.|",
                    " padded |\r\n|lone\rreturn|nul\0|NULL|Total|\ufffd|\u00a0|\ud83d\ude00|back\\slash|tab\t"),
            kind("varchar(3)", "abc|é", "äöü|abcd|\"\""),
            kind("uuid", "123e4567-e89b-12d3-a456-426614174000", "123"),
            kind("json", "1|true", "{\"a\": [1]}|{a"));

    private static final List<String> OPTIONS = List.of(
            "",
            "",
            "",
            "",
            ", null_values: ['NULL', '7', '']",
            ", decimal_separator: ','",
            ", decimal_separator: '.'",
            ", date_format: 'dd/MM/yyyy'",
            ", skip_footer: true");

    private static final List<String> PARQUET_VALUES = List.of(
            "cast(i as int)",
            "i * 3000000000",
            "cast(i / 4 as decimal(9, 2))",
            "cast(i / 8 as decimal(9, 3))",
            "i / 3",
            "cast(i / 4 as real)",
            "i % 2 = 0",
            "date '2024-02-27' + cast(i as int)",
            "timestamp '2024-01-01 10:00:00.5' + to_hours(i)",
            "timestamptz '2024-01-01 10:00:00+08' + to_hours(i)",
            "timestamp '9999-12-31 22:00:00' + to_hours(i)",
            "cast('2024-01-01 10:00:00.000000001' as timestamp_ns)",
            "'a\"' || repeat(',', i)",
            "repeat('é', i)",
            "'x' || chr(cast(i as int))",
            "cast(i as varchar)");

    /** For each of the values above, the types that are likeliest to take it. */
    private static final List<List<Integer>> PARQUET_TYPES = List.of(
            List.of(0, 1, 3, 11),
            List.of(0, 2),
            List.of(3, 5),
            List.of(3),
            List.of(5),
            List.of(6, 5),
            List.of(7),
            List.of(8, 9, 10),
            List.of(9, 10, 8),
            List.of(9, 10),
            List.of(9),
            List.of(9),
            List.of(11, 12),
            List.of(11, 12),
            List.of(11),
            List.of(0, 11));

    private final Random random;
    private final double oddness;

    RandomFile(long seed) {
        random = new Random(new SplittableRandom(seed).nextLong());
        oddness = random.nextBoolean() ? 0.01 : 0.1;
    }

    private static Kind kind(String type, String usual, String odd) {
        return new Kind(type, List.of(usual.split("\\|", -1)), List.of(odd.split("\\|", -1)));
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private boolean isOdd() {
        return random.nextDouble() < oddness;
    }

    /** Declares the table {@code name} with its pipe, and lands the file. Returns the file's content, for people to read. */
    String write(PipeProject pipes, String name) {
        List<Kind> kinds = new ArrayList<>(
                Stream.generate(() -> any(KINDS)).limit(1 + random.nextInt(4)).toList());
        String format = any(List.of("csv", "csv", "csv", "jsonl", "jsonl", "parquet"));
        boolean header = !format.equals("csv") || random.nextInt(8) > 0;
        String content = switch (format) {
            case "csv" -> csv(kinds, header);
            case "jsonl" -> json(kinds);
            default -> parquet(kinds);
        };
        if (format.equals("parquet")) {
            pipes.landParquet(name + "." + format, content);
        } else {
            byte[] bytes = content.getBytes(isOdd() ? StandardCharsets.ISO_8859_1 : StandardCharsets.UTF_8);
            pipes.land(name + "." + format, random.nextInt(10) == 0 ? PipeProject.gzip(content) : bytes);
        }
        String yaml = """
                sources: [{name: %1$s, schema: raw, tables: [{name: %1$s, columns: [%2$s, {name: fixed, data_type: varchar}]}]}]
                pipes: [{name: %1$s, into: %1$s.%1$s, on_error: %3$s, files: {path: landing/%1$s.*%4$s}, columns: {fixed: {value: 'a"b'}%5$s}}]
                """.formatted(
                        name,
                        each(
                                kinds,
                                ", ",
                                index -> "{name: c" + index + ", data_type: '"
                                        + kinds.get(index).type() + "'}"),
                        any(List.of("fail", "quarantine")),
                        (header ? "" : ", header: false")
                                + any(format.equals("csv") ? OPTIONS : OPTIONS.subList(0, OPTIONS.size() - 1)),
                        header ? "" : each(kinds, "", index -> ", c" + index + ": {from: " + (index + 1) + "}"));
        pipes.project().write("pipes/" + name + ".yml", yaml);
        return yaml + content;
    }

    private static String each(List<Kind> kinds, String separator, IntFunction<String> text) {
        return IntStream.range(0, kinds.size()).mapToObj(text).collect(joining(separator));
    }

    private String value(Kind kind) {
        return any(isOdd() ? kind.odd() : kind.usual());
    }

    private String csv(List<Kind> kinds, boolean header) {
        String delimiter = header ? any(List.of(",", ",", ";", "\t", "|")) : ",";
        String ending = any(List.of("\n", "\r\n"));
        List<String> lines = new ArrayList<>();
        if (header) {
            lines.add((isOdd() ? "Report of today" + ending + ending : "")
                    + each(kinds, delimiter, index -> (random.nextInt(5) == 0 ? "\"C%s\"" : "c%s").formatted(index)));
        }
        for (int rows = 1 + random.nextInt(8); rows > 0; rows--) {
            lines.add(each(kinds, delimiter, index -> field(value(kinds.get(index)), delimiter))
                    + (isOdd() ? any(List.of(delimiter, delimiter + "x", ending, " ", "\r")) : ""));
        }
        if (isOdd()) {
            lines.add(any(List.of("Total", "# made by a tool", "", "\"open"))
                    + delimiter.repeat(random.nextInt(kinds.size())));
        }
        return (random.nextInt(6) == 0 ? "\ufeff" : "")
                + String.join(ending, lines)
                + any(List.of("", ending, ending, ending + ending));
    }

    private String field(String value, String delimiter) {
        if (random.nextInt(10) == 0) {
            return "";
        }
        boolean quotes = random.nextInt(5) == 0 || value.contains(delimiter) || value.matches("(?s).*[\"\r\n].*");
        String quoted = '"' + value.replace("\"", "\"\"") + '"';
        return isOdd() && random.nextInt(4) == 0
                ? any(List.of(value, " " + quoted, quoted + " ", quoted + "x"))
                : quotes ? quoted : value;
    }

    private String json(List<Kind> kinds) {
        String space = any(List.of("", " "));
        return Stream.generate(() -> {
                    List<String> members = new ArrayList<>();
                    IntStream.range(0, kinds.size())
                            .forEach(index -> members.add("\"" + (isOdd() ? "C" : "c") + index + "\":" + space
                                    + member(value(kinds.get(index)))));
                    if (random.nextInt(4) == 0) {
                        members.set(
                                random.nextInt(members.size()),
                                "\"other\":" + any(List.of("1", "\"x\"", "{\"c0\": [1]}", "null")));
                    }
                    if (isOdd()) {
                        members.add(any(List.of("\"c0\":null", "\"C0\":1", "", "\"other\":01", "\"other\":\"\t\"")));
                    }
                    Collections.shuffle(members, random);
                    return "{" + String.join("," + space, members)
                            + (isOdd() ? any(List.of("", "}}", "} 1", "}\n")) : "}");
                })
                .limit(1 + random.nextInt(8))
                .collect(joining(any(List.of("\n", "\r\n")), "", any(List.of("", "\n"))));
    }

    private String member(String value) {
        if (random.nextInt(10) == 0) {
            return "null";
        }
        return value.matches("[-+.\\de]+|true|false|\\{.*")
                        && !value.matches("\\d+-.*|.*e.*-.*")
                        && random.nextInt(5) > 0
                ? value
                : '"' + new String(JsonStringEncoder.getInstance().quoteAsString(value)) + '"';
    }

    private String parquet(List<Kind> kinds) {
        return "select "
                + each(kinds, ", ", index -> {
                    int value = random.nextInt(PARQUET_VALUES.size());
                    kinds.set(index, KINDS.get(any(PARQUET_TYPES.get(value))));
                    return "case when i <> 2 then " + PARQUET_VALUES.get(value) + " end as c" + index;
                })
                + " from range(" + random.nextInt(2) + ", " + (2 + random.nextInt(4)) + ") r(i)";
    }
}
