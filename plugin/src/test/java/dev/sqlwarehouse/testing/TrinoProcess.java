package dev.sqlwarehouse.testing;

import dev.sqlwarehouse.stored.Fingerprint;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Launches {@code src/test/trino} in a JVM of its own, since Trino needs a newer Java and hundreds of jars. */
final class TrinoProcess {
    private static final Path MODULE =
            Path.of(System.getProperty("basedir", "")).toAbsolutePath();
    private static final Path SOURCE = MODULE.resolve("src/test/trino");
    private static final Path WORK = MODULE.resolve("target/trino");

    static final Path LOG = WORK.resolve("server.log");

    private TrinoProcess() {}

    static Process start(int port) {
        Path java = java25();
        try {
            Files.createDirectories(WORK);
            // Too long for a command line on Windows.
            Path classPath = Files.writeString(
                    WORK.resolve("classpath.options"), "-cp \"" + classPath().replace("\\", "\\\\") + "\"");
            return new ProcessBuilder(
                            java.toString(), "@jvm.options", "@" + classPath, "TrinoMain.java", String.valueOf(port))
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

    private static String classPath() throws IOException {
        // Beside the jars, since reading their several thousand POMs takes a minute and need not be done for each
        // checkout.
        Path resolved = Optional.ofNullable(System.getProperty("localRepository"))
                .map(repository -> Path.of(repository, ".cache"))
                .orElse(WORK)
                .resolve("warehouse-trino-" + Fingerprint.of(Files.readString(SOURCE.resolve("pom.xml"))) + ".txt");
        Files.createDirectories(resolved.getParent());
        if (!isCurrent(resolved)) {
            System.err.println("Resolving Trino for the tests; the first time, this downloads over 300 MB");
            Files.deleteIfExists(resolved);
            resolveInto(resolved);
        }
        return Files.readString(resolved).strip();
    }

    private static boolean isCurrent(Path resolved) throws IOException {
        return Files.exists(resolved)
                && Stream.of(Files.readString(resolved).strip().split(File.pathSeparator, -1))
                        .allMatch(jar -> Files.exists(Path.of(jar)));
    }

    private static void resolveInto(Path resolved) {
        Stream<Path> homes = Stream.concat(
                Stream.ofNullable(System.getProperty("maven.home")).map(Path::of),
                Programs.fromEnvironment("MAVEN_HOME"));
        Path maven = Programs.find("mvn", Stream.concat(homes.map(home -> home.resolve("bin")), Programs.searchPath()))
                .orElseThrow(() -> new OnDemand.Unavailable("put mvn on the PATH, which is needed to download it"));
        List<String> command = new ArrayList<>(
                List.of(maven.toString(), "-B", "-q", "dependency:build-classpath", "-Dmdep.outputFile=" + resolved));
        // Surefire tells its tests which repository the build uses.
        Stream.ofNullable(System.getProperty("localRepository"))
                .forEach(repository -> command.add("-Dmaven.repo.local=" + repository));
        try {
            Programs.run(SOURCE, command);
        } catch (IllegalStateException failure) {
            throw new OnDemand.Unavailable("its jars could not be downloaded: " + failure.getMessage());
        }
    }
}
