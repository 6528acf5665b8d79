package dev.sqlwarehouse.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.nio.file.Path;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Element;

class ArtifactsTest {
    @Test
    void describeTheRunWithoutItsSecrets(@TempDir Path folder) throws Exception {
        var project = new TestProject(folder, TestEngine.DUCKDB);
        project.setEnvironment("WAREHOUSE_SECRET_SALT", "pep\\per");
        project.write(
                "models/m.sql",
                "select null as id, '<b>' || chr(1) as v, ${literal(env_var('WAREHOUSE_SECRET_SALT'))} as salt");
        project.write(
                "models/m.yml",
                "models: [{name: m, description: \"A \\\"quoted\\\" word\", columns: [{name: id, data_tests: [unique, not_null]}]}]");

        project.fails("build");

        assertThat(project.read("./target/warehouse/manifest.json"))
                .contains(
                        "manifest/v12.json",
                        "\"description\":\"A \\\"quoted\\\" word\"",
                        "\"test.shop.unique_m_id\":[\"model.shop.m\"]")
                .doesNotContain("pep");
        assertThat(PriorManifest.read(folder.resolve("target/warehouse")).relation("model.shop.m"))
                .contains(new Relation("analytics", "m"));
        assertThat(project.read("./target/warehouse/run_results.json"))
                .contains("run-results/v6.json", "\"unique_id\":\"test.shop.not_null_m_id\",\"status\":\"fail\"")
                .doesNotContain("pep");
        Element suite = DocumentBuilderFactory.newDefaultInstance()
                .newDocumentBuilder()
                .parse(project.file("./target/warehouse/reports/TEST-shop.xml").toFile())
                .getDocumentElement();
        assertThat(suite.getAttribute("tests") + " " + suite.getAttribute("failures"))
                .isEqualTo("2 1");
        assertThat(suite.getElementsByTagName("failure").item(0).getTextContent())
                .contains("<b>\\u0001")
                .doesNotContain("pep");
    }

    @Test
    void stateMustBeAManifestOfThisPlugin(@TempDir Path folder) {
        var project = new TestProject(folder, TestEngine.DUCKDB);
        project.write("models/m.sql", "select 1 as id");
        project.write("./foreign/manifest.json", "{\"nodes\": {}}");

        assertThat(project.fails("ls -Dselect=state:modified -Dstate=foreign"))
                .contains("was not written by this plugin");
        assertThat(project.fails("ls -Dselect=state:modified -Dstate=absent")).contains("cannot read the manifest");
    }
}
