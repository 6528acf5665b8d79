package dev.sqlwarehouse.testing;

import static dev.sqlwarehouse.sql.SqlText.literal;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.api.GoalException;
import dev.sqlwarehouse.api.Level;
import dev.sqlwarehouse.api.Listener;
import dev.sqlwarehouse.api.Warehouse;
import dev.sqlwarehouse.engine.Cancellation;
import dev.sqlwarehouse.engine.ConnectionSettings;
import dev.sqlwarehouse.engine.Engine;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.TimeZones;
import dev.sqlwarehouse.sql.Token;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A user's project in a folder, with a database of its own. Goals run in this JVM, as the mojos run them. */
public final class TestProject {
    /** Everything that a goal printed, its failure included. */
    public record Result(boolean succeeded, String output) {}

    private static final Pattern WORD = Pattern.compile("(?:[^\\s\"]|\"[^\"]*\")+");

    private static final Pattern ONLY_WRITES = Pattern.compile(
            "(run|build|snapshot|seed|ingest|test|audit)\\b(?!.*(dryRun|base=|state:|result:|url=|directory=)).*");
    private final Path folder;
    private final OpenFiles.Holder file;
    private final Server server;
    private final Map<String, String> environment = new HashMap<>();
    private final Map<String, String> properties = new HashMap<>();
    private volatile Consumer<String> beforeStatement = sql -> {};
    private volatile Consumer<String> onMessage = message -> {};
    private boolean namesConnection = true;

    public TestProject(Path folder, TestEngine engine) {
        this(folder, engine.newDatabase(folder));
    }

    public TestProject(Path folder, Server server) {
        this.folder = folder;
        this.server = server;
        this.file = new OpenFiles.Holder(this::connect, server.url().startsWith("jdbc:duckdb:"));
        write("warehouse.yml", "");
    }

    public Path folder() {
        return folder;
    }

    public Server server() {
        return server;
    }

    /** A path that starts with ./ lies beside the pom; any other under the warehouse sources. */
    public Path file(String path) {
        return (path.startsWith("./") ? folder : folder.resolve("src/main/warehouse")).resolve(path);
    }

    public void write(String path, String text) {
        try {
            Files.createDirectories(file(path).getParent());
            Files.writeString(file(path), text);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    public String read(String path) {
        try {
            return Files.readString(file(path));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    public void delete(String path) {
        assertThat(file(path).toFile().delete()).as("deleting " + path).isTrue();
    }

    /** Copies a whole project, such as the example, without its build output and database. */
    public void copyFrom(Path project) {
        copy(project, folder);
    }

    /** Copies a project from the tests' resources to where the warehouse sources lie. */
    public void copySources(String resource) {
        copy(Path.of("../core/src/test/resources", resource), file(""));
    }

    private static void copy(Path project, Path folder) {
        try (Stream<Path> files = Files.walk(project)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Path relative = project.relativize(file);
                if (!relative.startsWith("target") && !relative.toString().contains(".duckdb")) {
                    Files.createDirectories(folder.resolve(relative).getParent());
                    Files.copy(file, folder.resolve(relative), StandardCopyOption.REPLACE_EXISTING);
                }
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** From now on goals are not told the URL, as where a dbt project's profile gives it. */
    public void forgetConnection() {
        namesConnection = false;
        closeBetweenGoals();
    }

    /** From now on nothing keeps the database open, as another process or a look at its file needs. */
    public void closeBetweenGoals() {
        file.end();
    }

    public void setEnvironment(String name, String value) {
        environment.put(name, value);
    }

    /** Sets a property for every later goal, as a pom does. */
    public void setProperty(String name, String value) {
        properties.put(name, value);
    }

    /** Hears each statement just before the plugin runs it, and may throw in its place. */
    public void beforeStatement(Consumer<String> listener) {
        beforeStatement = listener;
    }

    /** Does something once, just before the first statement that holds this text, while the goal waits. */
    public void interleave(String text, Runnable other) {
        var done = new AtomicBoolean();
        beforeStatement(statement -> {
            if (statement.contains(text) && !done.getAndSet(true)) {
                other.run();
            }
        });
    }

    /** Runs a line such as {@code run -Dselect="a b"}, asserts that it succeeds, and returns its output. */
    public String succeeds(String line) {
        Result result = attempt(line);
        assertThat(result.succeeded())
                .as("%s succeeds:%n%s", line, result.output())
                .isTrue();
        return result.output();
    }

    public String fails(String line) {
        Result result = attempt(line);
        assertThat(result.succeeded())
                .as("%s fails:%n%s", line, result.output())
                .isFalse();
        return result.output();
    }

    public Result attempt(String line) {
        List<String> words =
                WORD.matcher(line).results().map(word -> word.group()).toList();
        Map<String, String> commandLine = new HashMap<>();
        for (String flag : words.subList(1, words.size())) {
            String[] parts = flag.substring(2).replace("\"", "").split("=", 2);
            commandLine.put(parts[0], parts.length == 2 ? parts[1] : "true");
        }
        var output = new StringWriter();
        var listener = new Listener() {
            @Override
            public Level threshold() {
                return Level.DEBUG;
            }

            @Override
            public void message(Level level, String message) {
                if (level == Level.DEBUG) {
                    // The folder's random digits could match a number that a test waits for.
                    beforeStatement.accept(message.replaceFirst("; set file_search_path = .*", ""));
                } else {
                    output.append("[" + level + "] " + message + "\n");
                    onMessage.accept(message);
                }
            }
        };
        int readers = ONLY_WRITES.matcher(line).matches() ? 0 : 1;
        if (readers == 0) {
            file.hold();
        } else {
            file.changeReaders(readers);
        }
        try {
            warehouse()
                    .build()
                    .job(Goal.valueOf(words.get(0).toUpperCase(Locale.ROOT)))
                    .properties(commandLine)
                    .listener(listener)
                    .output(output)
                    .run();
            return new Result(true, output.toString());
        } catch (GoalException failure) {
            return new Result(false, output + failure.getMessage());
        } finally {
            if (readers > 0) {
                file.changeReaders(-readers);
            }
        }
    }

    public Warehouse.Builder warehouse() {
        return Warehouse.builder("shop")
                .baseDirectory(folder)
                .outputDirectory(Path.of("target", "warehouse"))
                .properties(connectionProperties())
                .properties(properties)
                .environment(environment);
    }

    public Map<String, String> connectionProperties() {
        return !namesConnection
                ? Map.of()
                : Map.of(
                        "warehouse.url",
                        server.url(),
                        "warehouse.user",
                        server.user(),
                        "warehouse.password",
                        server.password());
    }

    /** Runs statements, separated by semicolons, on a connection of the test's own. */
    public void sql(String statements) {
        withSession(session -> {
            int start = 0;
            for (Token token : SqlScanner.tokens(statements + ";")) {
                if (token.is(";")
                        && !(statements + ";").substring(start, token.start()).isBlank()) {
                    session.execute(statements.substring(start, token.start()));
                    start = token.end();
                }
            }
            return start;
        });
    }

    /** Each row as its cells joined by {@code |}, with NULL for a null. */
    public List<String> rows(String query) {
        return rowsAfter(List.of(), query);
    }

    /** As {@link #rows}, in a session that has run these statements. */
    public List<String> rowsAfter(List<String> statements, String query) {
        return withSession(session -> {
                    statements.forEach(session::execute);
                    return session.query(query);
                })
                .stream()
                .map(row -> IntStream.range(0, row.cells().size())
                        .mapToObj(row::text)
                        .collect(joining("|")))
                .toList();
    }

    /** Each column as its name and standard type. */
    public List<String> columns(String relation) {
        return withSession(session -> session.describe("select * from " + relation)).stream()
                .map(column -> column.name() + " " + column.type().standardName())
                .toList();
    }

    /** The names in a schema. */
    public List<String> relations(String schema) {
        return rows("select table_name from information_schema.tables where table_schema = " + literal(schema)
                + " order by 1");
    }

    /** Spares many goals in a row the cost of opening a DuckDB file. None of them may be one that only reads. */
    public void keepingOpen(Runnable work) {
        withSession(session -> {
            work.run();
            return session;
        });
    }

    public <T> T withSession(Function<Session, T> work) {
        file.hold();
        try (Session session = connect()) {
            return work.apply(session);
        }
    }

    private Session connect() {
        return Engine.of(server.url())
                .connect(new ConnectionSettings(
                        server.url(),
                        server.user(),
                        server.password(),
                        Optional.empty(),
                        Optional.empty(),
                        folder,
                        Duration.ofMinutes(10),
                        Duration.ZERO,
                        TimeZones.UTC,
                        false,
                        new Cancellation(),
                        (level, message) -> {}));
    }

    public void onMessage(Consumer<String> listener) {
        onMessage = listener;
    }
}
