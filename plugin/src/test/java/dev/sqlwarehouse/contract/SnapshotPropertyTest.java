package dev.sqlwarehouse.contract;

import dev.sqlwarehouse.testing.TestEngine;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code -Dtest.seeds} sets how many histories are tried. */
class SnapshotPropertyTest extends ProjectTest {
    SnapshotPropertyTest() {
        super(TestEngine.DUCKDB);
    }

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("test.seeds", 6));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void snapshotEqualsItsModel(long seed) {
        var random = new Random(seed);
        List<Map<Integer, Integer>> days =
                Stream.generate(() -> day(random)).limit(2 + random.nextInt(6)).toList();

        project().keepingOpen(() -> new SnapshotSimulation(project()).run(days));
    }

    private static Map<Integer, Integer> day(Random random) {
        Map<Integer, Integer> values = new HashMap<>();
        random.ints(random.nextInt(16), 0, 12).forEach(key -> values.put(key, random.nextInt(3)));
        return values;
    }
}
