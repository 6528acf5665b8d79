package dev.sqlwarehouse.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A real {@code mvn} on a test project. It finds the plugin in the repository that {@code test.maven.repository} names, or the usual one. */
public final class MavenProcess {
    private MavenProcess() {}

    public static void writePom(TestProject project) {
        project.write("./.mvn/jvm.config", "-XX:TieredStopAtLevel=1 -XX:-DontCompileHugeMethods\n");
        project.write("./pom.xml", """
                <project>
                  <modelVersion>4.0.0</modelVersion>
                  <groupId>test</groupId><artifactId>shop</artifactId><version>1</version><packaging>pom</packaging>
                  <build><plugins><plugin>
                    <groupId>dev.sqlwarehouse</groupId><artifactId>warehouse-maven-plugin</artifactId><version>%s</version>
                  </plugin></plugins></build>
                </project>
                """.formatted(System.getProperty("test.plugin.version")));
    }

    public static List<String> command(TestProject project, String goal) {
        String plugin = Files.exists(project.file("./pom.xml"))
                ? "warehouse"
                : "dev.sqlwarehouse:warehouse-maven-plugin:" + System.getProperty("test.plugin.version");
        List<String> command = new ArrayList<>(
                List.of(System.getProperty("test.maven.home") + "/bin/mvn", "-B", "-nsu", plugin + ":" + goal));
        project.connectionProperties().forEach((name, value) -> command.add("-D" + name + "=" + value));
        Optional.ofNullable(System.getProperty("test.maven.repository"))
                .ifPresent(folder -> command.add("-Dmaven.repo.local=" + folder));
        return command;
    }

    /** Runs a command to its end, holds it to an exit status, and returns what it printed. */
    public static String run(TestProject project, List<String> command, Map<String, String> environment, int status)
            throws IOException, InterruptedException {
        var builder =
                new ProcessBuilder(command).directory(project.folder().toFile()).redirectErrorStream(true);
        builder.environment().putAll(environment);
        Process maven = builder.start();
        String output = new String(maven.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(maven.waitFor()).as(output).isEqualTo(status);
        return output;
    }

    /** Starts the goal with {@code -X}, and returns once it has printed a statement that starts as given. */
    public static Process startUntil(TestProject project, String goal, String statement)
            throws IOException, InterruptedException {
        List<String> command = command(project, goal);
        command.add("-X");
        return startUntil(project, command, Map.of(), "[DEBUG] " + statement);
    }

    /** Starts any command, and returns once it has printed the text. */
    public static Process startUntil(
            TestProject project, List<String> command, Map<String, String> environment, String text)
            throws IOException, InterruptedException {
        Path log = project.file("./output.log");
        var builder = new ProcessBuilder(command);
        builder.environment().putAll(environment);
        Process maven = builder.directory(project.folder().toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        while (!new String(Files.readAllBytes(log), StandardCharsets.UTF_8).contains(text)) {
            assertThat(maven.isAlive()).as("it still runs; see %s", log).isTrue();
            Thread.sleep(5);
        }
        return maven;
    }
}
