package dev.sqlwarehouse.contract;

import dev.sqlwarehouse.testing.TestEngine;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code -Dtest.seeds} sets how many series of changes are tried. */
class RefreshPropertyTest extends ProjectTest {
    RefreshPropertyTest() {
        super(TestEngine.DUCKDB);
    }

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("test.seeds", 1));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    @Tag("slow")
    void comparedTablesEqualARebuild(long seed) {
        project().keepingOpen(() -> simulate(seed, false));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    @Tag("slow")
    void tablesFollowedByCursorEqualARebuild(long seed) {
        project().keepingOpen(() -> simulate(seed, true));
    }

    private void simulate(long seed, boolean appendOnly) {
        var simulation = new RefreshSimulation(
                project(),
                Stream.concat(RefreshSimulation.CORE.stream(), RefreshSimulation.MORE.stream())
                        .toList(),
                seed,
                appendOnly);
        simulation.addRowsAndExpectTheStrategies();
        IntStream.range(0, 4).forEach(round -> simulation.changeAtRandom(!appendOnly));
    }
}
