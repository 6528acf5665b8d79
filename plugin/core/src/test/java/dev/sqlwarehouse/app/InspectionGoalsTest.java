package dev.sqlwarehouse.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InspectionGoalsTest {
    private static final String MANY = "show -Dsql=\"select range as n from range(60)\"";

    private TestProject project;

    @BeforeEach
    void createProject(@TempDir Path folder) {
        project = new TestProject(folder, TestEngine.DUCKDB);
        project.write(
                "models/people.sql", "select * from (values (1, 'a,b', 1.50), (2, '', null)) as t(id, name, score)");
    }

    @Test
    void showsATableBeforeAnythingIsBuilt() {
        assertThat(project.succeeds("show -Dselect=people")).isEqualTo("""
    id  name  score
    --  ----  -----
     1  a,b    1.50
     2         NULL
    """);
        assertThat(project.file("./warehouse.duckdb")).doesNotExist();
    }

    @Test
    void showsCsvAndJsonOfATemplate() {
        project.succeeds("run");
        String query = "show -Dsql=\"select * from ${ref('people')} order by id\" ";
        assertThat(project.succeeds(query + "-Dformat=csv")).isEqualTo("id,name,score\n1,\"a,b\",1.50\n2,\"\",\n");
        assertThat(project.succeeds(query + "-Dformat=json")).isEqualToIgnoringWhitespace("""
    [{"id": 1, "name": "a,b", "score": 1.50}, {"id": 2, "name": "", "score": null}]""");
    }

    @Test
    void cutsOnlyAPreviewAndSaysSo() {
        assertThat(project.succeeds(MANY)).contains("49\n", "first 50 rows").doesNotContain("50\n");
        assertThat(project.succeeds(MANY + " -Dlimit=-1")).endsWith("59\n");
        project.succeeds(MANY + " -Doutput=out/rows.csv");
        assertThat(project.read("./out/rows.csv").lines()).hasSize(61).startsWith("n", "0");
    }

    @Test
    void aFailedQueryLeavesTheOutputFileAsItWas() {
        project.write("./rows.csv", "old");
        assertThat(project.fails("show -Dsql=\"select absent\" -Doutput=rows.csv"))
                .contains("absent");
        assertThat(project.read("./rows.csv")).isEqualTo("old");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            show => -Dselect=MODEL
            show -Dselect=people -Dformat=cvs => did you mean 'csv'?
            show -Dselect=people -Dlimit=ten => whole number
            show -Dselect=people -Dformat=csv -Doutput=src => is a folder
            show -Dsql="drop table t" => not a query
            run -DfullRefresh=maybe => true or false
            run -Dwarehouse.threads=0 => 1 or more
            ls -Dwarehouse.directory=absent => there is no folder
            debug -Dwarehouse.url=jdbc:mysql:x => jdbc:duckdb
            """)
    void refuses(String command, String advice) {
        assertThat(project.fails(command)).contains(advice);
    }

    @Test
    void debugTriesTheConnectionAndTheProject() {
        assertThat(project.succeeds("debug")).contains("Connection OK: duckdb", "Project OK: 1 model");
    }

    @Test
    void secretsReachNoLogErrorOrFile() throws IOException {
        project.setEnvironment("WAREHOUSE_SECRET_KEY", "it's-hunter2");
        project.write("models/keyed.sql", "select ${literal(env_var('WAREHOUSE_SECRET_KEY'))}");
        project.write(
                "models/wrong.sql",
                "<@config materialized=\"table\"/>select cast(${literal(env_var('WAREHOUSE_SECRET_KEY'))} as int) as n");
        assertThat(project.fails("run")).contains("*****").doesNotContain("hunter2");
        assertThat(project.succeeds("show -Dselect=keyed"))
                .contains("equals a password or secret")
                .doesNotContain("hunter2");
        assertThat(project.fails("debug -Dwarehouse.url=jdbc:other://me:hunter2@db/x?password=hunter2b"))
                .doesNotContain("hunter2");
        try (Stream<Path> files = Files.walk(project.file("./target"))) {
            assertThat(files.filter(Files::isRegularFile))
                    .isNotEmpty()
                    .allSatisfy(file -> assertThat(file).content().doesNotContain("hunter2"));
        }
    }
}
