package dev.sqlwarehouse.app.packaging;

import dev.sqlwarehouse.app.Host;
import dev.sqlwarehouse.app.settings.Settings;
import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.Secrets;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.libraries.Library;
import dev.sqlwarehouse.project.ModelPackage;
import dev.sqlwarehouse.report.OutputFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Writes the project, its settings and its libraries as a program beside the output folder, and as a zip of that. */
public record PackageGoal(Host host, Path outputDirectory, Secrets secrets, Log log) {
    private static final String NAME = "warehouse-app";
    private static final Pattern KAFKA = Pattern.compile("\\bkafka\\W?\\s*:");
    private static final Pattern DATABASE = Pattern.compile("\\bdatabase\\W?\\s*:");
    private static final Pattern BUCKET = Pattern.compile("s3://|\\bpath\\W?\\s*:\\s*\\W?\\$\\{");

    /** {@code pom} holds the project's own properties, without those of the command line. */
    public void execute(Settings settings, Map<String, String> pom) {
        if (host.resolver().isEmpty()) {
            throw new WarehouseException(
                    "only Maven can gather the libraries of a package", "run mvn warehouse:package");
        }
        Path sources = settings.directoryIn(host.baseDirectory());
        if (!Files.isDirectory(sources)) {
            throw new WarehouseException(
                    "there is no folder " + sources, "run Maven in the project's folder, or set warehouse.directory");
        }
        secrets.watch(host.environment());
        Path app = outputDirectory.resolveSibling(NAME);
        new OutputFolder(app, secrets).delete("");
        try {
            var files = new PackagedSources(sources, app.resolve("project"), log);
            files.copy();
            new PackagedSettings(pom, secrets, log).write(host.project(), app.resolve("warehouse.properties"));
            var program = new ProgramFolder(app);
            program.addLibraries(libraries(files, pom));
            program.addLaunchers();
            program.zip(app.resolveSibling(NAME + ".zip"));
        } catch (IOException | UncheckedIOException failure) {
            throw new WarehouseException("cannot write " + app + ": " + failure, "");
        }
        log.info("Wrote " + app + " and its zip; start it with "
                + app.resolve("bin").resolve("warehouse"));
    }

    /** The URL and the vars of production are not known yet, so the files are searched and not compiled. */
    private List<Path> libraries(PackagedSources files, Map<String, String> pom) throws IOException {
        var text = new StringBuilder(files.text());
        for (ModelPackage each : ModelPackage.unpackAll(
                Thread.currentThread().getContextClassLoader(), outputDirectory.resolve("packages"))) {
            text.append(PackagedSources.textOf(each.files().values()));
        }
        Set<Library> wanted = EnumSet.of(Library.TRINO, Library.SITE);
        if (KAFKA.matcher(text).find()) {
            wanted.add(Library.KAFKA);
        }
        if (DATABASE.matcher(text).find()) {
            wanted.add(Library.MARIADB);
        }
        if (BUCKET.matcher(text).find() || pom.values().stream().anyMatch(value -> value.startsWith("s3://"))) {
            wanted.add(Library.S3);
        }
        if (files.isDbtProject()) {
            wanted.addAll(List.of(Library.ARCHIVES, Library.UNIX_SOCKETS));
        }
        wanted.forEach(host::require);
        return host.require(Library.COMMAND_LINE);
    }
}
