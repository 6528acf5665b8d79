package dev.sqlwarehouse.example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestEngine;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("postgres")
class PostgresExampleTest extends ExampleContract {
    @Override
    TestEngine engine() {
        return TestEngine.POSTGRES;
    }

    @Test
    void theSampleGivesTheSameTablesAsOnDuckDb(@TempDir Path referenceFolder) {
        var reference = new Example(referenceFolder, TestEngine.DUCKDB);
        reference.build("-DasOf=2024-01-03");

        example().build("-DasOf=2024-01-03");

        example().assertSameTablesAs(reference);
    }

    @Test
    void theDeclaredIndexAlsoServesTheRefresh() {
        example().build("-Dselect=+dwd_user_journey");

        assertThat(example().project().rows("select indexdef from pg_indexes where tablename = 'dwd_user_journey'"))
                .singleElement()
                .asString()
                .endsWith("(user_id)");
    }
}
