package dev.sqlwarehouse.change;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** After random edits, a sandbox read together with its base equals a full build. {@code -Dtest.edits} sets how many projects are tried. */
@Tag("slow")
class GeneratedEditsTest {
    private static final int PUSHES = 4;

    @Test
    void aSandboxWithItsBaseEqualsAFullBuild(@TempDir Path folder) {
        long first = Long.getLong("test.firstSeed", 0);
        long spared = LongStream.range(first, first + Long.getLong("test.edits", 6))
                .map(seed -> push(new TestProject(folder.resolve("p" + seed), TestEngine.DUCKDB), seed))
                .sum();
        System.out.println("RESULT edits: " + spared + " models below a changed one were not rebuilt");
        assertThat(spared)
                .as("models that a rebuild of all descendants would have taken too")
                .isPositive();
    }

    private static long push(TestProject project, long seed) {
        var edited = new EditedProject(seed);
        project.write("models/sources.yml", "sources: [{name: raw, tables: [{name: t}]}]");
        project.sql(
                "create schema raw; create table raw.t as select cast(i as int) as id, nullif(cast(i * 7 % 5 as int), 3) as a, cast(i * i % 7 as int) as b, cast(9 - i as int) as c from range(6) r(i)");
        write(project, edited);
        project.succeeds("run");
        long spared = 0;
        for (int push = 0; push < PUSHES; push++) {
            edited.edit();
            String sql = write(project, edited);
            long below = project.succeeds("ls -Dselect=state:modified+ -Dformat=csv")
                    .lines()
                    .filter(line -> line.matches("m\\d,(?!ephemeral).*"))
                    .count();
            project.succeeds("run -Dwarehouse.schema=pr -Dbase=analytics");
            String full = "full" + push;
            project.succeeds("run -Dwarehouse.schema=" + full);
            project.keepingOpen(() -> compare(project, edited, full, "seed " + seed + ":\n" + sql));
            spared += below - project.relations("pr").size();
        }
        return spared;
    }

    private static String write(TestProject project, EditedProject edited) {
        IntStream.range(0, EditedProject.MODELS)
                .forEach(model -> project.write("models/m" + model + ".sql", edited.template(model)));
        return IntStream.range(0, EditedProject.MODELS)
                .mapToObj(edited::template)
                .collect(joining("\n\n"));
    }

    private static void compare(TestProject project, EditedProject edited, String full, String story) {
        List<String> inSandbox = project.relations("pr");
        IntStream.range(0, EditedProject.MODELS)
                .filter(edited::isStored)
                .mapToObj(model -> "m" + model)
                .forEach(name -> {
                    String read = (inSandbox.contains(name) ? "pr." : "analytics.") + name;
                    assertThat(project.columns(read))
                            .as("%s, %s", read, story)
                            .isEqualTo(project.columns(full + "." + name));
                    assertThat(project.rows("select * from " + read))
                            .as("%s, %s", read, story)
                            .containsExactlyInAnyOrderElementsOf(project.rows("select * from " + full + "." + name));
                });
    }
}
