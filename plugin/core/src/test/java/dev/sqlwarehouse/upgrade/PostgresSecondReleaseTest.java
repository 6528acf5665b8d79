package dev.sqlwarehouse.upgrade;

import dev.sqlwarehouse.testing.TestEngine;
import org.junit.jupiter.api.Tag;

@Tag("postgres")
class PostgresSecondReleaseTest extends SecondReleaseContract {
    PostgresSecondReleaseTest() {
        super(TestEngine.POSTGRES);
    }
}
