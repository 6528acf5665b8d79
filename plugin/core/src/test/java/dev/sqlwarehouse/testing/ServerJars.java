package dev.sqlwarehouse.testing;

import dev.sqlwarehouse.stored.Fingerprint;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The class path of a server whose jars a pom under {@code src/test} names. */
final class ServerJars {
    static final Path MODULE = Path.of(System.getProperty("basedir", "")).toAbsolutePath();

    private ServerJars() {}

    static String of(String server, String... options) throws IOException {
        Path source = MODULE.resolve("src/test").resolve(server);
        // Beside the jars, since reading Trino's several thousand POMs takes a minute and need not be done for each
        // checkout.
        Path resolved = Optional.ofNullable(System.getProperty("localRepository"))
                .map(repository -> Path.of(repository, ".cache"))
                .orElse(MODULE.resolve("target"))
                .resolve("warehouse-" + server + "-"
                        + Fingerprint.of(Files.readString(source.resolve("pom.xml")) + String.join(" ", options))
                        + ".txt");
        Files.createDirectories(resolved.getParent());
        if (!isCurrent(resolved)) {
            System.err.println("Resolving " + server + " for the tests; the first time, this is a large download");
            Files.deleteIfExists(resolved);
            resolve(source, List.of(options), resolved);
        }
        return Files.readString(resolved).strip();
    }

    private static boolean isCurrent(Path resolved) throws IOException {
        return Files.exists(resolved)
                && Stream.of(Files.readString(resolved).strip().split(File.pathSeparator, -1))
                        .allMatch(jar -> Files.exists(Path.of(jar)));
    }

    private static void resolve(Path source, List<String> options, Path resolved) {
        Stream<Path> homes = Stream.concat(
                Stream.ofNullable(System.getProperty("maven.home")).map(Path::of),
                Programs.fromEnvironment("MAVEN_HOME"));
        Path maven = Programs.find("mvn", Stream.concat(homes.map(home -> home.resolve("bin")), Programs.searchPath()))
                .orElseThrow(() -> new OnDemand.Unavailable("put mvn on the PATH, which is needed to download it"));
        List<String> command = new ArrayList<>(
                List.of(maven.toString(), "-B", "-q", "dependency:build-classpath", "-Dmdep.outputFile=" + resolved));
        command.addAll(options);
        // Surefire tells its tests which repository the build uses.
        Stream.ofNullable(System.getProperty("localRepository"))
                .forEach(repository -> command.add("-Dmaven.repo.local=" + repository));
        try {
            Programs.run(source, command);
        } catch (IllegalStateException failure) {
            throw new OnDemand.Unavailable("its jars could not be downloaded: " + failure.getMessage());
        }
    }
}
