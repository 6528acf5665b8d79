package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestEngine;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Saves files whenever {@code dev} waits, and reads what it answered to each. */
class DevTest extends ProjectTest {
    DevTest() {
        super(TestEngine.DUCKDB);
    }

    private List<String> answers(String flags, Runnable... saves) {
        Iterator<Runnable> next = List.of(saves).iterator();
        project().onMessage(message -> {
            if (message.startsWith("Waiting for a save")) {
                next.next().run();
            }
        });
        List<String> parts =
                List.of(succeeds("dev -Dcycles=" + saves.length + flags).split("Waiting for a save", -1));
        return parts.subList(1, parts.size());
    }

    private Runnable saving(String path, String text) {
        return () -> project().write(path, text);
    }

    @Test
    void eachSaveShowsItsErrorOrItsTestsAndRows() {
        model("a", TABLE, "select 1 as id");
        model("b", "", "select id from ${ref('a')}");
        project().write("models/a.yml", "models: [{name: a, columns: [{name: id, data_tests: [not_null]}]}]");
        List<String> answers = answers(
                "",
                saving("models/a.sql", "<@config materialized='table'/> select 41 as id"),
                saving("models/a.sql", "select\n${nothing} as id"),
                saving("models/a.sql", "select cast(null as int) as id"),
                saving("models/b.sql", "select id, more from ${ref('a')}"),
                saving("models/a.sql", "select 42 as id, 'cured' as more"),
                saving("models/a.sql", "select * from ${ref('b')}"),
                saving("models/a.sql", "<@config alias='moved'/> select 43 as id, 'x' as more"),
                () -> {
                    assertRows("select id from analytics.b", "43");
                    project()
                            .write(
                                    "models/a.yml",
                                    "models: [{name: a, columns: [{name: id, data_tests: [not_null, unique]}]}]");
                });
        assertThat(answers.get(0)).contains("not_null_a_id", "41").doesNotContain(" b ");
        assertThat(answers.get(1)).contains("[ERROR] models/a.sql:2", "nothing");
        assertThat(answers.get(2)).contains("Failed: not_null_a_id");
        assertThat(answers.get(3)).contains("models/b.sql:1", "more");
        assertThat(answers.get(4)).contains("a:\n", "b:\n", "cured").doesNotContain("[ERROR]");
        assertThat(answers.get(5)).contains("there is a cycle");
        assertThat(answers.get(7)).contains("unique_a_id").doesNotContain("[ERROR]");
    }

    @Test
    void macrosNewAndDeletedFilesAndAtomicSavesAreTakenIn() {
        project().write("macros/m.ftl", "<#function n><#return 1></#function>");
        model("a", "", "select ${n()} as id from ${ref('absent')}");
        List<String> answers = answers(
                "",
                saving("models/a.sql", "select ${n()} + 70 as id"),
                saving("macros/m.ftl", "<#function n><#return 2></#function>"),
                saving("models/deep/er/b.sql", "select id + 10 as id from ${ref('a')}"),
                () -> {
                    project().write("models/deep/er/b.sql___jb_tmp___", "select id + 20 as id from ${ref('a')}");
                    assertThat(project()
                                    .file("models/deep/er/b.sql___jb_tmp___")
                                    .toFile()
                                    .renameTo(project()
                                            .file("models/deep/er/b.sql")
                                            .toFile()))
                            .isTrue();
                },
                () -> project().delete("models/a.sql"),
                saving("models/a.sql", "<@config materialized='ephemeral'/> select 3 as id"),
                saving("models/a.sql", "<@config materialized='ephemeral'/> select 4 as id"));
        assertThat(answers)
                .zipSatisfy(
                        List.of("\n71\n", "\n72\n", "\n82\n", "\n92\n", "models/deep/er/b.sql:1", "\n23\n", "\n24\n"),
                        (answer, expected) -> assertThat(answer).contains(expected));
    }

    @Test
    void noSnapshotRunsNotEvenAsAMissingAncestor() {
        source("id int, v varchar", "(1, 'a')");
        snapshot(CHECK_ALL);
        List<String> answers = answers(
                "",
                () -> snapshot(CHECK_ALL + " hard_deletes='invalidate'"),
                saving("models/m.sql", "select * from ${ref('s')}"),
                saving("models/z.sql", "select 1 as id"));
        assertThat(answers.get(0)).contains("s is a snapshot");
        assertThat(answers.get(1)).contains("analytics.s does not exist yet");
        assertThat(answers.get(2)).doesNotContain("[ERROR]");
        assertThat(project().relations("analytics")).containsExactly("z");
    }

    @Test
    void aSandboxGetsTheSavesAndItsBaseDoesNot() {
        model("a", TABLE, "select 1 as id");
        model("b", TABLE, "select id from ${ref('a')}");
        succeeds("run");
        List<String> answers = answers(
                IN_SANDBOX,
                () -> model("b", TABLE, "select id + 70 as id from ${ref('a')}"),
                () -> model("b", TABLE, "select id + 80 as id from ${ref('a')}"),
                () -> model("a", TABLE, "select 2 as id"),
                () -> model("b", TABLE, "select id + 90 as id from ${ref('a')}"),
                () -> model("a", TABLE, "select 1 as id"),
                () -> model("b", TABLE, "select id from ${ref('a')}"));
        assertThat(project().relations("pr")).isEmpty();
        assertThat(answers.subList(0, 4))
                .zipSatisfy(
                        List.of("\n71\n", "\n81\n", "a:\n", "\n92\n"),
                        (answer, expected) -> assertThat(answer).contains(expected));
        assertRows("select id from analytics.a union all select id from analytics.b", "1", "1");
    }

    @Test
    void aDbtModelsConfigIsSettledAnewOnEachSave() {
        project().write("./dbt/dbt_project.yml", "name: shop\nprofile: shop");
        project().write("./dbt/models/a.sql", "{{ config(materialized='table') }} select 1 as id");
        project().write("./dbt/models/a.yml", """
                models: [{name: a, columns: [{name: id, data_tests: [unique]}]}]
                unit_tests: [{name: is_two, model: a, given: [], expect: {rows: [{id: 2}]}}]
                """);
        List<String> answers = answers(
                " -Dwarehouse.directory=dbt",
                saving("./dbt/models/a.sql", "select {{ 1 + 1 }} as id"),
                saving("./dbt/models/a.sql", "{{ config(materialized='table') }} select {{ 1 + }} as id"),
                saving("./dbt/models/a.sql", "{{ config(materialized='table') }} select 3 as id"),
                saving("./dbt/models/a.sql", "{{ config(materialized='table') }} select 2 as id"));
        assertThat(answers.get(0))
                .containsPattern("a +view")
                .contains("unique_a_id", "is_two")
                .doesNotContain("[ERROR]");
        assertThat(answers.get(1)).contains("[ERROR] models/a.sql:1");
        assertThat(answers.get(2)).contains("Failed: is_two");
        assertThat(answers.get(3)).containsPattern("a +table").doesNotContain("[ERROR]");
    }

    @Test
    void mendingOrRemovingATestBuildsTheModelThatItHeldBack() {
        model("a", TABLE, "select 1 as id");
        project().write("tests/small.sql", "select * from ${ref('a')} where id > 100");
        succeeds("build");
        answers(
                "",
                () -> model("a", TABLE, "select 200 as id"),
                saving("tests/small.sql", "select * from ${ref('a')} where id > 1000"),
                () -> {
                    assertRows("select id from analytics.a", "200");
                    model("a", TABLE, "select 2000 as id");
                },
                () -> project().delete("tests/small.sql"));
        assertRows("select id from analytics.a", "2000");
    }
}
