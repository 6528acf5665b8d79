package dev.sqlwarehouse;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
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
            "graph",
            "project",
            "engine",
            "template",
            "analysis",
            "compile",
            "state",
            "ingest",
            "lineage",
            "materialize",
            "run",
            "report",
            "app",
            "maven");

    private static final JavaClasses PLUGIN = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.sqlwarehouse");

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
        "java.sql.., engine",
        "org.duckdb.., engine.duckdb",
        "org.postgresql.., engine.postgres",
        "io.trino.., engine.trino",
        "org.jdbi.., engine state",
        "freemarker.., template",
        "org.apache.kafka.., ingest",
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

    // Beside the scheduler: a template's time limit, an engine's lock, and the driver's warm-up and Ctrl-C.
    @Test
    void fewPackagesStartThreads() {
        noClasses()
                .that()
                .resideOutsideOfPackages(packages(Stream.of("run", "template", "engine", "app")))
                .should()
                .dependOnClassesThat()
                .haveNameMatching("java\\.lang\\.Thread|java\\.util\\.concurrent\\.(.*Executor.*|CompletableFuture)")
                .check(PLUGIN);
    }

    private static String[] packages(Stream<String> names) {
        return names.map(name -> "dev.sqlwarehouse." + name + "..").toArray(String[]::new);
    }
}
