package dev.sqlwarehouse.example;

import dev.sqlwarehouse.testing.TestEngine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** One build of the example's sample on each engine, which tests share. None of them may change a row of it. */
record SampleBuild(Example example, String log) {
    static final String FLAGS = "-DasOf=2024-01-03";

    private static final Map<TestEngine, SampleBuild> BUILDS = new ConcurrentHashMap<>();

    static SampleBuild on(TestEngine engine) {
        synchronized (engine) {
            if (!BUILDS.containsKey(engine)) {
                BUILDS.put(engine, build(engine));
            }
            return BUILDS.get(engine);
        }
    }

    private static SampleBuild build(TestEngine engine) {
        try {
            var example =
                    new Example(Files.createTempDirectory(Path.of("target").toAbsolutePath(), "sample"), engine);
            example.project().closeBetweenGoals();
            return new SampleBuild(example, example.build(FLAGS));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
