package dev.sqlwarehouse.project;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.FileSystemNotFoundException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/** Finds a folder among the resources of a class loader. */
public final class ClassPathFolder {
    private ClassPathFolder() {}

    /** Returns where it lies, or where it has been copied to if it lies in a jar. */
    public static Path onDisk(ClassLoader classPath, String folder, Supplier<Path> copy) {
        URL url = Optional.ofNullable(classPath.getResource(folder))
                .orElseThrow(() -> new WarehouseException(
                        "the class path has no folder " + folder,
                        "add the project's files to the application's resources"));
        try {
            if (!(url.openConnection() instanceof JarURLConnection entry)) {
                return Path.of(url.toURI());
            }
            // A cached jar is shared with the class loader, and must not be closed.
            entry.setUseCaches(false);
            try (JarFile jar = entry.getJarFile()) {
                return copy(jar, entry.getEntryName().replaceFirst("/?$", "/"), copy.get());
            }
        } catch (IOException | URISyntaxException | FileSystemNotFoundException unreadable) {
            throw new WarehouseException("cannot read " + url + ": " + unreadable, "");
        }
    }

    private static Path copy(JarFile jar, String prefix, Path into) throws IOException {
        for (JarEntry entry : Collections.list(jar.entries())) {
            if (entry.getName().startsWith(prefix)
                    && !entry.isDirectory()
                    && !entry.getName().contains("/../")) {
                Path file = Utf8Paths.resolve(into, entry.getName().substring(prefix.length()));
                Files.createDirectories(requireNonNull(file.getParent()));
                try (InputStream content = jar.getInputStream(entry)) {
                    Files.copy(content, file);
                }
            }
        }
        return into;
    }
}
