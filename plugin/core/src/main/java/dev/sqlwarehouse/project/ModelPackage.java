package dev.sqlwarehouse.project;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.value.Mapping;
import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Models and macros from a jar on the plugin's class path. Its files are known as {@code @NAME/models/x.sql}, and
 * {@code files} maps those paths to the unpacked copies.
 */
public record ModelPackage(String name, Map<String, Path> files) {
    private static final String ROOT = "META-INF/warehouse/";
    private static final String DESCRIPTOR = "warehouse.yml";
    private static final String MARK = "@";

    /** Returns the package that a file is part of, or empty for the project's own files. */
    public static Optional<String> owning(String path) {
        return path.startsWith(MARK) && path.contains("/")
                ? Optional.of(path.substring(1, path.indexOf('/')))
                : Optional.empty();
    }

    /** Returns the path as if the file were the project's: {@code @kit/models/x.sql} joins it as {@code models/kit/x.sql}. */
    static String joined(String path) {
        List<String> parts = new ArrayList<>(List.of(path.split("/", -1)));
        if (owning(path).isPresent() && parts.size() > 2) {
            parts.add(1, parts.remove(0).substring(MARK.length()));
        }
        return String.join("/", parts);
    }

    /** Finds the packages, in the order of their names, and copies each into a folder of its name. */
    public static List<ModelPackage> unpackAll(ClassLoader classPath, Path into) {
        Map<String, ModelPackage> byName = new TreeMap<>();
        try {
            for (URL descriptor : Collections.list(classPath.getResources(ROOT + DESCRIPTOR))) {
                ModelPackage found = unpack(descriptor, into);
                if (byName.put(found.name(), found) != null) {
                    throw new WarehouseException(
                            "two packages are named '" + found.name() + "'; one is " + descriptor,
                            "keep one among the plugin's <dependencies>");
                }
            }
        } catch (IOException | URISyntaxException unreadable) {
            throw new WarehouseException("cannot unpack a package into " + into + ": " + unreadable, "");
        }
        return List.copyOf(byName.values());
    }

    private static ModelPackage unpack(URL descriptor, Path into) throws IOException, URISyntaxException {
        if (descriptor.openConnection() instanceof JarURLConnection entry) {
            Path jar = Path.of(entry.getJarFileURL().toURI());
            try (FileSystem contents = FileSystems.newFileSystem(jar)) {
                return copy(contents.getPath(ROOT), jar.getFileName() + "!/" + ROOT + DESCRIPTOR, into);
            }
        }
        Path file = Path.of(descriptor.toURI());
        return copy(requireNonNull(file.getParent()), file.toString(), into);
    }

    private static ModelPackage copy(Path root, String descriptorPath, Path into) throws IOException {
        String name = nameIn(TextFile.read(root.resolve(DESCRIPTOR), descriptorPath));
        Map<String, Path> files = new TreeMap<>();
        try (Stream<Path> all = Files.walk(root)) {
            for (Path file : all.filter(Files::isRegularFile).toList()) {
                String path = root.relativize(file).toString().replace('\\', '/');
                if (path.startsWith(".") || path.contains("/.")) {
                    continue;
                }
                Path copy = Utf8Paths.resolve(into.resolve(name), path);
                // An unchanged copy is left alone, since another run may be reading it.
                if (!Files.exists(copy) || Files.mismatch(file, copy) >= 0) {
                    Files.createDirectories(requireNonNull(copy.getParent()));
                    Files.copy(file, copy, StandardCopyOption.REPLACE_EXISTING);
                }
                files.put(MARK + name + "/" + path, copy);
            }
        }
        return new ModelPackage(name, files);
    }

    private static String nameIn(TextFile descriptor) {
        Mapping document =
                YamlReader.documents(descriptor).stream().findFirst().orElse(Mapping.empty(descriptor.location()));
        String name = document.requiredText("name");
        if (!name.matches("\\w+")) {
            throw document.invalid("name", "use letters, digits and _");
        }
        return name;
    }
}
