package dev.sqlwarehouse.example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestEngine;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Statements are slow on Trino, so the example is built there once. */
@Tag("trino")
class TrinoExampleTest {
    @Test
    void theSampleGivesTheSameTablesAsOnDuckDb() {
        SampleBuild built = SampleBuild.on(TestEngine.TRINO);

        assertThat(built.log()).doesNotContain("[WARN]", "cannot read it", "not known");
        built.example().assertSameTablesAs(SampleBuild.on(TestEngine.DUCKDB).example());
    }
}
