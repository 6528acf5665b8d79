package dev.sqlwarehouse.example;

import dev.sqlwarehouse.testing.TestEngine;

class DuckDbExampleTest extends ExampleContract {
    @Override
    TestEngine engine() {
        return TestEngine.DUCKDB;
    }
}
