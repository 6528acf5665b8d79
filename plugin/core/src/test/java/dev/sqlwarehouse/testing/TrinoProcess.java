package dev.sqlwarehouse.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Launches {@code src/test/trino} in a JVM of its own, since Trino needs a newer Java and hundreds of jars. */
final class TrinoProcess {
    private static final Path SOURCE = ServerJars.MODULE.resolve("src/test/trino");
    private static final Path WORK = ServerJars.MODULE.resolve("target/trino");

    static final Path LOG = WORK.resolve("server.log");

    private TrinoProcess() {}

    static Process start(int port) {
        Path java = java25();
        try {
            Files.createDirectories(WORK);
            // Too long for a command line on Windows.
            Path classPath = Files.writeString(
                    WORK.resolve("classpath.options"),
                    "-cp \"" + ServerJars.of("trino").replace("\\", "\\\\") + "\"");
            return new ProcessBuilder(
                            java.toString(),
                            "@jvm.options",
                            TrinoServer.FULL_SIZE ? "@benchmarks.options" : "@tests.options",
                            "@" + classPath,
                            "TrinoMain.java",
                            String.valueOf(port),
                            TrinoServer.DEPLOYED ? "2" : "0")
                    .directory(SOURCE.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(LOG.toFile())
                    .start();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static Path java25() {
        Stream<Path> homes = Stream.of(
                        Programs.fromEnvironment("JAVA25_HOME"),
                        Stream.of(Path.of(System.getProperty("java.home"))),
                        Programs.installedIn("/usr/lib/jvm"))
                .flatMap(some -> some);
        return Programs.find("java", homes.filter(TrinoProcess::isJdk25).map(home -> home.resolve("bin")))
                .orElseThrow(() -> new OnDemand.Unavailable("install JDK 25 and set JAVA25_HOME to it"));
    }

    private static boolean isJdk25(Path home) {
        try {
            String release = Files.readString(home.resolve("release"));
            return release.contains("JAVA_VERSION=\"25")
                    && Programs.find("javac", Stream.of(home.resolve("bin"))).isPresent();
        } catch (IOException notAJdk) {
            return false;
        }
    }
}
