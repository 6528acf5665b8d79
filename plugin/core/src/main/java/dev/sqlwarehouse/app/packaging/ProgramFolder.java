package dev.sqlwarehouse.app.packaging;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;

/** Lays out the libraries and launchers of a packaged program. */
record ProgramFolder(Path app) {
    private static final String MAIN = "dev.sqlwarehouse.cli.Main";
    private static final String LAUNCHER = "bin/warehouse";

    /** DuckDB's driver unpacks its library at every start, unless that lies beside its jar. Servers run this one. */
    private static final String LINUX_LIBRARY = "libduckdb_java.so_linux_amd64";

    /** Copies the jars, and writes one more that names them all, so that both launchers need to name only that. */
    void addLibraries(List<Path> jars) throws IOException {
        Path lib = Files.createDirectories(app.resolve("lib"));
        List<String> names = new ArrayList<>();
        for (Path jar : jars) {
            String name = jar.getFileName().toString();
            Path copy = lib.resolve(
                    names.contains(name) || Files.isDirectory(jar)
                            ? names.size() + "-" + name.replaceFirst("(\\.jar)?$", ".jar")
                            : name);
            if (Files.isDirectory(jar)) {
                zip(jar, "", copy);
            } else {
                Files.copy(jar, copy);
            }
            if (name.startsWith("duckdb_jdbc-")) {
                moveOut(copy, LINUX_LIBRARY);
            }
            names.add(copy.getFileName().toString());
        }
        var manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, MAIN);
        manifest.getMainAttributes()
                .put(
                        Attributes.Name.CLASS_PATH,
                        names.stream().map(name -> name.replace(" ", "%20")).collect(joining(" ")));
        try (OutputStream out = Files.newOutputStream(lib.resolve("warehouse.jar"))) {
            new JarOutputStream(out, manifest).finish();
        }
    }

    private static void moveOut(Path jar, String entry) throws IOException {
        try (FileSystem contents = FileSystems.newFileSystem(jar)) {
            if (Files.exists(contents.getPath(entry))) {
                Files.copy(contents.getPath(entry), jar.resolveSibling(entry));
                Files.delete(contents.getPath(entry));
            }
        }
    }

    void addLaunchers() throws IOException {
        Files.createDirectories(app.resolve("bin"));
        Files.writeString(app.resolve(LAUNCHER), resource("warehouse.sh"));
        Files.writeString(
                app.resolve(LAUNCHER + ".cmd"), resource("warehouse.cmd").replace("\n", "\r\n"));
        boolean unused = app.resolve(LAUNCHER).toFile().setExecutable(true, false);
    }

    private static String resource(String name) throws IOException {
        try (InputStream content = requireNonNull(ProgramFolder.class.getResourceAsStream(name))) {
            return new String(content.readAllBytes(), StandardCharsets.UTF_8).replace("\r\n", "\n");
        }
    }

    void zip(Path file) throws IOException {
        zip(app, app.getFileName() + "/", file);
    }

    /** Most of the bytes are jars, which would not get smaller. */
    private static void zip(Path folder, String prefix, Path file) throws IOException {
        Files.deleteIfExists(file);
        try (FileSystem zip = FileSystems.newFileSystem(
                        file, Map.of("create", true, "enablePosixFileAttributes", true, "noCompression", true));
                Stream<Path> all = Files.walk(folder)) {
            for (Path each : all.filter(Files::isRegularFile).toList()) {
                String name = folder.relativize(each).toString().replace('\\', '/');
                Path entry = zip.getPath("/" + prefix + name);
                Files.createDirectories(requireNonNull(entry.getParent()));
                Files.copy(each, entry);
                Files.setPosixFilePermissions(
                        entry, PosixFilePermissions.fromString(name.equals(LAUNCHER) ? "rwxr-xr-x" : "rw-r--r--"));
            }
        }
    }
}
