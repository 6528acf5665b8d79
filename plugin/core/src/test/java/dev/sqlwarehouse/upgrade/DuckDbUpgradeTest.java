package dev.sqlwarehouse.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestEngine;
import org.junit.jupiter.api.Test;

class DuckDbUpgradeTest extends UpgradeContract {
    DuckDbUpgradeTest() {
        super(TestEngine.DUCKDB);
    }

    @Test
    void nothingDiffersFromTheReleasesManifest() {
        assertThat(project.succeeds(
                        "ls -Dselect=state:modified -Dformat=csv -Dstate=\"" + RELEASE.toAbsolutePath() + "\""))
                .isEqualTo("name,kind,path\n");
    }
}
