package dev.sqlwarehouse.maven;

import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.jar.JarEntry;
import org.codehaus.plexus.classworlds.realm.ClassRealm;
import org.jspecify.annotations.Nullable;

/**
 * Keeps DuckDB's native library unpacked in the local repository, and hands that to its driver in place of the jar's entry.
 * Inflating it takes longer than a small run does.
 */
final class UnpackedLibraries extends ClassLoader {
    private static final String PREFIX = "libduckdb_java";

    private final ClassRealm plugin;
    private final Path folder;

    private UnpackedLibraries(ClassRealm plugin, Path folder) {
        super(null);
        this.plugin = plugin;
        this.folder = folder;
    }

    static void install(ClassRealm plugin, Path repository) {
        plugin.importFrom(new UnpackedLibraries(plugin, repository.resolve(".cache/warehouse-maven-plugin")), PREFIX);
    }

    /** Without an answer, the driver finds the jar's entry as usual. */
    @Override
    protected @Nullable URL findResource(String name) {
        try {
            URL packed = plugin.findResource(name);
            return packed != null && packed.openConnection() instanceof JarURLConnection jar
                    ? unpack(jar).toUri().toURL()
                    : null;
        } catch (IOException unwritable) {
            return null;
        }
    }

    private Path unpack(JarURLConnection jar) throws IOException {
        JarEntry entry = jar.getJarEntry();
        Path kept = folder.resolve(Long.toHexString(entry.getCrc()) + "-" + entry.getName());
        if (!Files.exists(kept) || Files.size(kept) != entry.getSize()) {
            Path partial = Files.createTempFile(Files.createDirectories(folder), PREFIX, ".partial");
            try (InputStream content = jar.getInputStream()) {
                Files.copy(content, partial, StandardCopyOption.REPLACE_EXISTING);
                Files.move(partial, kept, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(partial);
            }
        }
        return kept;
    }
}
