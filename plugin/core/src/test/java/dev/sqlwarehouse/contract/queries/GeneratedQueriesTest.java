package dev.sqlwarehouse.contract.queries;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds dynamic tables of generated queries to those queries, through several changes. {@code -Dtest.queries} sets how many
 * each engine tries, and {@code -Dtest.firstSeed} which.
 */
class GeneratedQueriesTest {
    private static final int QUERIES = Integer.getInteger("test.queries", 40);
    private static final int PER_PROJECT = Math.min(50, Math.max(1, QUERIES / 4));
    private static final int CHANGES = 3;
    private static final int LEAST_PERCENT_INCREMENTAL = 60;
    private static final LongAdder FOLLOWED = new LongAdder();
    private static final LongAdder REBUILT = new LongAdder();

    @TempDir
    private Path folder;

    static LongStream seeds() {
        return LongStream.range(0, QUERIES / PER_PROJECT).map(index -> Long.getLong("test.firstSeed", 0) + index);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void onDuckDb(long seed) throws IOException {
        check(seed, TestEngine.DUCKDB, PER_PROJECT);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    @Tag("postgres")
    void onPostgres(long seed) throws IOException {
        check(seed, TestEngine.POSTGRES, PER_PROJECT);
    }

    @Test
    @Tag("trino")
    void aSliceOnTrino() throws IOException {
        check(0, TestEngine.TRINO, 2);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    @Tag("trino")
    @Tag("variant")
    void onTrino(long seed) throws IOException {
        check(seed, TestEngine.TRINO, PER_PROJECT);
    }

    private void check(long seed, TestEngine engine, int count) throws IOException {
        var random = new SplittableRandom(seed);
        var grammar = new QueryGrammar(random, engine, ChangingWarehouse.TABLES);
        List<QueryGrammar.Query> queries = Stream.generate(() -> grammar.query(1 + random.nextInt(3)))
                .limit(count)
                .toList();
        List<String> said = new ArrayList<>();
        Map<QueryGrammar.Query, String> faults = play(seed, engine, queries, said);
        if (!faults.isEmpty()) {
            // The same changes are made again, under the queries within those that failed.
            faults.putAll(play(
                    seed,
                    engine,
                    faults.keySet().stream()
                            .flatMap(QueryGrammar.Query::all)
                            .distinct()
                            .toList(),
                    new ArrayList<>()));
        }
        assertThat(faults.entrySet().stream()
                        .sorted(Comparator.comparingInt(
                                fault -> fault.getKey().sql().length()))
                        .map(fault -> fault.getKey().sql() + "\n" + fault.getValue())
                        .findFirst())
                .isEmpty();
        long incremental =
                said.stream().filter(detail -> detail.startsWith("incremental")).count();
        long rebuilt = said.stream().filter(detail -> detail.startsWith("full")).count();
        // A source may cross the line between small and large with each change, which changes every design.
        long redesigned = said.stream()
                .filter(detail -> detail.endsWith("calls for another design"))
                .count();
        System.out.printf(
                "RESULT queries on %s, seed %d: %d incremental, %d rebuilt, %d of them for a new design%n",
                engine, seed, incremental, rebuilt, redesigned);
        FOLLOWED.add(incremental);
        REBUILT.add(rebuilt - redesigned);
    }

    /** About 65% of the default seeds' refreshes are incremental. A single seed is too small a sample to hold to that. */
    @AfterAll
    static void mostRefreshesWereIncremental() {
        assertThat(100 * FOLLOWED.sum())
                .isGreaterThanOrEqualTo(LEAST_PERCENT_INCREMENTAL * (FOLLOWED.sum() + REBUILT.sum()));
    }

    /** A refresh that has to fall back on the query as written is a fault too. */
    private Map<QueryGrammar.Query, String> play(
            long seed, TestEngine engine, List<QueryGrammar.Query> queries, List<String> said) throws IOException {
        var project = new TestProject(Files.createTempDirectory(folder, "project"), engine);
        Map<QueryGrammar.Query, String> faults = new HashMap<>();
        project.keepingOpen(() -> {
            var warehouse = new ChangingWarehouse(project, engine, seed);
            IntStream.range(0, queries.size())
                    .forEach(index ->
                            warehouse.add("q" + index, queries.get(index).sql()));
            for (int round = 0; round <= CHANGES; round++) {
                Map<String, String> details = warehouse.refresh();
                Map<String, String> wrong = warehouse.differences();
                assertThat(wrong).doesNotContainKeys("totals", "ranked");
                for (int index = 0; index < queries.size(); index++) {
                    String detail = requireNonNull(details.get("q" + index));
                    if (wrong.containsKey("q" + index) || detail.matches(".*(failed|lacked).*")) {
                        faults.putIfAbsent(
                                queries.get(index),
                                "after " + round + " changes (" + detail + ") " + wrong.getOrDefault("q" + index, ""));
                    }
                    if (round > 0) {
                        said.add(detail);
                    }
                }
                warehouse.change();
            }
        });
        return faults;
    }
}
