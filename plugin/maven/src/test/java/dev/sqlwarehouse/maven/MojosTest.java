package dev.sqlwarehouse.maven;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.Mockito.when;

import dev.sqlwarehouse.maven.mojo.BuildMojo;
import dev.sqlwarehouse.maven.mojo.CompileMojo;
import dev.sqlwarehouse.maven.mojo.DebugMojo;
import dev.sqlwarehouse.maven.mojo.RunMojo;
import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.Properties;
import javax.inject.Inject;
import org.apache.maven.api.plugin.testing.InjectMojo;
import org.apache.maven.api.plugin.testing.MojoExtension;
import org.apache.maven.api.plugin.testing.MojoTest;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.io.xpp3.MavenXpp3Reader;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.project.MavenProject;
import org.apache.maven.settings.Server;
import org.apache.maven.settings.Settings;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@MojoTest
@Execution(ExecutionMode.SAME_THREAD)
class MojosTest {
    @Inject
    private MavenSession session;

    private final Properties commandLine = new Properties();
    private final Settings settings = new Settings();
    private TestProject project;

    @BeforeEach
    void createProject(@TempDir Path folder) {
        project = new TestProject(folder, TestEngine.DUCKDB);
        project.write("models/a.sql", "select ${literal(var('word', 'plain'))} as word");
        project.write("models/b.sql", "select 2 as n");
        when(session.getUserProperties()).thenReturn(commandLine);
        when(session.getSettings()).thenReturn(settings);
    }

    @Test
    @InjectMojo(goal = "run")
    void theCommandLineBeatsTheConfiguration(RunMojo mojo) throws Exception {
        commandLine.setProperty("select", "a");
        execute(mojo, "<select>b</select><schema>configured</schema>");
        assertThat(project.relations("configured")).containsExactly("a");
    }

    @Test
    @InjectMojo(goal = "build")
    void readsTheUrlThoughItIsNoParameter(BuildMojo mojo) throws Exception {
        execute(mojo, "<url>jdbc:duckdb:other.duckdb</url>");
        assertThat(project.file("./other.duckdb")).exists();
    }

    @Test
    @InjectMojo(goal = "compile")
    void refusesAMisspeltElement(CompileMojo mojo) {
        assertThatThrownBy(() -> execute(mojo, "<shema>dev</shema>"))
                .isInstanceOf(MojoFailureException.class)
                .hasMessageContaining("did you mean 'schema'?")
                .hasNoCause();
    }

    @Test
    @InjectMojo(goal = "compile")
    void takesTheLoginFromSettingsAndHidesIt(CompileMojo mojo) throws Exception {
        addServer("hunter2");
        commandLine.setProperty("var.word", "hunter2");
        execute(mojo, "<serverId>production</serverId>");
        assertThat(project.read("./target/warehouse/compiled/models/a.sql")).isEqualTo("select '*****' as word\n");
    }

    @Test
    @InjectMojo(goal = "debug")
    void namesTheNearestServer(DebugMojo mojo) {
        addServer("hunter2");
        assertThatThrownBy(() -> execute(mojo, "<serverId>prodution</serverId>"))
                .hasMessageContaining("did you mean 'production'?");
    }

    @Test
    @InjectMojo(goal = "debug")
    void refusesAPasswordThatCannotBeDecrypted(DebugMojo mojo) {
        addServer("{bm90IGEgY2lwaGVy}");
        assertThatThrownBy(() -> execute(mojo, "<serverId>production</serverId>"))
                .hasMessageContaining("cannot be decrypted");
    }

    @Test
    @InjectMojo(goal = "compile")
    void takesAPasswordWithBracesAsItIs(CompileMojo mojo) throws Exception {
        addServer("pa{ss}word");
        commandLine.setProperty("var.word", "pa{ss}word");

        execute(mojo, "<serverId>production</serverId>");

        assertThat(project.read("./target/warehouse/compiled/models/a.sql")).isEqualTo("select '*****' as word\n");
    }

    private void addServer(String password) {
        var server = new Server();
        server.setId("production");
        server.setUsername("loader");
        server.setPassword(password);
        settings.addServer(server);
    }

    private void execute(WarehouseMojo mojo, String configuration) throws Exception {
        var pom = new MavenProject(new MavenXpp3Reader().read(new StringReader("""
                <project><artifactId>shop</artifactId><build><plugins><plugin>
                  <groupId>dev.sqlwarehouse</groupId><artifactId>warehouse-maven-plugin</artifactId>
                  <configuration>%s</configuration>
                </plugin></plugins></build></project>""".formatted(configuration))));
        pom.setFile(project.folder().resolve("pom.xml").toFile());
        MojoExtension.setVariableValueToObject(mojo, "project", pom);
        mojo.execute();
    }
}
