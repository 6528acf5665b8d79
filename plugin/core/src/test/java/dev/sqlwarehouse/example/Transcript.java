package dev.sqlwarehouse.example;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.sqlwarehouse.testing.TestProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Follows a page of the docs as a reader would: saves its files, runs its commands and compares what they print. */
final class Transcript {
    private static final Pattern STEP = Pattern.compile(
            "Save as `([^`]+)`:\\s+```\\w+\n(.*?)```|```console\n(.*?)```"
                    + "|In the application's database, run:\\s+```sql\n(.*?)```",
            Pattern.DOTALL);
    private static final Pattern PROMPT = Pattern.compile("^\\$ mvn (-q )?warehouse:", Pattern.MULTILINE);

    private Transcript() {}

    static void follow(String page, TestProject project) throws IOException {
        follow(page, project, statements -> fail(page + " needs an application's database"));
    }

    /** {@code application} runs the statements that the page has for an application's database. */
    static void follow(String page, TestProject project, Consumer<String> application) throws IOException {
        List<MatchResult> steps = STEP.matcher(Files.readString(Path.of("../../docs", page)))
                .results()
                .toList();
        assertThat(steps).as("the steps of " + page).isNotEmpty();
        for (MatchResult step : steps) {
            if (step.group(1) != null) {
                project.write("./" + step.group(1), step.group(2));
            } else if (step.group(4) != null) {
                application.accept(step.group(4));
            } else {
                PROMPT.splitAsStream(step.group(3)).skip(1).forEach(command -> run(command, project));
            }
        }
    }

    private static void run(String commandAndOutput, TestProject project) {
        List<String> lines = commandAndOutput.lines().toList();
        // Goals run without Maven here, so the example's profile is spelled out.
        String command =
                lines.get(0).replace("-Pgenerator", "-Dwarehouse.directory=src/generator -Dwarehouse.schema=generated");
        String output = project.succeeds(command);
        assertThat(output).as(command).doesNotContain("[WARN]");
        if (command.startsWith("show")) {
            assertThat(output.lines().filter(line -> !line.startsWith("[INFO]")))
                    .as(command)
                    .containsExactlyElementsOf(lines.subList(1, lines.size()));
        } else {
            assertThat(output.lines().map(Transcript::steadyPart))
                    .as(command)
                    .containsAll(
                            lines.stream().skip(1).map(Transcript::steadyPart).toList());
        }
    }

    /** A line of the log without its level, counter, duration and padding. */
    private static String steadyPart(String line) {
        return line.replaceAll("\\[[^]]*]|\\d+\\.\\d+s", "")
                .replaceAll(" +", " ")
                .strip();
    }
}
