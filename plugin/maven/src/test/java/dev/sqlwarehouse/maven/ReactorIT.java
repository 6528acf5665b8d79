package dev.sqlwarehouse.maven;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.MavenProcess;
import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real {@code mvn} at the top of three modules: {@code second} depends on {@code first}, and {@code apart} on none. */
@Tag("maven")
class ReactorIT {
    private static final String TABLES =
            "select table_name from information_schema.tables where table_schema = 'analytics' order by 1";

    @Test
    void goalsRunModuleByModuleWithEachModulesSettings(@TempDir Path folder) throws Exception {
        var project = modules(folder, "select '${var(\"module\")}' as name");
        project.write("./second/src/main/warehouse/seeds/codes.csv", "code\n7\n");
        project.write(
                "./second/src/main/warehouse/models/second.sql", "select * from analytics.first, ${ref('codes')}");

        String output = maven(project, 0, "seed", "warehouse:run");

        assertThat(output.lines().filter(line -> line.matches(".*--- warehouse:(seed|run) @ (first|second)")))
                .map(line -> line.replaceAll(".*warehouse:", ""))
                .containsExactly("seed @ first", "run @ first", "seed @ second", "run @ second");
        assertThat(project.rows("select name || code from analytics.second")).containsExactly("first7");
    }

    @Test
    void aFailureStopsTheModulesThatMavenWouldStop(@TempDir Path folder) throws Exception {
        var project = modules(folder, "select absent");

        assertThat(maven(project, 1, "run")).contains("In module first:", "first.sql");
        assertThat(project.rows(TABLES)).isEmpty();

        maven(project, 1, "run", "-fae", "-T2");
        assertThat(project.rows(TABLES)).containsExactly("apart");

        maven(project, 0, "run", "-fn");
        assertThat(project.rows(TABLES)).containsExactly("apart", "second");
    }

    @Test
    void noLaterPhaseRunsInAModuleThatFailed(@TempDir Path folder) throws Exception {
        var project = modules(folder, "select 1 as n");
        project.write("./apart/src/main/warehouse/models/apart.sql", "select absent");

        String output = maven(project, 1, "run", "validate", "-fae", "-pl", "first,apart");

        assertThat(output).contains("The first module that failed is :apart").containsPattern("apart \\.+ FAILURE");
        assertThat(output).doesNotContain("Building apart");
    }

    private static TestProject modules(Path folder, String first) throws Exception {
        var project = new TestProject(folder, TestEngine.DUCKDB);
        Files.move(folder.resolve("src"), folder.resolve("unused"));
        MavenProcess.writePom(project);
        project.write("./pom.xml", project.read("./pom.xml").replace("<build>", """
                <modules><module>second</module><module>first</module><module>apart</module></modules><build>"""));
        module(project, "first", first, "");
        module(project, "second", "select 2 as n", """
                <dependency>
                  <groupId>test</groupId><artifactId>first</artifactId><version>1</version><type>pom</type>
                </dependency>""");
        module(project, "apart", "select 3 as n", "");
        return project;
    }

    private static void module(TestProject project, String name, String model, String dependency) {
        project.write("./" + name + "/src/main/warehouse/models/" + name + ".sql", model);
        project.write("./" + name + "/pom.xml", """
                <project>
                  <modelVersion>4.0.0</modelVersion>
                  <parent><groupId>test</groupId><artifactId>shop</artifactId><version>1</version></parent>
                  <artifactId>%1$s</artifactId><packaging>pom</packaging>
                  <properties><warehouse.var.module>%1$s</warehouse.var.module></properties>
                  <dependencies>%2$s</dependencies>
                </project>
                """.formatted(name, dependency));
    }

    private static String maven(TestProject project, int status, String goal, String... more) throws Exception {
        List<String> command = MavenProcess.command(project, goal);
        command.addAll(List.of(more));
        return MavenProcess.run(project, command, Map.of(), status);
    }

    @Test
    void aFolderThatNoModuleHasIsRefusedAndRowsAreNotSpliced(@TempDir Path folder) throws Exception {
        var project = modules(folder, "select 1 as n");
        assertThat(maven(project, 1, "run", "-Dwarehouse.directory=wraehouse"))
                .contains("no module has the folder wraehouse");

        String rows = maven(
                project,
                0,
                "show",
                "-q",
                "-T3",
                "-Dformat=csv",
                "-Dsql=select '${var(\"module\")}' as module, i from range(20000) r(i)");
        assertThat(rows.lines().filter(line -> line.matches("(first|second|apart),\\d+")))
                .hasSize(60_000);
    }
}
