package dev.sqlwarehouse.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.PipeProject;
import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Cells that an engine's own loader could take for something else. */
class LookAlikeCellsTest {
    @Test
    void aLargeSeedsCellsMayLookLikeRows(@TempDir Path folder) {
        var project = new TestProject(folder, TestEngine.DUCKDB);
        project.write("seeds/s.csv", "id,v\n" + ("7,\"" + "1,2\n".repeat(500) + "x\"\n").repeat(5000));
        project.succeeds("seed");
        assertThat(project.rows("select count(*), min(length(v)) from analytics.s"))
                .containsExactly("5000|2001");
    }

    @Test
    void aNullValueMayHoldAQuote(@TempDir Path folder) {
        var pipes = PipeProject.onDuckDb(folder);
        pipes.table("id integer", "v varchar");
        pipes.pipe("files: {path: landing/*, null_values: ['a\"b']}");
        pipes.land("a.csv", "id,v\n1,\"a\"\"b\"\n2,c\n");
        pipes.project().succeeds("ingest -Dwarehouse.largeFile=1");
        pipes.assertLanded("count(*), count(v)", "2|1");
    }
}
