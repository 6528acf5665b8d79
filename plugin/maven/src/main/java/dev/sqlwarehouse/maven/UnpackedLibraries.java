package dev.sqlwarehouse.maven;

import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.jar.JarEntry;
import java.util.stream.Stream;
import org.codehaus.plexus.classworlds.realm.ClassRealm;
import org.jspecify.annotations.Nullable;

/**
 * Loads DuckDB's driver, and hands it a native library that is kept unpacked in the local repository, in place of the jar's entry.
 * Inflating it takes longer than a small run does.
 */
final class UnpackedLibraries extends URLClassLoader {
    private static final String PACKAGE = "org.duckdb";
    private static final String PREFIX = "libduckdb_java";

    private final Path folder;

    private UnpackedLibraries(URL driver, Path folder) {
        super(new URL[] {driver}, ClassLoader.getPlatformClassLoader());
        this.folder = folder;
    }

    static synchronized void install(ClassRealm plugin, Path repository) {
        if (!(plugin.getImportClassLoader(PACKAGE + ".DuckDBDriver") instanceof UnpackedLibraries)) {
            Stream.of(plugin.getURLs())
                    .filter(jar -> jar.getPath().contains("/duckdb_jdbc-"))
                    .findFirst()
                    .ifPresent(jar -> plugin.importFrom(
                            new UnpackedLibraries(jar, repository.resolve(".cache/warehouse-maven-plugin")), PACKAGE));
        }
    }

    @Override
    public @Nullable URL findResource(String name) {
        URL packed = super.findResource(name);
        try {
            return packed != null && name.startsWith(PREFIX) && packed.openConnection() instanceof JarURLConnection jar
                    ? unpack(jar).toUri().toURL()
                    : packed;
        } catch (IOException unwritable) {
            return packed;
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
