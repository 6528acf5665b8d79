package dev.sqlwarehouse.api;

import dev.sqlwarehouse.app.Host;
import dev.sqlwarehouse.manifest.artifact.NodeEntries;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import javax.sql.DataSource;

/**
 * Represents a project together with the database that it builds in. It is immutable, holds no connection, and may run several jobs at once.
 *
 * <pre>{@code
 * Warehouse warehouse = Warehouse.builder("shop").sourcesOnClassPath("warehouse").dataSource(pool).build();
 * JobResult result = warehouse.job(Goal.BUILD).select("tag:reports").run();
 * }</pre>
 */
public final class Warehouse {
    /** This is the version of dbt Core whose projects it reads, and whose artifacts it writes. */
    public static final String DBT_VERSION = NodeEntries.DBT_VERSION;

    private final Host host;
    private final Map<String, String> properties;

    private Warehouse(Host host, Map<String, String> properties) {
        this.host = host;
        this.properties = properties;
    }

    /**
     * Starts to describe a project.
     *
     * @param name what the warehouse knows the project by, which under Maven is its {@code artifactId}. A dbt project has a name of its own.
     */
    public static Builder builder(String name) {
        return new Builder(name);
    }

    /** Prepares one run of a goal. */
    public Job job(Goal goal) {
        return new Job(goal, host, properties);
    }

    /** Gathers what all jobs of a project share. Nothing is read or checked before a job runs. */
    public static final class Builder {
        private final String name;
        private final Map<String, String> properties = new HashMap<>();
        private Path baseDirectory = Path.of("").toAbsolutePath();
        private Optional<Path> outputDirectory = Optional.empty();
        private Optional<String> classPathFolder = Optional.empty();
        private Optional<DataSource> dataSource = Optional.empty();
        private Map<String, Supplier<Login>> logins = Map.of();
        private Map<String, String> environment = System.getenv();
        private Optional<LibraryResolver> libraries = Optional.empty();

        private Builder(String name) {
            this.name = name;
        }

        /** Names the folder with {@code models}, or a dbt project. The default is {@code src/main/warehouse}. */
        public Builder sources(Path folder) {
            return set(Setting.DIRECTORY, folder.toString());
        }

        /** Names that folder as a resource of the context class loader, which may lie in a jar. */
        public Builder sourcesOnClassPath(String folder) {
            classPathFolder = Optional.of(folder);
            return this;
        }

        /** Names the folder where relative paths start, such as a pipe's or a DuckDB file's. The default is the current one. */
        public Builder baseDirectory(Path folder) {
            baseDirectory = folder.toAbsolutePath();
            return this;
        }

        /** Names a folder for the compiled SQL, the JSON artifacts and the site. Without one, a job leaves no file. */
        public Builder outputDirectory(Path folder) {
            outputDirectory = Optional.of(folder);
            return this;
        }

        /** Has each job open connections of its own. The user and the password may be empty. */
        public Builder url(String url, String user, String password) {
            return set(Setting.URL, url).set(Setting.USER, user).set(Setting.PASSWORD, password);
        }

        /**
         * Has each job borrow its connections, up to one more than {@link Setting#THREADS}. It gives each back with its settings
         * as they were. A job commits by itself, so the connections must not belong to a transaction of the application's.
         */
        public Builder dataSource(DataSource pool) {
            dataSource = Optional.of(pool);
            return this;
        }

        /** Gives a setting for every job, as a pom does. */
        public Builder set(Setting setting, String value) {
            properties.put(setting.property(), value);
            return this;
        }

        /** Gives {@code var(name)} its value for every job. */
        public Builder var(String name, String value) {
            properties.put(Setting.PREFIX + "var." + name, value);
            return this;
        }

        /** Gives settings and vars by their property names, such as {@code warehouse.schema}. Other names are ignored, unless they are near misses. */
        public Builder properties(Map<String, String> more) {
            properties.putAll(more);
            return this;
        }

        /** Gives the logins that a {@link Setting#SERVER_ID} may name. Each is asked for only when it is needed. */
        public Builder logins(Map<String, Supplier<Login>> byId) {
            logins = Map.copyOf(byId);
            return this;
        }

        /** Replaces the environment variables that the project sees, which are the process's own by default. */
        public Builder environment(Map<String, String> variables) {
            environment = Map.copyOf(variables);
            return this;
        }

        /** Lets jobs fetch the libraries that they lack, as a build tool can. */
        public Builder libraries(LibraryResolver resolver) {
            libraries = Optional.of(resolver);
            return this;
        }

        /** Returns the project. Later changes to this builder do not reach it. */
        public Warehouse build() {
            return new Warehouse(
                    new Host(
                            name,
                            baseDirectory,
                            outputDirectory.map(baseDirectory::resolve),
                            classPathFolder,
                            dataSource,
                            logins,
                            environment,
                            libraries),
                    Map.copyOf(properties));
        }
    }
}
