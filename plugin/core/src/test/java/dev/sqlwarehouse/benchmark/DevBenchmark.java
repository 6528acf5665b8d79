package dev.sqlwarehouse.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.MavenProcess;
import dev.sqlwarehouse.testing.TestEngine;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Times a real {@code mvn warehouse:dev} on 1,000 models, from a save until its answer is shown, and until it is ready for the next. */
@Execution(ExecutionMode.SAME_THREAD)
class DevBenchmark {
    private static final int SAVES = 9;
    private static final String WAITING = "Waiting for a save";

    @ParameterizedTest
    @CsvSource({
        "WAREHOUSE, DUCKDB, false",
        "WAREHOUSE, POSTGRES, false",
        "WAREHOUSE, DUCKDB, true",
        "JINJA, DUCKDB, false"
    })
    void saves(Twin.Tool tool, TestEngine engine, boolean sandbox) throws Exception {
        Twin twin = Twin.create(tool, engine, "dev-" + engine + "-" + sandbox);
        twin.writeModels(1000);
        twin.time("build", false);
        List<String> command = MavenProcess.command(twin.project(), "dev");
        command.addAll(sandbox ? List.of("-Dwarehouse.schema=mine", "-Dbase=analytics") : List.of());
        Process maven = new ProcessBuilder(command)
                .directory(twin.project().folder().toFile())
                .redirectErrorStream(true)
                .start();
        try (BufferedReader output = maven.inputReader(StandardCharsets.UTF_8)) {
            readUntil(output, WAITING);
            String work = tool + " " + engine + (sandbox ? " sandbox" : "");
            String prefix = tool == Twin.Tool.WAREHOUSE ? "" : "./";
            String model = twin.project().read(prefix + "models/layer5/m500.sql");
            String yaml = twin.project().read(prefix + "models/layer5/m500.yml");
            time(
                    work + ", rows",
                    output,
                    "first rows",
                    save -> twin.write("models/layer5/m500.sql", model.replace("% 11", "% " + (12 + save))));
            time(
                    work + ", error",
                    output,
                    "m500.sql:",
                    save -> twin.write("models/layer5/m500.sql", model.replace("least'", "least'(" + save)));
            twin.write("models/layer5/m500.sql", model.replace("% 11", "% 7"));
            readUntil(output, WAITING);
            time(
                    work + ", YAML",
                    output,
                    " accepted_values_m500",
                    save -> twin.write(
                            "models/layer5/m500.yml",
                            yaml.replace(
                                    "unique,",
                                    "{accepted_values: {values: [" + save + "], config: {severity: warn}}},")));
        } finally {
            maven.destroy();
            maven.waitFor();
        }
    }

    private static void time(String work, BufferedReader output, String expected, IntConsumer saving)
            throws IOException {
        List<Long> shown = new ArrayList<>();
        List<Long> ready = new ArrayList<>();
        for (int save = 0; save < SAVES; save++) {
            long start = System.nanoTime();
            saving.accept(save);
            assertThat(readUntil(output, expected)).contains(expected);
            shown.add((System.nanoTime() - start) / 1_000_000);
            readUntil(output, WAITING);
            ready.add((System.nanoTime() - start) / 1_000_000);
        }
        System.out.println("RESULT dev " + work + ": shown after " + median(shown) + " ms of " + shown
                + ", ready after " + median(ready) + " ms");
    }

    private static long median(List<Long> millis) {
        return millis.stream().sorted().toList().get(SAVES / 2);
    }

    /** Returns the line with the text, or else the one that ends the answer. */
    private static String readUntil(BufferedReader output, String text) throws IOException {
        String line = output.readLine();
        while (!line.contains(text) && !line.contains(WAITING)) {
            line = output.readLine();
        }
        return line;
    }
}
