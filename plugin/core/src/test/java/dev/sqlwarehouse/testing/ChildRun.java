package dev.sqlwarehouse.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;

/** Runs a goal of a project in a JVM of its own. */
public final class ChildRun {
    private static final int KILLED = 137;

    private ChildRun() {}

    public static void succeeds(TestProject project, String line, String jvmOption) throws IOException {
        run(project, line, jvmOption, Map.of(), 0);
    }

    public static String inLocale(String locale, TestProject project, String line, int expectedExit)
            throws IOException {
        run(project, line, "-Duser.language=en", Map.of("LC_ALL", locale), expectedExit);
        return project.read("./child.log");
    }

    public static String fails(TestProject project, String line, String jvmOption) throws IOException {
        run(project, line, jvmOption, Map.of(), 1);
        return project.read("./child.log");
    }

    /** Ends it as kill -9 would, with no finally block and no shutdown hook, at the first statement that matches. */
    public static void killedAt(String statement, TestProject project, String line) throws IOException {
        Path folder = project.folder();
        Files.writeString(folder.resolve("kill-at"), statement);
        run(project, line, "-DkillAt=" + folder.resolve("kill-at"), Map.of(), KILLED);
    }

    private static void run(
            TestProject project, String line, String jvmOption, Map<String, String> environment, int expectedExit)
            throws IOException {
        Path folder = project.folder();
        var command = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + folder,
                jvmOption,
                ChildRun.class.getName(),
                folder.toString(),
                line,
                project.server().url(),
                project.server().user(),
                project.server().password());
        command.environment().putAll(environment);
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
        var project = new TestProject(Path.of(arguments[0]), new Server(arguments[2], arguments[3], arguments[4]));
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
