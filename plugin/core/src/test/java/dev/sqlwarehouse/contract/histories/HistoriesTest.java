package dev.sqlwarehouse.contract.histories;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Generated histories, in which features meet as nobody thought of. {@code -Dtest.histories} sets how many each engine plays. */
class HistoriesTest {
    @TempDir
    private Path folder;

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("test.histories", History.Kind.values().length))
                .map(index -> Long.getLong("test.firstSeed", 0) + index);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void onDuckDb(long seed) {
        check(History.random(seed), TestEngine.DUCKDB);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    @Tag("postgres")
    void onPostgres(long seed) {
        check(History.random(seed), TestEngine.POSTGRES);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    @Tag("trino")
    @Tag("variant")
    void onTrino(long seed) {
        check(History.random(seed), TestEngine.TRINO);
    }

    private void check(History history, TestEngine engine) {
        if (failureOf(history, engine).isEmpty()) {
            return;
        }
        History smallest = history;
        for (Optional<History> next = Optional.of(history); next.isPresent(); ) {
            smallest = next.get();
            next = smallest.smaller()
                    .filter(smaller -> failureOf(smaller, engine).isPresent())
                    .findFirst();
        }
        throw new AssertionError(smallest + "\n" + failureOf(smallest, engine).orElse("failed only once"));
    }

    private Optional<String> failureOf(History history, TestEngine engine) {
        try {
            new Replay(history, new TestProject(Files.createTempDirectory(folder, "project"), engine), engine).run();
            return Optional.empty();
        } catch (AssertionError | WarehouseException failure) {
            return Optional.of(failure.getMessage());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
