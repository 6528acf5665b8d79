package dev.sqlwarehouse.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds and runs the machine's own programs. */
final class Programs {
    private static final List<String> SUFFIXES = File.separatorChar == '\\' ? List.of(".exe", ".cmd") : List.of("");

    private Programs() {}

    static Optional<Path> find(String name, Stream<Path> directories) {
        return directories
                .flatMap(directory -> SUFFIXES.stream().map(suffix -> directory.resolve(name + suffix)))
                .filter(Files::isExecutable)
                .findFirst();
    }

    static Stream<Path> searchPath() {
        return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                .filter(entry -> !entry.isEmpty())
                .map(Path::of);
    }

    static Stream<Path> fromEnvironment(String variable) {
        return Stream.ofNullable(System.getenv(variable)).map(Path::of);
    }

    /** The versions installed side by side in a directory, the last by name first; none if it is absent. */
    static Stream<Path> installedIn(String directory) {
        return Stream.ofNullable(new File(directory).listFiles())
                .flatMap(Stream::of)
                .map(File::toPath)
                .sorted(Comparator.reverseOrder());
    }

    /** Runs a command to its end, and fails with its output unless it succeeds. */
    static void run(Path directory, List<String> command) {
        try {
            // A file, since a server that the command leaves running would hold a pipe open.
            Path output = Files.createTempFile("warehouse-command", ".log");
            try {
                Process process = new ProcessBuilder(command)
                        .directory(directory.toFile())
                        .redirectErrorStream(true)
                        .redirectOutput(output.toFile())
                        .start();
                if (process.onExit().join().exitValue() != 0) {
                    throw new IllegalStateException(
                            String.join(" ", command) + " failed:\n" + new String(Files.readAllBytes(output), UTF_8));
                }
            } finally {
                output.toFile().delete();
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
