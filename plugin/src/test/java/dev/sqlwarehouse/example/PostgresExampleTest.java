package dev.sqlwarehouse.example;

import dev.sqlwarehouse.testing.TestEngine;
import org.junit.jupiter.api.Tag;

@Tag("postgres")
class PostgresExampleTest extends ExampleContract {
    @Override
    TestEngine engine() {
        return TestEngine.POSTGRES;
    }
}
