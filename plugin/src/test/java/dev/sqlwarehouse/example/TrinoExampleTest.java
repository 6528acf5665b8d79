package dev.sqlwarehouse.example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestEngine;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Statements are slow on Trino, so the example is built there once. */
@Tag("trino")
class TrinoExampleTest {
    @Test
    void theSampleGivesTheSameTablesAsOnDuckDb(@TempDir Path folder, @TempDir Path referenceFolder) {
        var reference = new Example(referenceFolder, TestEngine.DUCKDB);
        var example = new Example(folder, TestEngine.TRINO);
        reference.build("-DasOf=2024-01-03");

        String log = example.build("-DasOf=2024-01-03");

        assertThat(log).doesNotContain("[WARN]", "cannot read it", "not known");
        example.assertSameTablesAs(reference);
        example.project()
                .sql("drop catalog "
                        + example.project().rows("select current_catalog").get(0));
    }
}
