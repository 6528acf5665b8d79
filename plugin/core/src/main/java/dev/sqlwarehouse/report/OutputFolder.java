package dev.sqlwarehouse.report;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.diagnostic.Secrets;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.Utf8Paths;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Writes the plugin's folder under target. Whatever is written there is first cleared of secrets. */
public record OutputFolder(Path directory, Secrets secrets) {
    public Path write(String path, String text) {
        Path file = Utf8Paths.resolve(directory, path);
        Path folder = requireNonNull(file.getParent());
        try {
            if (!Files.isDirectory(folder)) {
                Files.createDirectories(folder);
            }
            return Files.writeString(file, secrets.mask(text));
        } catch (IOException failure) {
            throw new WarehouseException("cannot write " + file + ": " + failure, "");
        }
    }

    /** The file appears whole, since another run may write it at the same time. */
    public void writeJson(String path, Consumer<Json> body) {
        Path file = Utf8Paths.resolve(directory, path);
        Path partial =
                write(path + "." + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".partial", "");
        try {
            try (Writer out = Files.newBufferedWriter(partial)) {
                Json.write(out, secrets, body);
            }
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException | UncheckedIOException failure) {
            throw new WarehouseException("cannot write " + file + ": " + failure, "");
        }
    }

    public void delete(String path) {
        if (Files.exists(directory.resolve(path))) {
            try (Stream<Path> files = Files.walk(directory.resolve(path))) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            } catch (IOException failure) {
                throw new WarehouseException("cannot clear " + directory.resolve(path) + ": " + failure, "");
            }
        }
    }
}
