package dev.sqlwarehouse;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.config.NodeConfig;
import dev.sqlwarehouse.materialize.plan.StagingArea;
import dev.sqlwarehouse.stored.Fields;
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
            "libraries",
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
            "cli");

    private static final JavaClasses PLUGIN = new ClassFileImporter()
            .importUrl(Goal.class.getProtectionDomain().getCodeSource().getLocation());

    @Test
    void packagesUseOnlyThoseBeforeThem() {
        classes()
                .should()
                .resideInAnyPackage(packages(Stream.concat(ORDER.stream(), Stream.of("api"))))
                .check(PLUGIN);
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
        "java.sql.., engine state ingest.database",
        "org.duckdb.., engine.duckdb",
        "org.postgresql.., engine.postgres ingest.database",
        "io.trino.., engine.trino",
        "org.jdbi.., engine state",
        "freemarker.., template.freemarker",
        "org.apache.kafka.., ingest",
        "org.apache.commons.compress.., dbt.deps",
        "software.amazon.., ingest",
        "net.sf.jsqlparser.., analysis",
        "de.siegmar.fastcsv.reader.., ingest project",
        "org.apache.commons.io.., ingest project",
        "picocli.., cli"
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
                .resideOutsideOfPackages(packages(Stream.of("compile", "dbt", "manifest.artifact", "report")))
                .should()
                .callMethod(NodeConfig.class, "written")
                .check(PLUGIN);
    }

    @Test
    void mavenIsNotOnTheClassPath() {
        assertThat(getClass().getResource("/org/apache/maven/plugin/Mojo.class"))
                .isNull();
    }

    @Test
    void onlyCodecsSeeStoredFields() {
        noClasses()
                .that()
                .resideOutsideOfPackages(packages(Stream.of("state", "stored")))
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Fields.class)
                .check(PLUGIN);
    }

    @Test
    void configAsTextOnlyServesToCompareVersions() {
        noClasses()
                .that()
                .resideOutsideOfPackages(packages(Stream.of("state", "change")))
                .should()
                .callMethod(NodeConfig.class, "effective")
                .check(PLUGIN);
    }

    // The others only print the name, or hand it to templates as target.engine.
    @Test
    void plannersDoNotAskWhichEngineItIs() {
        noClasses()
                .that()
                .resideInAnyPackage(packages(Stream.of("analysis", "state", "lineage", "materialize", "change")))
                .should()
                .callMethod(Dialect.class, "engine")
                .check(PLUGIN);
    }

    @Test
    void onlyPlannersTellADryRunFromARealOne() {
        noClasses()
                .that()
                .resideOutsideOfPackages(packages(Stream.of("materialize")))
                .should()
                .callMethod(StagingArea.class, "isDryRun")
                .check(PLUGIN);
    }

    @Test
    void aRefreshIsDesignedAndDecidedWithoutAConnection() {
        noClasses()
                .that()
                .resideInAnyPackage(packages(Stream.of("analysis")))
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Session.class, Database.class)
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
                        .filter(type ->
                                type.isTopLevelClass() && !type.getSimpleName().equals("package-info"))
                        .collect(groupingBy(type -> type.getPackageName())))
                .allSatisfy((name, types) -> assertThat(types).as(name).hasSizeLessThanOrEqualTo(20));
    }

    // Beside the scheduler, threads serve a template's time limit, an engine's lock, the driver's warm-up and Ctrl-C.
    @Test
    void fewPackagesStartThreads() {
        noClasses()
                .that()
                .resideOutsideOfPackages(packages(Stream.of("run", "template", "engine", "app", "api")))
                // The class that ends the JVM needs a shutdown hook, to give way to a signal.
                .and()
                .doNotHaveFullyQualifiedName("dev.sqlwarehouse.cli.Main")
                .should()
                .dependOnClassesThat()
                .haveNameMatching("java\\.lang\\.Thread|java\\.util\\.concurrent\\.(.*Executor.*|CompletableFuture)")
                .check(PLUGIN);
    }

    private static String[] packages(Stream<String> names) {
        return names.map(name -> "dev.sqlwarehouse." + name + "..").toArray(String[]::new);
    }

    @Test
    void onlyTheGoalsUseMoreOfTheApiThanItsEnums() {
        noClasses()
                .that()
                .resideOutsideOfPackages(packages(Stream.of("api", "app", "cli")))
                .should()
                .dependOnClassesThat(JavaClass.Predicates.resideInAPackage("dev.sqlwarehouse.api")
                        .and(DescribedPredicate.not(JavaClass.Predicates.ENUMS)))
                .check(PLUGIN);
    }

    @Test
    void theProgramUsesOnlyTheApi() {
        noClasses()
                .that()
                .resideInAnyPackage(packages(Stream.of("cli")))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(packages(ORDER.stream().filter(name -> !name.equals("cli"))))
                .check(PLUGIN);
    }

    @Test
    void onlyTheProgramPrintsOrEndsTheJvm() {
        noClasses()
                .that()
                .resideOutsideOfPackages(packages(Stream.of("cli")))
                .should()
                .accessField(System.class, "out")
                .orShould()
                .accessField(System.class, "err")
                .orShould()
                .callMethod(System.class, "exit", int.class)
                .check(PLUGIN);
    }
}
