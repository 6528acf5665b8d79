package dev.sqlwarehouse.example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestEngine;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("postgres")
class PostgresExampleTest extends ExampleContract {
    @Override
    TestEngine engine() {
        return TestEngine.POSTGRES;
    }

    @Test
    void theSampleGivesTheSameTablesAsOnDuckDb() {
        SampleBuild.on(engine())
                .example()
                .assertSameTablesAs(SampleBuild.on(TestEngine.DUCKDB).example());
    }

    @Test
    void theDeclaredIndexAlsoServesTheRefresh() {
        assertThat(SampleBuild.on(engine())
                        .example()
                        .project()
                        .rows("select indexdef from pg_indexes where tablename = 'dwd_user_journey'"))
                .singleElement()
                .asString()
                .endsWith("(user_id)");
    }
}
