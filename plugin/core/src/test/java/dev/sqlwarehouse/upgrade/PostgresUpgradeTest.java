package dev.sqlwarehouse.upgrade;

import dev.sqlwarehouse.testing.TestEngine;
import org.junit.jupiter.api.Tag;

@Tag("postgres")
class PostgresUpgradeTest extends UpgradeContract {
    PostgresUpgradeTest() {
        super(TestEngine.POSTGRES);
    }
}
