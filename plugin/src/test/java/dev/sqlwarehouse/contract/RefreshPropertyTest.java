package dev.sqlwarehouse.contract;

import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.io.File;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.assertj.core.util.Files;

class RefreshPropertyTest {
    @Property(tries = 2, seed = "20240102", shrinking = ShrinkingMode.OFF)
    void comparedTablesEqualARebuild(@ForAll long seed) {
        simulate(seed, false);
    }

    @Property(tries = 1, seed = "20240103", shrinking = ShrinkingMode.OFF)
    void tablesFollowedByCursorEqualARebuild(@ForAll long seed) {
        simulate(seed, true);
    }

    private static void simulate(long seed, boolean appendOnly) {
        File folder = Files.newTemporaryFolder();
        try {
            var project = new TestProject(folder.toPath(), TestEngine.DUCKDB);
            project.sql("create schema raw");
            var simulation = new RefreshSimulation(
                    project,
                    Stream.concat(RefreshSimulation.CORE.stream(), RefreshSimulation.MORE.stream())
                            .toList(),
                    seed,
                    appendOnly);
            simulation.addRowsAndExpectTheKeys();
            IntStream.range(0, 4).forEach(round -> simulation.changeAtRandom(!appendOnly));
        } finally {
            Files.delete(folder);
        }
    }
}
