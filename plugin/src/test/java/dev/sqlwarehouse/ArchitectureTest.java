package dev.sqlwarehouse;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.sqlwarehouse.app.Goal;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.manifest.config.NodeConfig;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {
    /** Each package may use only those before it. */
    private static final List<String> ORDER = List.of(
            "diagnostic",
            "sql",
            "stored",
            "graph",
            "project",
            "engine",
            "analysis",
            "template",
            "manifest",
            "compile",
            "dbt",
            "state",
            "ingest",
            "lineage",
            "materialize",
            "run",
            "change",
            "report",
            "app",
            "maven");

    private static final JavaClasses PLUGIN = new ClassFileImporter()
            .importUrl(Goal.class.getProtectionDomain().getCodeSource().getLocation());

    @Test
    void packagesUseOnlyThoseBeforeThem() {
        classes().should().resideInAnyPackage(packages(ORDER.stream())).check(PLUGIN);
        for (int index = 1; index < ORDER.size(); index++) {
            noClasses()
                    .that()
                    .resideInAnyPackage(packages(ORDER.stream().limit(index)))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(packages(Stream.of(ORDER.get(index))))
                    .check(PLUGIN);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "org.snakeyaml.., project",
        "java.sql.., engine state",
        "org.duckdb.., engine.duckdb",
        "org.postgresql.., engine.postgres",
        "io.trino.., engine.trino",
        "org.jdbi.., engine state",
        "freemarker.., template.freemarker",
        "org.apache.kafka.., ingest",
        "org.apache.commons.compress.., dbt.deps",
        "software.amazon.., ingest",
        "org.eclipse.aether.., maven",
        "net.sf.jsqlparser.., analysis",
        "de.siegmar.fastcsv.reader.., ingest project",
        "org.apache.maven.., maven",
        "org.codehaus.plexus.., maven"
    })
    void eachLibraryHasItsHome(String library, String homes) {
        noClasses()
                .that()
                .resideOutsideOfPackages(packages(Stream.of(homes.split(" "))))
                .should()
                .dependOnClassesThat()
                .resideInAPackage(library)
                .check(PLUGIN);
    }

    @ParameterizedTest
    @ValueSource(strings = {"duckdb", "postgres", "trino"})
    void nothingOutsideAnEngineKnowsIt(String engine) {
        String own = "dev.sqlwarehouse.engine." + engine + "..";
        noClasses()
                .that()
                .resideOutsideOfPackage(own)
                .should()
                .dependOnClassesThat()
                .resideInAPackage(own)
                .check(PLUGIN);
    }

    @Test
    void onlyArtifactsAndSelectorsReadConfigAsWritten() {
        noClasses()
                .that()
                .resideOutsideOfPackages(packages(Stream.of("compile", "dbt.context", "report")))
                .should()
                .callMethod(NodeConfig.class, "written")
                .check(PLUGIN);
    }

    @Test
    void stepsAreData() {
        assertThat(Stream.of(Step.class.getPermittedSubclasses())
                        .flatMap(step -> Stream.of(step.getRecordComponents()))
                        .map(part -> part.getType().getName()))
                .isNotEmpty()
                .noneMatch(type ->
                        type.matches("java\\.util\\.function\\..*|java\\.lang\\.Runnable|.*\\.(Catalog|Session)"));
    }

    @Test
    void noPackageIsCrowded() {
        assertThat(PLUGIN.stream()
                        // Maven wants a class for each goal.
                        .filter(type -> !type.getPackageName().endsWith(".mojo"))
                        .filter(type ->
                                type.isTopLevelClass() && !type.getSimpleName().equals("package-info"))
                        .collect(groupingBy(type -> type.getPackageName())))
                .allSatisfy((name, types) -> assertThat(types).as(name).hasSizeLessThanOrEqualTo(20));
    }

    // Beside the scheduler: a template's time limit, an engine's lock, the driver's warm-up, Ctrl-C and mvn -T.
    @Test
    void fewPackagesStartThreads() {
        noClasses()
                .that()
                .resideOutsideOfPackages(packages(Stream.of("run", "template", "engine", "app")))
                .and()
                .doNotHaveFullyQualifiedName("dev.sqlwarehouse.maven.Reactor")
                .should()
                .dependOnClassesThat()
                .haveNameMatching("java\\.lang\\.Thread|java\\.util\\.concurrent\\.(.*Executor.*|CompletableFuture)")
                .check(PLUGIN);
    }

    private static String[] packages(Stream<String> names) {
        return names.map(name -> "dev.sqlwarehouse." + name + "..").toArray(String[]::new);
    }
}
