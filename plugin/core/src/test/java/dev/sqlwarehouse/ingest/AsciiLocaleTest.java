package dev.sqlwarehouse.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.project.Utf8Paths;
import dev.sqlwarehouse.testing.ChildRun;
import dev.sqlwarehouse.testing.PipeProject;
import dev.sqlwarehouse.testing.TestProject;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Cron runs in an ASCII locale, where a file has the same name as in any other, or is refused. */
@EnabledOnOs(OS.LINUX)
class AsciiLocaleTest {
    @Test
    @Tag("slow")
    void namesAreTheSameAsInAnyLocale(@TempDir Path folder) throws IOException {
        PipeProject pipes = PipeProject.onDuckDb(folder);
        TestProject project = pipes.project();
        pipes.table("id integer");
        pipes.pipe("files: {path: 'landing/ввод/**'}");
        write(
                project.file("models"),
                "städte/größe.sql",
                "<@config materialized='table'/> select * from ${ref('länder')}");
        write(project.file("seeds"), "länder.csv", "id\n7\n");
        write(folder, "landing/ввод/一月/é.csv", "id\n1\n");
        ChildRun.inLocale("C.UTF-8", project, "ingest", 0);

        ChildRun.inLocale("C", project, "build", 0);

        assertThat(project.relations("analytics")).containsExactlyInAnyOrder("größe", "länder");
        write(folder, "landing/ввод/一月/è.csv", "id\n2\n");
        assertThat(ChildRun.inLocale("C", project, "ingest", 1)).contains("cannot be read in this locale");
        pipes.assertLanded("id, _origin", "1|landing/ввод/一月/é.csv");
    }

    @Test
    void aNameThatIsNotUtf8IsRefused(@TempDir Path folder) throws IOException {
        PipeProject pipes = PipeProject.onDuckDb(folder);
        pipes.table("id integer");
        pipes.pipe("files: {path: landing/*}");
        pipes.land("a.csv", "id\n1\n");
        Files.writeString(Path.of(URI.create(pipes.file("").toUri() + "caf%E9.csv")), "id\n2\n");
        assertThat(pipes.refusal()).contains("landing/caf", "not UTF-8");
        pipes.assertLanded("id", "1");

        Files.writeString(Path.of(URI.create(pipes.project().file("models").toUri() + "caf%E9.sql")), "select 1 as id");

        assertThat(pipes.project().fails("run")).contains("models/caf", "not UTF-8");
    }

    private static void write(Path base, String name, String text) throws IOException {
        Path file = Utf8Paths.resolve(base, name);
        Files.createDirectories(file.getParent());
        Files.writeString(file, text);
    }
}
