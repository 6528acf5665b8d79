package dev.sqlwarehouse.app.packaging;

import dev.sqlwarehouse.app.settings.Settings;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.ProjectDirectory;
import dev.sqlwarehouse.project.TextFile;
import dev.sqlwarehouse.sql.SqlScanner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Copies a project's files into its package, without what is hidden, built or secret. */
record PackagedSources(Path sources, Path into, Log log) {
    private static final Pattern OF_A_DBT_PROJECT = Pattern.compile(
            "(dbt_project|packages|dependencies|package-lock|selectors|vars|catalogs|profiles)\\.yml|\\.dbtignore|models|seeds|snapshots|macros|tests|analyses|functions|dbt_packages");
    private static final Pattern NEVER_OF_A_DBT_PROJECT = Pattern.compile("target|logs|node_modules");
    private static final Pattern DATABASE_OR_VARIABLES = Pattern.compile(".*\\.(duckdb|db|env)(\\.wal|\\.tmp)?");
    private static final Pattern WRITTEN_SECRET = Pattern.compile(
            "(?i)\\w*(pass|password|secret|token|key)\\W?\\s*:[ \\t]*(?:(?![\"']?\\{\\{|\\s|\"\"|'')|.*env_var\\([^,)]*,\\s*(?:default\\s*=\\s*)?[\"'][^\"'])|://[^\\s/]*:[^\\s/{]+@");

    private static final Pattern WRITTEN_LOGIN = Pattern.compile(
            "(?m)^[^#\\n]*(?:\\b(?:password|secret_access_key|session_token)[\"']?\\s*:[ \\t]*[\"']?|[?&;]password=)(?!\\$\\{|\\{\\{|env_var|var\\()[^\\s\"',}]");

    boolean isDbtProject() {
        return Files.isRegularFile(sources.resolve(Settings.DBT_PROJECT));
    }

    void copy() throws IOException {
        Files.createDirectories(into);
        copy(sources);
    }

    private void copy(Path folder) throws IOException {
        try (Stream<Path> listing = Files.list(folder)) {
            for (Path each : listing.toList()) {
                if (isLeftOut(each)) {
                    continue;
                }
                Path copy = into.resolve(sources.relativize(each));
                if (Files.isDirectory(each)) {
                    Files.createDirectory(copy);
                    copy(each);
                } else {
                    refuseWrittenLogin(each);
                    Files.copy(each, copy);
                }
            }
        }
    }

    /** A pipe or an export cannot do without its file, so that is refused and not left out. */
    private void refuseWrittenLogin(Path file) throws IOException {
        String text = isDbtProject() ? "" : textOf(List.of(file));
        Matcher login = WRITTEN_LOGIN.matcher(text);
        if (text.matches("(?s).*\\b(pipes|export)\\W?\\s*[:=].*") && login.find()) {
            throw new WarehouseException(
                    new Location(sources.relativize(file).toString(), SqlScanner.lineAt(text, login.start())),
                    "a password or a secret key is written here, and would be in the package",
                    "read it with env_var()");
        }
    }

    private boolean isLeftOut(Path path) throws IOException {
        String name = path.getFileName().toString();
        if (name.equals("profiles.yml")
                && WRITTEN_SECRET.matcher(textOf(List.of(path))).find()) {
            log.warn(
                    sources.relativize(path)
                            + " is left out, since it holds a secret; read that with env_var(), or give the program a --profiles-dir");
            return true;
        }
        return (ProjectDirectory.isHidden(path) && !name.equals(".dbtignore"))
                || DATABASE_OR_VARIABLES.matcher(name).matches()
                || Files.exists(path.resolve("pyvenv.cfg"))
                || into.toAbsolutePath()
                        .normalize()
                        .startsWith(path.toAbsolutePath().normalize())
                || (isDbtProject() && sources.equals(path.getParent()) && !belongsToDbtProject(path));
    }

    /** A dbt project shares its folder with anything, so only what dbt reads by default, or the project names, is taken. */
    private boolean belongsToDbtProject(Path entry) throws IOException {
        String name = entry.getFileName().toString();
        String descriptors = textOf(Stream.of(Settings.DBT_PROJECT, "packages.yml", "dependencies.yml")
                .map(sources::resolve)
                .filter(Files::exists)
                .toList());
        boolean wholeFolder = Pattern.compile("-paths:[\\s\\[-]*[\"']?\\./?[\"'\\],\\n]")
                .matcher(descriptors)
                .find();
        boolean named = Files.isDirectory(entry)
                && Pattern.compile("(?<![\\w-])" + Pattern.quote(name) + "(?![\\w-])")
                        .matcher(descriptors)
                        .find();
        return OF_A_DBT_PROJECT.matcher(name).matches()
                || ((named || wholeFolder)
                        && !NEVER_OF_A_DBT_PROJECT.matcher(name).matches());
    }

    /** Returns the text of the copied files in which a library may be called for. */
    String text() throws IOException {
        try (Stream<Path> all = Files.walk(into)) {
            return textOf(all.filter(Files::isRegularFile).toList());
        }
    }

    static String textOf(Collection<Path> files) throws IOException {
        var text = new StringBuilder();
        for (Path file : files) {
            if (file.getFileName().toString().matches(".*\\.(ya?ml|sql|ftl)")) {
                text.append(TextFile.read(file, file.toString()).text()).append('\n');
            }
        }
        return text.toString();
    }
}
