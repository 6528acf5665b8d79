package dev.sqlwarehouse.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.template.jinja.modules.PyJson;
import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Packages a project, and runs the program of that package in this JVM. */
class ProgramTest {
    @TempDir
    private Path folder;

    private TestProject project;
    private Path here;
    private final Map<String, String> pom = new HashMap<>();
    private final Map<String, String> environment = new HashMap<>();
    private final List<String> libraries = new ArrayList<>();
    private String out;
    private String err;

    @BeforeEach
    void writeProject() throws IOException {
        project = new TestProject(Files.createDirectory(folder.resolve("shop")), TestEngine.DUCKDB);
        project.forgetConnection();
        project.write(
                "models/a.sql",
                "<@config materialized='table'/> select '${target.schema} ${var('words', ['none'])?join('+')}' as said");
        project.write("models/b.sql", "select * from ${ref('a')}");
        here = Files.createDirectory(folder.resolve("host"));
    }

    private void pack() {
        project.warehouse()
                .properties(pom)
                .libraries(coordinates -> {
                    libraries.addAll(coordinates);
                    return List.of();
                })
                .build()
                .job(Goal.PACKAGE)
                .run();
    }

    private int run(String... words) {
        var standard = new StringWriter();
        var errors = new StringWriter();
        int status = new Program(
                        project.file("./target/warehouse-app"),
                        here,
                        environment,
                        new PrintWriter(standard),
                        new PrintWriter(errors))
                .run(words);
        out = standard.toString();
        err = errors.toString();
        return status;
    }

    private String shown(String... more) {
        assertThat(run(Stream.concat(Stream.of("show", "--format", "csv", "-s", "a"), Stream.of(more))
                        .toArray(String[]::new)))
                .as(err)
                .isZero();
        return out.lines().toList().get(1);
    }

    @Test
    void anOptionBeatsAVariableWhichBeatsThePom() {
        pom.put("warehouse.schema", "of_pom");
        pack();

        assertThat(shown()).isEqualTo("of_pom none");
        environment.put("WAREHOUSE_SCHEMA", "of_variable");
        assertThat(shown()).isEqualTo("of_variable none");
        assertThat(shown("--schema", "of_option", "--vars", "{words: [x, z]}")).isEqualTo("of_option x+z");
    }

    @Test
    void theExitStatusTellsAFailedNodeFromARunThatCouldNotStart() {
        project.write("models/bad.sql", "select nonsense");
        pack();

        assertThat(run("build", "--select", "a", "b")).isZero();
        assertThat(here.toFile().list()).containsExactlyInAnyOrder("warehouse.duckdb", "target");
        assertThat(run("run")).isEqualTo(1);
        assertThat(out).contains("models/bad.sql:1");
        assertThat(run("run", "--pasword=hunter2")).isEqualTo(2);
        assertThat(err).contains("--pasword is not an option", "--password?").doesNotContain("hunter2");
        assertThat(run("run", "a")).isEqualTo(2);
        assertThat(run("rewind")).isEqualTo(2);
        assertThat(err).contains("--to=2024");
        environment.put("WAREHOUSE_SHEMA", "dev");
        assertThat(run("run")).isEqualTo(2);
        assertThat(err).contains("WAREHOUSE_SCHEMA?");
    }

    @Test
    void aPackageHoldsNoSecretAndAsksForEachThatItLacks() throws IOException {
        pom.putAll(Map.of(
                "warehouse.url",
                "jdbc:duckdb:x.duckdb;password=hunter2",
                "warehouse.var.api_token",
                "hunter3",
                "warehouse.schema",
                "${env.STAGE}"));
        project.write(".env", "KEY=hunter4");
        pack();

        try (Stream<Path> files = Files.walk(project.file("./target/warehouse-app"))) {
            assertThat(files.filter(Files::isRegularFile))
                    .isNotEmpty()
                    .allSatisfy(file -> assertThat(file)
                            .content(StandardCharsets.ISO_8859_1)
                            .doesNotContain("hunter"));
        }
        environment.putAll(Map.of("STAGE", "live", "WAREHOUSE_VAR_API_TOKEN", "other"));
        assertThat(run("run")).isEqualTo(2);
        assertThat(err).contains("set the variable WAREHOUSE_URL");
        assertThat(shown("--url", "jdbc:duckdb:y.duckdb")).isEqualTo("live none");
    }

    @Test
    void aPackageHasTheClientsThatItsPipesNeed() {
        pack();
        assertThat(libraries)
                .contains("io.trino:trino-jdbc", "info.picocli:picocli")
                .noneMatch(name -> name.matches(".*(kafka|s3).*"));

        project.write(
                "pipes/p.yml",
                "pipes: [{name: p, into: raw.t, kafka: {topic: t}}, {name: q, into: raw.t, files: {path: 's3://b/*.csv'}}]");
        pack();
        assertThat(libraries).contains("org.apache.kafka:kafka-clients", "software.amazon.awssdk:s3");
    }

    @Test
    void theCurrentFolderGoesBeforeThePackageAndKeepsItsOwnName() throws IOException {
        pom.put("warehouse.schema", "of_package");
        pack();
        Files.writeString(
                Files.createDirectories(here.resolve("src/main/warehouse/models"))
                        .resolve("a.sql"),
                "select '${target.schema} here' as said");
        Files.writeString(here.resolve("pom.xml"), "<project><artifactId>shop</artifactId></project>");
        assertThat(shown()).isEqualTo("of_package here");

        Files.writeString(
                here.resolve("pom.xml"),
                "<project xmlns='http://maven.apache.org/POM/4.0.0'><artifactId>other</artifactId><properties><warehouse.schema>own</warehouse.schema></properties></project>");
        assertThat(shown()).isEqualTo("own here");
        assertThat(shown("--project-dir", project.file("").toString())).isEqualTo("of_package none");
    }

    @Test
    void takesDbtsSpellings() {
        pack();
        project.write("./depot/dbt_project.yml", "name: depot\nprofile: depot\n");
        project.write("./depot/models/m.sql", "select '{{ target.name }} {{ var('nested').n }}' as said");
        project.write(
                "./depot/macros/note.sql",
                "{% macro note(words) %}{{ log(words | join('+'), info=true) }}{% endmacro %}");
        project.write(
                "./profiles/profiles.yml",
                "depot: {target: dev, outputs: {dev: {type: duckdb, path: dev.duckdb}, prod: {type: duckdb, path: prod.duckdb}}}");
        environment.put("DBT_PROJECT_DIR", project.file("./depot").toString());
        String[] common = {
            "--profiles-dir",
            project.file("./profiles").toString(),
            "-t",
            "prod",
            "--vars",
            "nested: {n: 7}",
            "--no-partial-parse"
        };
        Function<List<String>, Integer> dbt =
                words -> run(Stream.concat(Stream.of(common), words.stream()).toArray(String[]::new));

        assertThat(dbt.apply(List.of("parse", "--target-path", "out"))).as(err).isZero();
        assertThat(project.read("./depot/out/manifest.json")).contains("'prod 7'");
        assertThat(dbt.apply(List.of("run-operation", "note", "--args", "{words: [a, b]}")))
                .as(err)
                .isZero();
        assertThat(out).contains("a+b");
        assertThat(dbt.apply(List.of("source", "freshness"))).as(err).isZero();
    }

    @Test
    void eachGoalsHelpHasItsOwnOptions() {
        assertThat(run("--help")).isZero();
        assertThat(out).contains("rewind").doesNotContain("-D");
        for (Goal goal : Goal.values()) {
            assertThat(run(goal.toString(), "--help")).isZero();
            assertThat(out.contains("--cycles")).as(out).isEqualTo(goal == Goal.WATCH || goal == Goal.DEV);
        }
    }

    @Test
    void aDbtProjectsPackageTakesOnlyWhatDbtReads() throws IOException {
        project.write("./depot/dbt_project.yml", "name: depot\nprofile: depot\nmodel-paths: [sql/marts]\n");
        project.write("./depot/sql/marts/m.sql", "select 1 as n");
        project.write("./depot/secrets.env", "KEY=hunter2");
        project.write("./depot/deploy/key.pem", "hunter3");
        project.write(
                "./depot/profiles.yml",
                "depot:\n  outputs:\n    dev:\n      password: \"{{ env_var('P', 'hunter4') }}\"");
        pom.put("warehouse.directory", "depot");
        pack();

        try (Stream<Path> files = Files.walk(project.file("./target/warehouse-app/project"))) {
            assertThat(files.filter(Files::isRegularFile)
                            .map(file -> file.getFileName().toString()))
                    .containsExactlyInAnyOrder("dbt_project.yml", "m.sql");
        }
    }

    @Test
    void aVarThatIsNamedAsASecretIsMasked() {
        project.write("models/bad.sql", "select cast('${var('db_password', '1')}' as int) as n");
        pack();

        assertThat(run("show", "-s", "bad", "--var", "db_password=hunter2")).isNotZero();
        assertThat(err).contains("*****").doesNotContain("hunter2");
    }

    @Test
    void tellsAnOrchestratorWhatDbtWould() {
        pack();
        project.write("./depot/dbt_project.yml", "name: depot\nprofile: depot\n");
        project.write("./depot/profiles.yml", "depot: {target: dev, outputs: {dev: {type: duckdb, path: dev.duckdb}}}");
        project.write("./depot/models/m.sql", "select 1 as id union all select 1");
        project.write(
                "./depot/models/m.yml",
                "models: [{name: m, columns: [{name: id, data_tests: [{unique: {severity: warn}}]}]}]");
        environment.put("DBT_PROJECT_DIR", project.file("./depot").toString());

        assertThat(run("--version")).isZero();
        assertThat(out).contains("1.12.0");
        assertThat(run("ls", "-s", "m", "--output", "json", "--output-keys", "unique_id", "config.materialized"))
                .isZero();
        assertThat(out.lines())
                .containsExactly(
                        "{\"unique_id\":\"model.depot.m\",\"config.materialized\":\"view\"}",
                        "{\"unique_id\":\"test.depot.unique_m_id.4dffd0a90e\",\"config.materialized\":\"test\"}");
        assertThat(run("build", "--log-format", "json")).isZero();
        assertThat(out.lines())
                .allMatch(line -> PyJson.read(line).isPresent())
                .anyMatch(line -> line.matches(
                        ".*\"num_failures\":1,.*unique_m_id.4dffd0a90e.*\"node_status\":\"warn\".*LogTestResult.*"))
                .anyMatch(line -> line.matches(".*model.depot.m\".*\"node_status\":\"success\".*LogModelResult.*"))
                .last()
                .asString()
                .contains("Done. PASS=1 WARN=1 ERROR=0");
        assertThat(project.read("./depot/target/run_results.json")).contains("test.depot.unique_m_id.4dffd0a90e");
    }
}
