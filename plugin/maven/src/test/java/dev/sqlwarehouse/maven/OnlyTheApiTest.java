package dev.sqlwarehouse.maven;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class OnlyTheApiTest {
    @Test
    void theMojosUseNothingElseOfTheCore() {
        noClasses()
                .should()
                .dependOnClassesThat(JavaClass.Predicates.resideInAPackage("dev.sqlwarehouse..")
                        .and(JavaClass.Predicates.resideOutsideOfPackages(
                                "dev.sqlwarehouse.api", "dev.sqlwarehouse.maven..")))
                .check(new ClassFileImporter()
                        .importUrl(WarehouseMojo.class
                                .getProtectionDomain()
                                .getCodeSource()
                                .getLocation()));
    }
}
