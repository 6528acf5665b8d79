package dev.sqlwarehouse.app;

import dev.sqlwarehouse.api.GoalException;
import dev.sqlwarehouse.api.LibraryResolver;
import dev.sqlwarehouse.api.Login;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.libraries.Libraries;
import dev.sqlwarehouse.libraries.Library;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Supplier;
import javax.sql.DataSource;

/**
 * Holds what the program around a project gives it.
 *
 * @param project its name, which is empty where there is no pom
 * @param classPathFolder where its files lie, unless a setting says that
 */
public record Host(
        String project,
        Path baseDirectory,
        Optional<Path> outputDirectory,
        Optional<String> classPathFolder,
        Optional<DataSource> dataSource,
        Map<String, Supplier<Login>> logins,
        Map<String, String> environment,
        Optional<LibraryResolver> resolver)
        implements Libraries {

    Login login(String id) {
        Supplier<Login> login = Optional.ofNullable(logins.get(id))
                .orElseThrow(
                        () -> new WarehouseException(
                                "there is no server with the id '" + id + "'",
                                Spelling.suggest(
                                        id,
                                        logins.keySet(),
                                        "under Maven, add a <server> with this <id> to settings.xml; elsewhere, give a user and a password")));
        try {
            return login.get();
        } catch (GoalException failure) {
            throw new WarehouseException(failure.getMessage(), "");
        }
    }

    @Override
    public List<Path> require(Library library) {
        String names = String.join(" and ", library.coordinates());
        if (resolver.isEmpty() && !library.isOnClassPath()) {
            throw new WarehouseException(
                    "this run needs " + names,
                    "add that to the application's dependencies; or for a packaged program, package the project again");
        }
        try {
            return resolver.isEmpty() ? List.of() : resolver.get().require(library.coordinates());
        } catch (IOException failure) {
            throw new WarehouseException(
                    "cannot get " + names + ", which this run needs: " + failure.getMessage(),
                    "run it once with access to your plugin repositories, or add it to the plugin's <dependencies>");
        }
    }

    /** Returns how this host is told to list a selection, up to the selector. Without a pom, Maven knows the plugin only by its coordinates. */
    String selecting() {
        return resolver.isEmpty()
                ? "warehouse ls --select="
                : "mvn " + (project.isEmpty() ? "dev.sqlwarehouse:warehouse-maven-plugin:" + version() : "warehouse")
                        + ":ls -Dselect=";
    }

    private static String version() {
        var pom = new Properties();
        try (InputStream in =
                Host.class.getResourceAsStream("/META-INF/maven/dev.sqlwarehouse/warehouse-core/pom.properties")) {
            pom.load(Objects.requireNonNull(in, "the plugin's jar names its version"));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return pom.getProperty("version");
    }

    /** Leaves out the environment, which holds secrets. */
    @Override
    public String toString() {
        return project;
    }
}
