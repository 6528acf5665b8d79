package dev.sqlwarehouse.dbt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.PackageHub;
import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DepsTest {
    private TestProject project;
    private PackageHub hub;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        hub = new PackageHub();
        project = new TestProject(folder, TestEngine.DUCKDB);
        project.setEnvironment("DBT_PACKAGE_HUB_URL", hub.url());
        project.write("dbt_project.yml", "name: depot\nprofile: depot\n");
    }

    @AfterEach
    void stop() {
        hub.close();
    }

    private String installed(String name) {
        return project.read("dbt_packages/" + name + "/macros/version.sql").replaceAll("\\{%.*?%}", "");
    }

    @Test
    void theNewestVersionThatEveryAskerAllowsIsInstalledAndThenKept() throws IOException {
        for (String version : List.of("1.2.0", "1.9.0", "1.10.0", "1.11.0", "1.10.1-b1", "2.0.0")) {
            hub.publish("base", version, Map.of());
        }
        hub.publish("kit", "0.1.0", Map.of("packages.yml", "packages: [{package: acme/base, version: '<1.11.0'}]"));
        project.write(
                "packages.yml",
                "packages: [{package: acme/base, version: ['>=1.0.0', '<2.0.0']}, {package: acme/kit, version: 0.1.0}]");
        project.succeeds("deps");
        assertThat(installed("base")).isEqualTo("1.10.0");

        hub.publish("base", "1.10.5", Map.of());
        project.succeeds("deps");
        assertThat(installed("base")).isEqualTo("1.10.0");

        project.write("packages.yml", "packages: [{package: acme/base, version: '>=1.11.0'}]");
        project.succeeds("deps");
        assertThat(installed("base")).isEqualTo("2.0.0");
        assertThat(project.file("dbt_packages").toFile().list()).containsExactly("base");
        assertThat(project.read("package-lock.yml")).contains("version: 2.0.0").doesNotContain("kit");
    }

    @Test
    void aFailureNamesItsEntryAndKeepsWhatWasInstalled() throws IOException {
        hub.publish("base", "1.0.0", Map.of());
        hub.publish("stray", "1.0.0", Map.of("../../outside.sql", ""));
        String first = "packages:\n  - {package: acme/base, version: 1.0.0}\n";
        project.write("packages.yml", first);
        project.succeeds("deps");

        Map.of(
                        "{package: acme/gone, version: 1.0.0}",
                        "status 404",
                        "{package: acme/stray, version: 1.0.0}",
                        "outside its own folder",
                        "{package: acme/stray, version: '>1.0.0'}",
                        "no version of acme/stray meets",
                        "{package: acme/stray, version: latest}",
                        "is not a version",
                        "{local: nowhere}",
                        "has no dbt_project.yml")
                .forEach((entry, cause) -> {
                    project.write("packages.yml", first + "  - " + entry);
                    assertThat(project.fails("deps")).contains("packages.yml:3", cause);
                });
        assertThat(project.file("dbt_packages").toFile().list()).containsExactly("base");
        assertThat(installed("base")).isEqualTo("1.0.0");
    }

    @Test
    void aBranchStaysAtItsLockedCommitUntilItsEntryChanges() throws Exception {
        project.write("./origin/kit/dbt_project.yml", "name: kit");
        git("init", "-b", "main");
        commit("first");
        String entry =
                "packages: [{git: '" + project.file("./origin").toUri() + "', subdirectory: kit, revision: main}]";
        project.write("packages.yml", entry);
        project.succeeds("deps");
        commit("second");

        project.succeeds("deps");
        assertThat(installed("kit")).isEqualTo("first");
        git("tag", "v2");
        project.write("packages.yml", entry.replace("revision: main", "revision: v2"));
        project.succeeds("deps");
        assertThat(installed("kit")).isEqualTo("second");
    }

    @Test
    void aShortCommitIdIsInstalledAndLockedWhole() throws Exception {
        project.write("./origin/kit/dbt_project.yml", "name: kit");
        git("init", "-b", "main");
        commit("first");
        String id = project.read("./origin/.git/refs/heads/main").strip();
        commit("second");
        project.write(
                "packages.yml",
                "packages: [{git: '" + project.file("./origin").toUri() + "', subdirectory: kit, revision: '"
                        + id.substring(0, 7) + "'}]");

        project.succeeds("deps");

        assertThat(installed("kit")).isEqualTo("first");
        assertThat(project.read("package-lock.yml")).contains(id);
    }

    @Test
    void aLocalPackageIsLinkedAndLockedAsDbtLocksIt() {
        project.write("scales/dbt_project.yml", "name: scales");
        project.write("packages.yml", "packages:\n  - local: scales\n");
        project.succeeds("deps");
        project.succeeds("deps");
        project.write("scales/macros/version.sql", "edited");

        assertThat(installed("scales")).isEqualTo("edited");
        assertThat(project.read("package-lock.yml")).contains("sha1_hash: 4b8933730a90902dba117c2693e1e8f28ec41590");
    }

    @Test
    void aLockedVersionThatIsGoneIsRefusedAndStaysLocked() throws IOException {
        hub.publish("base", "1.0.0", Map.of());
        project.write("packages.yml", "packages: [{package: acme/base, version: '>=1.0.0'}]");
        project.succeeds("deps");
        String lock = project.read("package-lock.yml");
        hub.withdraw("base");
        hub.publish("base", "1.1.0", Map.of());

        assertThat(project.fails("deps")).contains("packages.yml:1", "holds acme/base at 1.0.0");

        assertThat(project.read("package-lock.yml")).isEqualTo(lock);
        assertThat(installed("base")).isEqualTo("1.0.0");
        project.delete("package-lock.yml");
        project.succeeds("deps");
        assertThat(installed("base")).isEqualTo("1.1.0");
    }

    @Test
    void theVariablesOfAGitHookDoNotReachTheUsersRepository() throws Exception {
        project.write("./origin/kit/dbt_project.yml", "name: kit");
        git("init", "-b", "main");
        commit("first");
        git("clone", "--quiet", ".", "../mine");
        commit("second");
        Path mine = project.file("./mine");
        byte[] index = Files.readAllBytes(mine.resolve(".git/index"));
        project.setEnvironment("GIT_DIR", mine.resolve(".git").toString());
        project.setEnvironment("GIT_WORK_TREE", mine.toString());
        project.setEnvironment("GIT_INDEX_FILE", mine.resolve(".git/index").toString());
        project.setEnvironment("GIT_CONFIG_COUNT", "1");
        project.setEnvironment(
                "GIT_CONFIG_KEY_0", "url." + project.file("./origin").toUri() + ".insteadOf");
        project.setEnvironment("GIT_CONFIG_VALUE_0", "file:///mirrored");
        project.write("packages.yml", "packages: [{git: 'file:///mirrored', subdirectory: kit, revision: main}]");

        project.succeeds("deps");

        assertThat(installed("kit")).isEqualTo("second");
        assertThat(project.read("./mine/kit/macros/version.sql")).isEqualTo("first");
        assertThat(project.read("./mine/.git/HEAD")).contains("refs/heads/main");
        assertThat(mine.resolve(".git/index")).hasBinaryContent(index);
    }

    @Test
    void aLoginIsSentAndNeitherPrintedNorLocked() throws IOException {
        hub.publish("base", "1.0.0", Map.of());
        hub.publish("broken", "1.0.0", Map.of("packages.yml", "packages: ["));
        String url = hub.url().replace("//", "//ann:pa55/w%40rd@");
        project.setEnvironment("DBT_PACKAGE_HUB_URL", url);
        for (String entry : List.of(
                "tarball: '" + url + "/gone?signature=pa55'",
                "tarball: '" + url + "/a space?signature=pa55'",
                "tarball: '" + url + "/broken/1.0.0'",
                "git: '" + hub.url().replace("//", "//pa55-token@") + "/gone.git?pa55'",
                "package: acme/gone, version: 1.0.0")) {
            project.write("packages.yml", "packages: [{" + entry + "}]");
            assertThat(project.fails("deps")).contains("packages.yml:1").doesNotContain("pa55");
        }
        project.write("packages.yml", "packages: [{tarball: '" + url + "/base/1.0.0?signature=pa55', name: base}]");
        hub.logins().clear();

        assertThat(project.succeeds("deps")).doesNotContain("pa55");

        assertThat(hub.logins()).containsExactly("Basic YW5uOnBhNTUvd0ByZA==");
        assertThat(project.read("package-lock.yml"))
                .contains(hub.url() + "/base/1.0.0")
                .doesNotContain("pa55");
    }

    @Test
    void theFolderToFillMayBeJinja() {
        project.write(
                "dbt_project.yml", "{name: depot, profile: depot, packages-install-path: \"{{ var('in', 'kits') }}\"}");
        project.write("scales/dbt_project.yml", "name: scales");
        project.write("packages.yml", "packages: [{local: scales}]");
        project.succeeds("deps");
        assertThat(project.file("kits/scales/dbt_project.yml")).exists();
    }

    private void commit(String version) throws IOException, InterruptedException {
        project.write("./origin/kit/macros/version.sql", version);
        git("add", ".");
        git("-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", version);
    }

    private void git(String... arguments) throws IOException, InterruptedException {
        Process git = new ProcessBuilder(
                        Stream.concat(Stream.of("git"), Stream.of(arguments)).toList())
                .directory(project.file("./origin").toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(git.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(git.waitFor()).as(output).isZero();
    }

    @Test
    void aBusyHubIsAskedAgainThroughTheProxyForAVersionThatSuitsDbt() throws IOException {
        hub.publish("base", "1.0.0", Map.of());
        hub.publish("base", "1.1.0", Map.of(), "[\">=2.0.0\"]");
        hub.failOnce();
        project.write("packages.yml", "packages: [{package: acme/base, version: '>=1.0.0'}]");
        // Only the proxy knows a host of this name.
        project.setEnvironment("DBT_PACKAGE_HUB_URL", "http://hub.invalid");
        project.setEnvironment("http_proxy", hub.url());
        project.setEnvironment("no_proxy", "");
        project.succeeds("deps");
        assertThat(installed("base")).isEqualTo("1.0.0");
    }
}
