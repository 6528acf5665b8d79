package dev.sqlwarehouse.contract;

import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.io.File;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.assertj.core.util.Files;

class SnapshotPropertyTest {
    @Property(tries = 12, seed = "20240101")
    void snapshotEqualsItsModel(@ForAll("days") List<Map<Integer, Integer>> days) {
        File folder = Files.newTemporaryFolder();
        try {
            var project = new TestProject(folder.toPath(), TestEngine.DUCKDB);
            project.write("models/sources.yml", "sources: [{name: raw, tables: [{name: t}]}]");
            project.sql("create schema raw");
            new SnapshotSimulation(project).run(days);
        } finally {
            Files.delete(folder);
        }
    }

    @Provide
    Arbitrary<List<Map<Integer, Integer>>> days() {
        return Arbitraries.maps(
                        Arbitraries.integers().between(0, 11),
                        Arbitraries.integers().between(0, 2))
                .ofMaxSize(12)
                .list()
                .ofMinSize(2)
                .ofMaxSize(7);
    }
}
