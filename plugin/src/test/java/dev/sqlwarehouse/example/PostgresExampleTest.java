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
    void theDeclaredIndexAlsoServesTheRefresh() {
        example().build("-Dselect=+dwd_user_journey");

        assertThat(example().project().rows("select indexdef from pg_indexes where tablename = 'dwd_user_journey'"))
                .singleElement()
                .asString()
                .endsWith("(user_id)");
    }
}
