package dev.sqlwarehouse.contract;

import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.testing.TestEngine;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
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
    @Tag("slow")
    void snapshotEqualsItsModel(long seed) {
        var random = new Random(seed);
        List<Map<Integer, Integer>> days =
                Stream.generate(() -> day(random)).limit(2 + random.nextInt(6)).toList();

        Set<Integer> renamed = random.ints(2, 1, 10).boxed().collect(toSet());
        Map<Integer, Integer> rewinds = new HashMap<>();
        random.ints(2, 1, 8).forEach(day -> rewinds.put(day, random.nextInt(day + 1) - 1));
        project().keepingOpen(() -> new SnapshotSimulation(project()).run(days, renamed, rewinds));
    }

    private static Map<Integer, Integer> day(Random random) {
        Map<Integer, Integer> values = new HashMap<>();
        random.ints(random.nextInt(16), 0, 12).forEach(key -> values.put(key, random.nextInt(3)));
        return values;
    }
}
