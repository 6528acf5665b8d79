package dev.sqlwarehouse.report.editor;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.sqlwarehouse.compile.YamlShapes;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.diagnostic.Secrets;
import dev.sqlwarehouse.project.TextFile;
import dev.sqlwarehouse.project.YamlReader;
import dev.sqlwarehouse.project.YamlWriter;
import dev.sqlwarehouse.project.schema.Key;
import dev.sqlwarehouse.project.schema.Keys;
import dev.sqlwarehouse.project.schema.Shape;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.report.Json;
import dev.sqlwarehouse.testing.MemoryProject;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the schema to the loader, through a validator that knows nothing of either. */
class JsonSchemaTest {
    private static final Schema SCHEMA =
            SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7).getSchema(JsonSchema.text());
    private static final Path EVERY_KEY = Path.of("src/test/resources/editor/every-key.yml");
    private static final Pattern OF_SHAPE =
            Pattern.compile("unknown key|must be a single value|must hold|is missing|is not a valid");
    private static final Value WORD = Value.Scalar.ofText(Location.NONE, "no such!");
    private static final Value NESTED =
            new Value.Sequence(Location.NONE, List.of(new Value.Sequence(Location.NONE, List.of(WORD))));

    /** Edits that only the loader can judge. */
    private static final Pattern BEYOND_A_SCHEMA = Pattern.compile(String.join(
            "|",
            // They take the rest of the project, its macros included.
            "/vars/.*",
            "/sources(/0(/tables(/\\d)?)?)?(/name as a word| left out)",
            ".*/(into|model) as a word",
            ".*/overrides/macros.*",
            ".*/data_tests/2( with a key more|/column_name as a list)",
            // They take another key, or another layer of config.
            ".*/(change_tracking|access_key_id|secret_access_key|event_time|batch_size|begin|format|rows|cursor) left out",
            ".*/rows as a word",
            ".*/(arguments|combination_of_columns|values|to|field|expression_is_true/expression) left out",
            // They take a parser.
            ".*/\\+?(refresh_interval|topic|begin|as_of|delimiter|encoding|decimal_separator|time_zone|external_location|unit|lookback) as a word",
            "/exposures/0/name as a word"));

    /** Values that the loader never reads. */
    private static final Pattern UNREAD = Pattern.compile("/sources/0/(description|meta) as a .*");

    private record Edit(String where, Value whole) {}

    private static Value read(String yaml) {
        return YamlReader.readLikePyYaml(new TextFile("a.yml", yaml));
    }

    private static List<String> complaints(Value document) {
        var json = new StringWriter();
        Json.write(
                json,
                new Secrets(),
                root -> document.asMapping("a file").entries().forEach((key, entry) -> root.value(key, entry.value())));
        return SCHEMA.validate(json.toString(), InputFormat.JSON).stream()
                .map(Object::toString)
                .toList();
    }

    private static List<String> refusals(Value document) {
        var project = new MemoryProject()
                .with("models/all.yml", YamlWriter.write(document, false))
                .with("seeds/prices.csv", "")
                .with("models/kept.sql", "select id from ${ref('merged')}");
        Stream.of("models/merged", "models/batched", "models/excluding", "snapshots/history")
                .forEach(node -> project.with(node + ".sql", "select 1 as id"));
        // The project is compiled for PostgreSQL, which refuses a key that is right for DuckDB.
        return project.compile().problems().stream()
                .map(Problem::cause)
                .filter(cause -> !cause.startsWith("only DuckDB"))
                .toList();
    }

    @Test
    void itAcceptsEveryYamlFileInThisLayout() throws IOException {
        List<Path> files = new ArrayList<>();
        for (String folder : List.of(
                "../../example-project/src", "../../archetype/src/main", "../maven/src/it", "src/test/resources")) {
            try (Stream<Path> all = Files.walk(Path.of(folder))) {
                all.filter(file -> file.toString().matches(".*\\.ya?ml")
                                && !file.toString().replace('\\', '/').contains("/dbt/"))
                        .forEach(files::add);
            }
        }
        assertThat(files)
                .hasSizeGreaterThan(50)
                .allSatisfy(file -> assertThat(complaints(read(Files.readString(file))))
                        .as("%s", file)
                        .isEmpty());
    }

    @Test
    void theSampleHasEveryKey() throws IOException {
        Set<String> declared = new TreeSet<>();
        Stream.concat(Stream.of(YamlShapes.file()), YamlShapes.named().values().stream())
                .forEach(shape -> gather(shape, declared));
        String sample = Files.readString(EVERY_KEY);
        assertThat(declared)
                .hasSizeGreaterThan(150)
                .allSatisfy(key -> assertThat(sample).containsPattern("(?m)(^|[\\s{\\[+])" + key + "\\b"));
        assertThat(refusals(read(sample))).isEmpty();
    }

    private static void gather(Shape shape, Set<String> names) {
        if (shape instanceof Keys keys) {
            for (Key key : keys.all()) {
                names.add(key.name().replace("+", ""));
                gather(key.shape(), names);
            }
            keys.others().ifPresent(others -> gather(others, names));
        } else if (shape instanceof Shape.ListOf list) {
            gather(list.item(), names);
        } else if (shape instanceof Shape.Either either) {
            either.shapes().forEach(one -> gather(one, names));
        }
    }

    @Test
    @Tag("slow")
    void itAgreesWithTheLoaderOnEveryEditOfTheSample() throws IOException {
        List<Edit> edits = edits("", read(Files.readString(EVERY_KEY))).toList();
        assertThat(edits).hasSizeGreaterThan(1000);
        List<String> disagreements = new ArrayList<>();
        for (Edit edit : edits) {
            List<String> refusals = refusals(edit.whole());
            boolean marked = !complaints(edit.whole()).isEmpty();
            if (marked && refusals.isEmpty() && !UNREAD.matcher(edit.where()).matches()) {
                disagreements.add(edit.where() + ": only the schema refuses it");
            } else if (!marked
                    && refusals.stream().anyMatch(OF_SHAPE.asPredicate())
                    && !BEYOND_A_SCHEMA.matcher(edit.where()).matches()) {
                disagreements.add(edit.where() + ": only the loader says " + refusals);
            }
        }
        assertThat(disagreements).isEmpty();
    }

    /** Each way to spoil one place: a word or a nested list for its value, a key more, or a key less. */
    private static Stream<Edit> edits(String where, Value value) {
        List<Edit> edits = new ArrayList<>();
        if (!where.isEmpty()) {
            edits.add(new Edit(where + " as a word", WORD));
            edits.add(new Edit(where + " as a list", NESTED));
        }
        if (value instanceof Mapping mapping) {
            edits.add(new Edit(where + " with a key more", mapping.with("no_such_key", WORD)));
            mapping.entries().forEach((key, entry) -> {
                edits.add(new Edit(where + "/" + key + " left out", mapping.filter(other -> !other.equals(key))));
                edits(where + "/" + key, entry.value())
                        .forEach(inner -> edits.add(new Edit(inner.where(), mapping.with(key, inner.whole()))));
            });
        } else if (value instanceof Value.Sequence list) {
            for (int index = 0; index < list.items().size(); index++) {
                for (Edit inner :
                        edits(where + "/" + index, list.items().get(index)).toList()) {
                    List<Value> items = new ArrayList<>(list.items());
                    items.set(index, inner.whole());
                    edits.add(new Edit(inner.where(), new Value.Sequence(list.location(), items)));
                }
            }
        }
        return edits.stream();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "models: {+materialized: TABLE, +enabled: 'Yes', marts: {meta: {+schema: x}}}",
                "models: {+materialized: \"${var('kind')}\", +lookback: \"${var('days')}\", +indexes: \"${var('indexes')}\"}",
                "models: [{name: m, description: null, config: null, columns: {name: id, data_tests: unique}}]",
                "models: [{name: m, data_tests: [own_test, {own_test: {anything: [1], limit: few}}, {dbt_utils.accepted_range: {min_value: 1}}]}]"
            })
    void itAcceptsTheLoadersOtherSpellings(String yaml) {
        assertThat(complaints(read(yaml))).isEmpty();
    }
}
