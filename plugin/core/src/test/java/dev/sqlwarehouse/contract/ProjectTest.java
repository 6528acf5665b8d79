package dev.sqlwarehouse.contract;

import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test an empty project on one engine, with the sources {@code raw.t} and {@code raw.u}. */
abstract class ProjectTest implements OnEngine {
    private final TestEngine engine;
    private TestProject project;

    ProjectTest(TestEngine engine) {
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
