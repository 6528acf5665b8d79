package dev.sqlwarehouse.upgrade;

import dev.sqlwarehouse.testing.TestEngine;

class DuckDbSecondReleaseTest extends SecondReleaseContract {
    DuckDbSecondReleaseTest() {
        super(TestEngine.DUCKDB);
    }
}
