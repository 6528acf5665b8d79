package dev.sqlwarehouse.compile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PackagesTest {
    private final ClassLoader usual = Thread.currentThread().getContextClassLoader();
    private final List<URL> jars = new ArrayList<>();
    private TestProject project;

    @BeforeEach
    void addKit(@TempDir Path folder) throws IOException {
        project = new TestProject(folder, TestEngine.DUCKDB);
        addJar(Map.of(
                "warehouse.yml", "name: kit\nvars: {rate: 2}\nmodels: {marts: {+materialized: table}}",
                "macros/m.ftl", "<#function bonus()><#return 1></#function>",
                "seeds/amounts.csv", "n\n10\n",
                "models/marts/m.yml", "models: [{name: scaled, columns: [{name: n, data_tests: [not_null]}]}]",
                "models/marts/scaled.sql", "select n * ${var('rate')} + ${bonus()} as n from ${ref('amounts')}"));
        project.write("models/own.sql", "select n, ${bonus()} as bonus from ${ref('scaled')}");
    }

    @AfterEach
    void restoreClassPath() {
        Thread.currentThread().setContextClassLoader(usual);
    }

    @Test
    void aPackageBuildsWithItsOwnDefaults() {
        project.succeeds("build");

        assertThat(project.rows("select * from analytics.own")).containsExactly("21|1");
        assertThat(project.succeeds("ls -Dselect=package:kit"))
                .containsPattern("scaled +table +@kit/models/marts/scaled.sql")
                .contains("amounts", "not_null")
                .doesNotContain("own");
    }

    @Test
    void theProjectsVarsMacrosAndFolderDefaultsWin() {
        project.write("warehouse.yml", "vars: {rate: 3}\nmodels: {kit: {+materialized: view}}");
        project.write("macros/m.ftl", "<#function bonus()><#return 5></#function>");
        project.succeeds("build");

        assertThat(project.rows("select * from analytics.own")).containsExactly("35|5");
        assertThat(project.succeeds("ls -Dselect=kit.marts -Dformat=csv")).contains("scaled,view");
    }

    @Test
    void mistakesNameThePackagesFile() throws IOException {
        addJar(Map.of(
                "warehouse.yml", "name: other\nvars: {rate: 4}",
                "macros/m.ftl", "<#function bonus()><#return 2></#function>",
                "models/broken.sql", "select 1\nfrom ${ref('absent')}"));

        assertThat(project.fails("compile"))
                .contains("@other/models/broken.sql:2", "set it in your project", "define it in your project");
    }

    @Test
    void aPackageNeedsANameOfItsOwn() throws IOException {
        addJar(Map.of("warehouse.yml", "name: kit"));
        assertThat(project.fails("compile")).contains("two packages are named 'kit'");

        jars.clear();
        addJar(Map.of("warehouse.yml", "vars: {}"));
        assertThat(project.fails("compile")).contains(".jar!/META-INF/warehouse/warehouse.yml", "'name' is missing");
    }

    private void addJar(Map<String, String> files) throws IOException {
        Path jar = Files.createTempFile(project.folder(), "package", ".jar");
        try (var out = new JarOutputStream(Files.newOutputStream(jar))) {
            for (Map.Entry<String, String> file : files.entrySet()) {
                out.putNextEntry(new JarEntry("META-INF/warehouse/" + file.getKey()));
                out.write(file.getValue().getBytes(UTF_8));
            }
        }
        jars.add(jar.toUri().toURL());
        Thread.currentThread().setContextClassLoader(new URLClassLoader(jars.toArray(URL[]::new), usual));
    }
}
