package dev.sqlwarehouse.testing;

import static dev.sqlwarehouse.sql.SqlText.literal;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.engine.DatabaseException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/** A project whose pipe {@code p} fills {@code raw.t}. */
public record PipeProject(TestProject project) {
    public static PipeProject onDuckDb(Path folder) {
        return new PipeProject(new TestProject(folder, TestEngine.DUCKDB));
    }

    /** Each column as its name, a space and its type. */
    public void table(String... columns) {
        project.write(
                "models/sources.yml",
                Stream.of(columns)
                        .map(column -> column.split(" ", 2))
                        .map(parts -> "{name: " + parts[0] + ", data_type: '" + parts[1] + "'}")
                        .collect(joining(", ", "sources: [{name: raw, tables: [{name: t, columns: [", "]}]}]")));
    }

    /** The pipe's other keys, in YAML's flow style. */
    public void pipe(String keys) {
        project.write("pipes/p.yml", "pipes:\n  - {name: p, into: raw.t, " + keys + "}");
    }

    public Path file(String name) {
        return project.folder().resolve("landing").resolve(name);
    }

    public void land(String name, String text) {
        land(name, text.getBytes(StandardCharsets.UTF_8));
    }

    public void land(String name, byte[] bytes) {
        try {
            Files.createDirectories(file(name).getParent());
            Files.write(file(name), bytes);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Lands the rows of a DuckDB query. */
    public void landParquet(String name, String query) {
        land(name, "");
        try {
            Loopback.execute(
                    new Server("jdbc:duckdb:", "", ""),
                    "copy (" + query + ") to " + literal(file(name).toString()) + " (format parquet)");
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
    }

    public static byte[] gzip(String text) {
        var packed = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(packed)) {
            gzip.write(text.getBytes(StandardCharsets.UTF_8));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return packed.toByteArray();
    }

    public String ingest() {
        return project.succeeds("ingest");
    }

    public String purge() {
        return project.succeeds("ingest -Dwarehouse.allowPurge");
    }

    public String refusal() {
        return project.fails("ingest");
    }

    public void assertLanded(String columns, String... rows) {
        assertThat(project.rows("select " + columns + " from raw.t")).containsExactlyInAnyOrder(rows);
    }

    public void assertQuarantined(String columns, String... rows) {
        assertThat(project.rows("select " + columns + " from raw.t__quarantine"))
                .containsExactlyInAnyOrder(rows);
    }

    /** Runs the pipe, and asserts that it writes to neither its tables nor its ledger. */
    public String ingestWithoutWriting() {
        List<String> writes = Collections.synchronizedList(new ArrayList<>());
        project.beforeStatement(statement -> {
            if (statement.matches("(?is)(create|insert|merge|delete|copy) .*(\"raw\"|loads_|_position).*")) {
                writes.add(statement);
            }
        });
        String output = ingest();
        project.beforeStatement(statement -> {});
        assertThat(writes).isEmpty();
        return output;
    }

    /** Runs a goal that dies at the first statement that {@code point} picks. Returns whether there was one. */
    public boolean diesAt(String goal, Predicate<String> point) {
        var dead = new AtomicBoolean();
        project.beforeStatement(statement -> {
            // A lease that is left behind would have to run out.
            if (!statement.contains("run_lease") && (dead.get() || point.test(statement))) {
                dead.set(true);
                throw new DatabaseException(
                        new DatabaseException.Diagnosis(DatabaseException.Kind.CONNECTION_LOST, "injected", 0),
                        statement);
            }
        });
        TestProject.Result result = project.attempt(goal);
        project.beforeStatement(statement -> {});
        assertThat(result.succeeded() || dead.get()).as(result.output()).isTrue();
        return dead.get();
    }
}
