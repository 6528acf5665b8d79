package dev.sqlwarehouse.report.editor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EditorFilesTest {
    private static final List<String> FILES = List.of(
            ".warehouse-schema.json",
            ".vscode/settings.json",
            ".vscode/extensions.json",
            ".vscode/extensions/warehouse-templates/package.json",
            ".vscode/extensions/warehouse-templates/freemarker.tmLanguage.json",
            ".idea/jsonSchemas.xml",
            ".idea/templateLanguages.xml");

    private TestProject project;

    @BeforeEach
    void start(@TempDir Path folder) {
        project = new TestProject(folder, TestEngine.DUCKDB);
    }

    // The archetype takes its copies from the example.
    @Test
    void theExampleHasWhatTheGoalWrites() {
        project.succeeds("editor");
        assertThat(FILES)
                .allSatisfy(file -> assertThat(Path.of("../../example-project", file))
                        .as("delete it, and run mvn warehouse:editor in example-project")
                        .hasSameTextualContentAs(project.file("./" + file)));
    }

    @Test
    void anEditorsOwnSettingsAreKeptAndTheSchemaIsRenewed() {
        project.write("./.vscode/settings.json", "{} // mine");
        project.write("./.warehouse-schema.json", "of an older version");
        project.write("models/broken.yml", "models: [");
        assertThat(project.succeeds("editor")).contains(".vscode/settings.json exists", "\"yaml.schemas\"");
        assertThat(project.read("./.vscode/settings.json")).isEqualTo("{} // mine");
        assertThat(project.read("./.warehouse-schema.json")).isEqualTo(JsonSchema.text());

        project.write(
                "./.vscode/settings.json",
                "{\"yaml.schemas\": {\".warehouse-schema.json\": \"src/main/warehouse/**\"}}");
        assertThat(project.succeeds("editor")).doesNotContain("exists");
    }

    @Test
    void theSettingsNameTheProjectsOwnFolder() {
        project.write("./R&D/warehouse.yml", "");
        project.succeeds("editor -Dwarehouse.directory=R&D");
        assertThat(project.read("./.vscode/settings.json")).contains("\"R&D/**/*.yml\"");
        assertThat(project.read("./.idea/jsonSchemas.xml")).contains("\"R&amp;D/*.yml\"");

        assertThat(project.succeeds("editor")).contains(".vscode/settings.json exists", ".idea/jsonSchemas.xml exists");
        assertThat(project.fails("editor -Dwarehouse.directory=absent")).contains("there is no folder");
    }

    @Test
    void aDbtProjectIsRefused() {
        project.write("dbt_project.yml", "name: shop\nprofile: shop");
        assertThat(project.fails("editor")).contains("this is a dbt project");
        assertThat(project.file("./.vscode")).doesNotExist();
    }
}
