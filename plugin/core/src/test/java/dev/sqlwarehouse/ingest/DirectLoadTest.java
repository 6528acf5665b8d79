package dev.sqlwarehouse.ingest;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.PipeProject;
import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A file gives the same rows and the same messages whether or not it may be loaded directly. {@code -Dtest.files} sets how many are tried. */
class DirectLoadTest {
    private static final int AT_ONCE = 50;
    private static final Pattern UNSTEADY =
            Pattern.compile("\\[ *\\d+/\\d+]|\\d+\\.\\d+s|jdbc:\\S+|/tmp\\S*|__wh_\\w+");

    @Test
    @Tag("slow")
    void onDuckDb(@TempDir Path folder) {
        compare(folder, TestEngine.DUCKDB);
    }

    @Test
    @Tag("postgres")
    void onPostgres(@TempDir Path folder) {
        compare(folder, TestEngine.POSTGRES);
    }

    private static void compare(Path folder, TestEngine engine) {
        long first = Long.getLong("test.firstSeed", 0);
        long files = Long.getLong("test.files", 50);
        var careful = new AtomicLong();
        for (long start = first; start < first + files; start += AT_ONCE) {
            var direct = new PipeProject(new TestProject(folder.resolve("direct" + start), engine));
            var staged = new PipeProject(new TestProject(folder.resolve("staged" + start), engine));
            Map<String, String> contents = new TreeMap<>();
            LongStream.range(start, start + AT_ONCE)
                    .forEach(seed -> Stream.of(direct, staged)
                            .forEach(pipes -> contents.put(
                                    "f" + seed + "x", new RandomFile(seed).write(pipes, "f" + seed + "x"))));
            direct.project()
                    .beforeStatement(statement -> careful.addAndGet(statement.contains("is read with care") ? 1 : 0));
            List<String> said = ingest(direct, " -Dwarehouse.largeFile=1");
            List<String> expected = ingest(staged, "");
            direct.project()
                    .keepingOpen(() -> staged.project()
                            .keepingOpen(() -> contents.forEach((name, content) -> {
                                assertThat(about(name, said))
                                        .as(content)
                                        .isNotEmpty()
                                        .isEqualTo(about(name, expected));
                                assertThat(rows(direct, name))
                                        .as(content)
                                        .containsExactlyInAnyOrderElementsOf(rows(staged, name));
                            })));
        }
        System.out.println("RESULT files on " + engine + ": " + (files - careful.get()) + " of " + files
                + " were loaded directly");
        assertThat(careful.get()).as("files that were read with care").isBetween(files / 10, files * 2 / 3);
    }

    private static List<String> ingest(PipeProject pipes, String flags) {
        String output =
                pipes.project().attempt("ingest -Dwarehouse.threads=1" + flags).output();
        return List.of(
                UNSTEADY.matcher(output).replaceAll("").replaceAll(" +", " ").split("\n(?=\\[|Finished)", -1));
    }

    private static List<String> about(String name, List<String> messages) {
        return messages.stream()
                .filter(message -> message.contains(name) && !message.contains("Failed: "))
                .toList();
    }

    private static List<String> rows(PipeProject pipes, String name) {
        return pipes.project().relations("raw").stream()
                .filter(table -> table.startsWith(name))
                .flatMap(table -> pipes
                        .project()
                        .rows(pipes.project().columns("raw." + table).stream()
                                .map(column -> column.split(" ", -1)[0])
                                .filter(column -> !column.equals("_loaded_at"))
                                .map(column -> "coalesce('=' || cast(" + column + " as varchar), 'none')")
                                .collect(joining(", ", "select ", " from raw." + table)))
                        .stream())
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "jsonl"})
    void recordsThatStraddleBuffersKeepTheirLinesAndAChangedFileIsReplacedWhole(String format, @TempDir Path folder) {
        PipeProject pipes = PipeProject.onDuckDb(folder);
        pipes.table("id integer", "note varchar");
        pipes.pipe("files: {path: landing/*, on_change: replace}");
        boolean csv = format.equals("csv");
        IntFunction<String> content = rows -> IntStream.rangeClosed(1, rows)
                .mapToObj(id -> (csv ? "%s,\"é\"\"\r\n%s\"" : "{\"id\": %s, \"note\": \"é\\\"\\r\\n%s\"}\r\n")
                        .formatted(id, "x".repeat(id % 23)))
                .collect(joining("\r\n", csv ? "id,note\r\n" : "\n", ""));
        List<String> statements = new CopyOnWriteArrayList<>();
        pipes.project().beforeStatement(statements::add);
        for (int rows : List.of(70_000, 60_000)) {
            pipes.land("a." + format, content.apply(rows));
            pipes.ingest();
            pipes.assertLanded(
                    "count(*), bool_and(_position = 2 * id and note = 'é\"' || chr(13) || chr(10) || repeat('x', id % 23))",
                    rows + "|true");
        }
        assertThat(statements).noneMatch(statement -> statement.contains("is read with care"));

        pipes.land("a." + format, content.apply(50_000) + "\r\nbroken,\"");
        assertThat(pipes.refusal()).contains("landing/a." + format + ":10000");
        pipes.assertLanded("count(*)", "60000");
    }
}
