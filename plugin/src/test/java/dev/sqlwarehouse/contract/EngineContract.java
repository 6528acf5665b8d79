package dev.sqlwarehouse.contract;

import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** The behaviour that every engine must have. A subclass opts out of a test by overriding it to assert the refusal. */
abstract class EngineContract
        implements RebuildContract,
                IncrementalContract,
                TypeContract,
                SnapshotContract,
                SeedContract,
                DataTestContract,
                FunctionContract,
                DynamicContract,
                PipeContract,
                DeployContract,
                DocsContract,
                FaultContract {
    private final TestEngine engine;
    private TestProject project;

    EngineContract(TestEngine engine) {
        this.engine = engine;
    }

    @BeforeEach
    void startProject(@TempDir Path folder) {
        project = new TestProject(folder, engine);
        project.write("models/sources.yml", "sources: [{name: raw, tables: [{name: t}, {name: u}]}]");
        project.sql("create schema raw");
    }

    @Override
    public TestEngine engine() {
        return engine;
    }

    @Override
    public TestProject project() {
        return project;
    }
}
