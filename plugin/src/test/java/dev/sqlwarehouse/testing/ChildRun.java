package dev.sqlwarehouse.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** Runs a goal of a DuckDB project in a JVM of its own. */
public final class ChildRun {
    private static final int KILLED = 137;

    private ChildRun() {}

    public static void succeeds(Path folder, String line, String jvmOption) throws IOException {
        run(folder, line, jvmOption, 0);
    }

    /** Ends it as kill -9 would, with no finally block and no shutdown hook, at the first statement that matches. */
    public static void killedAt(String statement, Path folder, String line) throws IOException {
        Files.writeString(folder.resolve("kill-at"), statement);
        run(folder, line, "-DkillAt=" + folder.resolve("kill-at"), KILLED);
    }

    private static void run(Path folder, String line, String jvmOption, int expectedExit) throws IOException {
        var command = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + folder,
                jvmOption,
                ChildRun.class.getName(),
                folder.toString(),
                line);
        command.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        command.environment()
                .keySet()
                .removeIf(name -> name.toLowerCase(Locale.ROOT).endsWith("_proxy"));
        Path log = folder.resolve("child.log");
        int exit = command.redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start()
                .onExit()
                .join()
                .exitValue();
        assertThat(exit).as(Files.readString(log)).isEqualTo(expectedExit);
    }

    public static void main(String[] arguments) throws IOException {
        var project = new TestProject(Path.of(arguments[0]), TestEngine.DUCKDB);
        if (System.getProperty("killAt") != null) {
            String fatal = Files.readString(Path.of(System.getProperty("killAt")));
            project.beforeStatement(statement -> {
                if (statement.matches(fatal)) {
                    Runtime.getRuntime().halt(KILLED);
                }
            });
        }
        project.succeeds(arguments[1]);
    }
}
