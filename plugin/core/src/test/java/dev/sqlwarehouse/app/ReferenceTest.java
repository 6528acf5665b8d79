package dev.sqlwarehouse.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.api.Setting;
import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReferenceTest {
    @Test
    void helpAndTheDocsListEveryGoalAndSetting(@TempDir Path folder) throws IOException {
        List<String> names = Stream.concat(
                        Stream.of(Goal.values()).map(goal -> "warehouse:" + goal),
                        Stream.of(Setting.values()).map(Setting::flag))
                .toList();
        assertThat(new TestProject(folder, TestEngine.DUCKDB).succeeds("help")).contains(names);
        assertThat(page("goals.md"))
                .contains(names.stream().map(name -> "`" + name + "`").toList());
    }

    @Test
    void theDocsListEverySqlHelper(@TempDir Path folder) throws IOException {
        var project = new TestProject(folder, TestEngine.DUCKDB);
        project.write("models/m.sql", "select <#list sql?keys as name>sql.${name}( </#list>");
        project.succeeds("compile");
        assertThat(helpersIn(page("templates.md")))
                .isNotEmpty()
                .hasSameElementsAs(helpersIn(project.read("./target/warehouse/compiled/models/m.sql")));
    }

    private static List<String> helpersIn(String text) {
        return Pattern.compile("sql\\.(\\w+)\\(")
                .matcher(text)
                .results()
                .map(call -> call.group(1))
                .toList();
    }

    private static String page(String name) throws IOException {
        return Files.readString(Path.of("../../docs", name));
    }
}
