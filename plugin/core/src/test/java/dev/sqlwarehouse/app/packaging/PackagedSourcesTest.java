package dev.sqlwarehouse.app.packaging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PackagedSourcesTest {
    private @TempDir Path folder;

    private void pack(String login) throws IOException {
        Path sources = Files.createDirectories(folder.resolve("sources"));
        Files.writeString(sources.resolve("p.yml"), "pipes:\n  - name: p\n    database: {" + login + "}");
        new PackagedSources(sources, folder.resolve("app"), (level, message) -> {}).copy();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "password: hunter2",
                "\"password\": 'hunter2'",
                "url: 'jdbc:postgresql://host/db?password=hunter2'"
            })
    void aPipesWrittenPasswordIsRefused(String login) {
        assertThatThrownBy(() -> pack(login)).hasMessageContaining("p.yml:3").hasMessageNotContaining("hunter2");
        assertThat(folder.resolve("app/p.yml")).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "password: \"${env_var('P')}\"",
                "password: ''",
                "url: \"jdbc:postgresql://host/db?password=${env_var('P')}\""
            })
    void oneFromAVariableIsPackaged(String login) throws IOException {
        pack(login);

        assertThat(folder.resolve("app/p.yml")).exists();
    }
}
