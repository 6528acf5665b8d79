package dev.sqlwarehouse.change;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** After random edits, a sandbox read together with its base equals a full build. {@code -Dtest.edits} sets how many edits are tried. */
@Tag("slow")
class GeneratedEditsTest {
    private static final int PUSHES = 16;

    @Test
    void aSandboxWithItsBaseEqualsAFullBuild(@TempDir Path folder) {
        long first = Long.getLong("test.firstSeed", 0);
        long spared = LongStream.range(first, first + Long.getLong("test.edits", PUSHES) / PUSHES)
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
        String[] base = IntStream.range(0, EditedProject.MODELS)
                .mapToObj(edited::template)
                .toArray(String[]::new);
        write(project, base);
        project.succeeds("run");
        long spared = 0;
        String[] templates = base;
        for (int push = 0; push < PUSHES; push++) {
            // Most edits start from the base, so that an earlier one cannot hide a reach that is missed.
            String[] before = push % 4 == 3 ? templates : base;
            String full = "full" + push;
            boolean anew = push % 4 == 0;
            templates = project.withSession(open -> editedSoThatItBuilds(project, edited, before, anew, full));
            project.succeeds("run -Dwarehouse.schema=pr -Dbase=analytics");
            String story =
                    "seed " + seed + ":\n" + String.join("\n", base) + "\nbecame\n" + String.join("\n", templates);
            List<String> stored = IntStream.range(0, templates.length)
                    .filter(model -> !project.read("models/m" + model + ".sql").contains("ephemeral"))
                    .mapToObj(model -> "m" + model)
                    .toList();
            Set<String> below = changedOrBelow(base, templates);
            spared += project.withSession(open -> {
                compare(project, stored, full, story);
                project.sql("drop schema %1$s cascade; drop schema %1$s__state cascade".formatted(full));
                return stored.stream().filter(below::contains).count()
                        - project.relations("pr").size();
            });
        }
        return spared;
    }

    /** Tries edits until the whole project builds with one, in the schema {@code full}. */
    private static String[] editedSoThatItBuilds(
            TestProject project, EditedProject edited, String[] before, boolean anew, String full) {
        while (true) {
            String[] templates = before.clone();
            int model = edited.random.nextInt(EditedProject.MODELS * 3 / 4);
            templates[model] = anew ? edited.rewritten(model) : TokenEdits.edit(before[model], edited.random);
            write(project, templates);
            if (!Arrays.equals(templates, before)
                    && project.attempt("run -Dwarehouse.schema=" + full).succeeded()) {
                return templates;
            }
        }
    }

    private static Set<String> changedOrBelow(String[] base, String[] templates) {
        Set<String> names = new HashSet<>();
        for (int model = 0; model < base.length; model++) {
            String template = templates[model];
            if (!template.equals(base[model]) || names.stream().anyMatch(name -> template.contains("'" + name + "'"))) {
                names.add("m" + model);
            }
        }
        return names;
    }

    private static void write(TestProject project, String[] templates) {
        IntStream.range(0, templates.length)
                .forEach(model -> project.write("models/m" + model + ".sql", templates[model]));
    }

    private static void compare(TestProject project, List<String> stored, String full, String story) {
        List<String> inSandbox = project.relations("pr");
        stored.forEach(name -> {
            String read = (inSandbox.contains(name) ? "pr." : "analytics.") + name;
            assertThat(project.columns(read)).as("%s, %s", read, story).isEqualTo(project.columns(full + "." + name));
            assertThat(project.rows("select * from " + read))
                    .as("%s, %s", read, story)
                    .containsExactlyInAnyOrderElementsOf(project.rows("select * from " + full + "." + name));
        });
    }
}
