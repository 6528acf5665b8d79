package dev.sqlwarehouse.example;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.stored.StoredText;
import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;

/** A copy of the example project on a database of its own. */
final class Example {
    private static final Path DATA = Path.of("src/test/resources/dev/sqlwarehouse/example");
    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?(E-?\\d+)?");
    private static final double TOLERANCE = 1e-9;

    private final TestProject project;

    Example(Path folder, TestEngine engine) {
        project = new TestProject(folder, engine);
        project.copyFrom(Path.of("../../example-project"));
        // Goals run without Maven here, so the pom's zone is handed over.
        Matcher zone = Pattern.compile("<(warehouse.timeZone)>(.*)</\\1>").matcher(project.read("./pom.xml"));
        assertThat(zone.find()).as("the example's pom names a time zone").isTrue();
        project.setProperty(zone.group(1), zone.group(2));
    }

    TestProject project() {
        return project;
    }

    String build(String flags) {
        return project.succeeds("build " + flags);
    }

    /** Replaces the seed or landed file of that name, in whichever folder it is. */
    void replaceData(String name, String text) throws IOException {
        Files.writeString(dataFile(name), text);
    }

    void appendToData(String name, String rows) throws IOException {
        replaceData(name, readData(name) + rows);
    }

    /** Keeps the file's header and gives it these rows. */
    void refillData(String name, String rows) throws IOException {
        replaceData(name, readData(name).lines().findFirst().orElseThrow() + "\n" + rows);
    }

    void editData(String name, String from, String to) throws IOException {
        assertThat(readData(name)).contains(from);
        replaceData(name, readData(name).replace(from, to));
    }

    void useDataOf(String dataSet) throws IOException {
        for (Path file : csvFiles(DATA.resolve(dataSet))) {
            replaceData(file.getFileName().toString(), Files.readString(file));
        }
    }

    List<String> dataFileNames() throws IOException {
        return dataFiles().stream().map(file -> file.getFileName().toString()).toList();
    }

    /** Compares each file of the data set's {@code expected} folder with the table of its name. */
    void assertTablesOf(String dataSet) throws IOException {
        List<Path> files = csvFiles(DATA.resolve(dataSet).resolve("expected"));
        assertThat(files).isNotEmpty();
        for (Path file : files) {
            List<List<String>> lines = Files.readAllLines(file).stream()
                    .map(line -> List.of(line.split(",", -1)))
                    .toList();
            String table = file.getFileName().toString().replace(".csv", "");
            assertRows(table, lines.get(0), lines.subList(1, lines.size()));
        }
    }

    /** Rows match in any order, numbers by value, and an empty cell stands for NULL. */
    void assertRows(String table, List<String> columns, List<List<String>> expected) {
        assertSame(table, cells(rows(String.join(", ", columns), table)), expected);
    }

    /** Compares every model and snapshot with those of another copy, but for the clock's part in them. */
    void assertSameTablesAs(Example reference) {
        reference.project.keepingOpen(() -> compareWith(reference));
    }

    private void compareWith(Example reference) {
        List<String> tables = reference.project.rows("""
                select table_schema || '.' || table_name from information_schema.tables
                where substr(table_schema, 11) in ('attribution', 'product', 'paid_media', 'business', 'snapshots')
                  and not starts_with(table_name, '__wh_')""");
        assertThat(tables).hasSizeGreaterThan(80);
        var softly = new SoftAssertions();
        for (String table : tables) {
            String query = reference.project.columns(table).stream()
                    .map(column -> column.split(" ", 2)[0])
                    .filter(column -> !column.equals("ingest_time"))
                    .map(StoredText::name)
                    .collect(joining(", ", "select ", " from " + table));
            softly.check(() -> assertSame(table, cells(project.rows(query)), cells(reference.project.rows(query))));
        }
        softly.assertAll();
    }

    private static List<List<String>> cells(List<String> rows) {
        return rows.stream()
                .map(row -> List.of(row.replace("NULL", "").split("\\|", -1)))
                .toList();
    }

    private static void assertSame(String table, List<List<String>> actual, List<List<String>> expected) {
        List<List<String>> unexpected = new ArrayList<>(actual);
        List<List<String>> missing = new ArrayList<>();
        for (List<String> row : expected) {
            unexpected.stream()
                    .filter(found -> found.size() == row.size()
                            && IntStream.range(0, row.size()).allMatch(i -> same(found.get(i), row.get(i))))
                    .findFirst()
                    .ifPresentOrElse(unexpected::remove, () -> missing.add(row));
        }
        assertThat(missing)
                .as("rows missing from %s, which instead has %s", table, unexpected)
                .isEmpty();
        assertThat(unexpected).as("further rows of " + table).isEmpty();
    }

    /** As {@link #assertRows(String, List, List)}, from comma-separated lines of which the first names the columns. */
    void assertRows(String table, String... lines) {
        List<List<String>> cells =
                Stream.of(lines).map(line -> List.of(line.split(",", -1))).toList();
        assertRows(table, cells.get(0), cells.subList(1, cells.size()));
    }

    /** {@code from} is a model's name, and may go on with a WHERE clause. */
    List<String> rows(String columns, String from) {
        String table = from.split(" ", 2)[0];
        String schema = project.rows(
                        "select table_schema from information_schema.tables where table_name = '" + table + "'")
                .get(0);
        return project.rows("select " + columns + " from " + schema + "." + from);
    }

    private static boolean same(String found, String expected) {
        boolean numbers =
                NUMBER.matcher(found).matches() && NUMBER.matcher(expected).matches();
        return numbers
                ? Math.abs(Double.parseDouble(found) - Double.parseDouble(expected)) < TOLERANCE
                : found.equals(expected);
    }

    private String readData(String name) throws IOException {
        return Files.readString(dataFile(name));
    }

    private Path dataFile(String name) throws IOException {
        return dataFiles().stream()
                .filter(file -> file.endsWith(name))
                .findFirst()
                .orElseThrow();
    }

    private List<Path> dataFiles() throws IOException {
        try (Stream<Path> files = Files.walk(project.folder())) {
            return files.filter(Example::isCsv).toList();
        }
    }

    private static List<Path> csvFiles(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(Example::isCsv).sorted().toList();
        }
    }

    private static boolean isCsv(Path file) {
        return file.toString().endsWith(".csv");
    }
}
